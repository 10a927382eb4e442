#version 460
#extension GL_GOOGLE_include_directive : require
#include "mesh.glsl"

// In the camera's space.
layout(location = 0) out vec3 seen;
layout(location = 1) out vec3 normal;
// Its alpha is above zero in every triangle that has a corner with no place.
layout(location = 2) out vec4 tint;
layout(location = 3) out vec2 weights;
layout(location = 4) flat out uvec3 corners;

void main() {
    uint which = uint(gl_VertexIndex) % 3;
    // An indexed draw shares its vertices, which then know nothing of their triangles.
    corners = (variant & is_indexed) != 0 ? uvec3(gl_VertexIndex) : corners_of(uint(gl_VertexIndex) / 3);
    uint vertex = min(corners[which], places.count - 1);
    vec3 place = place_of(vertex);
    tint = vec4(colour_of(find_range(), vertex), all_finite(place) && are_live(corners) ? 0 : 1);
    place = all_finite(place) ? place : vec3(0);
    seen = (view * vec4(place, 1)).xyz;
    normal = vec3(0);
    if ((variant & is_smooth) != 0) {
        Normal sum = normal_of(vertex);
        normal = vec3(sum.sums[0], sum.sums[1], sum.sums[2]);
        normal = mat3(view) * normal / max(length(normal), 1);
    }
    weights = vec2(which == 0, which == 1);
    gl_Position = are_live(corners) ? view_projection * vec4(place, 1) : vec4(2, 2, 2, 1);
}
