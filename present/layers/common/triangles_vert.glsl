#include "splats.glsl"

// In the camera's space.
layout(location = 0) out vec3 seen;
layout(location = 1) out vec3 blended_normal;
layout(location = 2, component = 0) flat out vec3 face_normal;
// The `traits` of the face.
layout(location = 2, component = 3) flat out float face_traits;
layout(location = 3) out vec4 blended_paint;
// Two of the barycentric coordinates.
layout(location = 4) out vec2 two_weights;
// The corners' ids. With `is_splatted`, only the last is set: the triangle's index, or
// `no_element` for the cover.
layout(location = 5) flat out uvec4 indices;

void main() {
    begin_faces();
    uint which = uint(gl_VertexIndex) % 3;
    uint index = uint(gl_VertexIndex) / 3;
    vec3 position;
    if ((variant & is_splatted) == 0) {
        // The other corners are only needed for the triangle's normal.
        Face face = face_of(index);
        mat3 places = mat3(0);
        bool is_known = true;
        for (uint other = 0; other < 3; ++other) {
            bool has_place = find_place(face, other, position);
            places = mat3(places[1], places[2], position);
            is_known = is_known && has_place;
        }
        Corner corner = corner_of(face, which);
        vec3 flat_normal = normal_between(places[1] - places[0], places[2] - places[0]);
        position = placed(face, corner.position);
        seen = (draw.view * vec4(position, 1)).xyz;
        blended_normal = mat3(draw.view) * placed_normal(face, (variant & is_smooth) != 0 ? normal_at(corner.bend, flat_normal) : flat_normal);
        face_normal = mat3(draw.view) * placed_normal(face, flat_normal);
        face_traits = face.traits;
        blended_paint = corner.paint;
        two_weights = vec2(which == 0, which == 1);
        indices = uvec4(face.ids, index);
        gl_Position = is_known ? clip_of(draw.view_projection, position) : nowhere;
    } else if (gl_InstanceIndex == 0) {
        indices = uvec4(no_element);
        gl_Position = cover_corner(gl_VertexIndex);
    } else {
        indices = uvec4(large_primitive(gl_InstanceIndex - 1, index));
        Face face = face_of(indices.w);
        find_place(face, which, position);
        position = placed(face, position);
        vec4 clip = clip_of(draw.view_projection, position);
        vec2 half_panel = draw.viewport.zw / 2 * draw.splatting.subpixels;
        vec2 rounded = (in_subpixels(clip, half_panel) / half_panel - 1) * clip.w;
        gl_Position = vec4(mix(clip.xy, rounded, bvec2(max(abs(clip.x), abs(clip.y)) < 2 * clip.w)), clip.zw);
    }
}
