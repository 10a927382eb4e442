// triangles_vert.glsl says what the inputs are.
#include "splats.glsl"
#include "translucency.glsl"

layout(location = 0) in vec3 seen;
layout(location = 1) in vec3 blended_normal;
layout(location = 2) flat in vec3 face_normal;
layout(location = 3) in vec4 blended_paint;
layout(location = 4) in vec2 two_weights;
layout(location = 5) flat in uvec4 indices;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;
layout(depth_less) out float gl_FragDepth;

// A point of a triangle. Its vectors are in the camera's space.
struct Fragment {
    vec3 position;
    vec3 normal;
    vec3 flat_normal;
    vec4 paint;
    // A component for each corner: its element, its weight, and the pixels to the opposite edge.
    uvec3 elements;
    vec3 weights;
    vec3 from_edges;
};

Fragment as_interpolated() {
    vec3 weights = vec3(two_weights, 1 - two_weights.x - two_weights.y);
    vec3 across = dFdx(weights);
    vec3 down = dFdy(weights);
    return Fragment(seen, blended_normal, face_normal, blended_paint, indices.xyz, weights, weights * inversesqrt(max(across * across + down * down, 1e-20)));
}

// Interpolates in clip space, where corners behind the camera need no special care.
Fragment as_read(uint index) {
    Triangle triangle = read_triangle(index);
    mat4 rows = transpose(draw.view_projection);
    vec2 half_panel = draw.viewport.zw / 2;
    vec2 pixel = gl_FragCoord.xy - draw.viewport.xy - half_panel;
    vec3 divisors = rows[3].xyz * triangle.positions + rows[3].w;
    vec3 across = (rows[0].xyz * triangle.positions + rows[0].w) * half_panel.x - pixel.x * divisors;
    vec3 down = (rows[1].xyz * triangle.positions + rows[1].w) * half_panel.y - pixel.y * divisors;
    vec3 areas = cross(across, down);
    vec3 per_column = cross(down, divisors);
    vec3 per_row = cross(divisors, across);
    // Rounding can put a pixel just outside the triangle that has won it.
    vec3 weights = max(areas * sign(areas.x + areas.y + areas.z), 1e-30);
    vec3 from_edges = weights * inversesqrt(max(per_column * per_column + per_row * per_row, 1e-30));
    weights /= weights.x + weights.y + weights.z;
    mat4 to_seen = draw.view;
    return Fragment((to_seen * vec4(triangle.positions * weights, 1)).xyz, mat3(to_seen) * (triangle.normals * weights), mat3(to_seen) * triangle.flat_normal,
                    triangle.paints * weights, triangle.elements, weights, from_edges);
}

void main() {
    begin_triangles();
    float depth = gl_FragCoord.z;
    Fragment fragment;
    if ((variant & is_splatted) == 0) {
        fragment = as_interpolated();
    } else {
        uint splatted;
        float splats_depth;
        bool has_splat = find_splat(splatted_part(), draw.splatting.epoch, gl_FragCoord.xy, splatted, splats_depth);
        bool is_cover = indices.w == no_element;
        bool lies_under = (pass_flags & pass_has_depth) != 0 ? splats_depth > depth : splatted > indices.w;
        if (is_cover ? !has_splat : has_splat && lies_under) {
            discard;
        }
        depth = mix(depth, splats_depth, is_cover);
        fragment = as_read(mix(indices.w, splatted, is_cover));
    }
    float from_edge = min(fragment.from_edges.x, min(fragment.from_edges.y, fragment.from_edges.z));
    // A splatted pixel has passed this test already.
    bool is_covered = (variant & wires_only) == 0 || from_edge <= wire_half_width() || indices.w == no_element;
    vec4 own = color_of_paint(fragment.paint);
    own.rgb = (variant & is_lit) != 0 ? lit(own.rgb, fragment.normal) : own.rgb;
    own.rgb = (variant & wires_over) != 0 ? mix(own.rgb, 0.25 * own.rgb, clamp(wire_half_width() + 0.5 - from_edge, 0, 1)) : own.rgb;
    float drawn_depth = behind_strokes(depth, fragment.position, fragment.flat_normal);
    if (!place_fragment(is_covered, gl_FragCoord.xy, drawn_depth, own)) {
        discard;
    }
    color = own;
    gl_FragDepth = drawn_depth;
    if ((pass_flags & pass_has_ids) != 0) {
        vec3 weights = fragment.weights;
        uint nearer = mix(fragment.elements.y, fragment.elements.z, weights.z > weights.y);
        id = element_id(mix(fragment.elements.x, nearer, max(weights.y, weights.z) > weights.x), depth);
    }
}
