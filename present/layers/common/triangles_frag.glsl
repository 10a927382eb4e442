// triangles_vert.glsl says what the inputs are.
#include "splats.glsl"
#include "translucency.glsl"

layout(location = 0) in vec3 seen;
layout(location = 1) in vec3 blended_normal;
layout(location = 2, component = 0) flat in vec3 face_normal;
layout(location = 2, component = 3) flat in float face_traits;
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
    // Its changes to the next pixel.
    vec4 paint_across;
    vec4 paint_down;
    uint traits;
    // A component for each corner: its id, its weight, and the pixels to the opposite edge.
    uvec3 ids;
    vec3 weights;
    vec3 from_edges;
};

Fragment as_interpolated() {
    vec3 weights = vec3(two_weights, 1 - two_weights.x - two_weights.y);
    vec3 across = dFdx(weights);
    vec3 down = dFdy(weights);
    return Fragment(seen, blended_normal, face_normal, blended_paint, dFdx(blended_paint), dFdy(blended_paint), uint(face_traits), indices.xyz, weights,
                    weights * inversesqrt(max(across * across + down * down, 1e-20)));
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
    vec4 paint = triangle.paints * weights;
    // From the corners' differences, so that an even paint has none.
    mat3x4 rises = mat3x4(triangle.paints[0] - paint, triangle.paints[1] - paint, triangle.paints[2] - paint);
    float whole = areas.x + areas.y + areas.z;
    whole = mix(whole, 1e-30, abs(whole) < 1e-30);
    return Fragment((to_seen * vec4(triangle.positions * weights, 1)).xyz, mat3(to_seen) * (triangle.normals * weights), mat3(to_seen) * triangle.flat_normal,
                    paint, rises * (per_column / whole), rises * (per_row / whole), triangle.traits, triangle.ids, weights, from_edges);
}

void main() {
    begin_faces();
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
    vec3 from_edges = mix(fragment.from_edges, vec3(1e30), bvec3(fragment.traits & uvec3(1, 2, 4)));
    float from_edge = min(from_edges.x, min(from_edges.y, from_edges.z));
    bool is_covered = ((variant & wires_only) == 0 || from_edge <= wire_half_width()) && ((fragment.traits & is_cap) != 0 || !is_cut_away(draw.seen_clip_plane, fragment.position));
    // A splatted pixel has passed those tests already.
    is_covered = is_covered || indices.w == no_element;
    vec4 own = color_of_paint(fragment.paint, fragment.paint_across, fragment.paint_down);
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
        uint nearer = mix(fragment.ids.y, fragment.ids.z, weights.z > weights.y);
        id = element_id(mix(fragment.ids.x, nearer, max(weights.y, weights.z) > weights.x), depth);
    }
}
