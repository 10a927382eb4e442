// Fills the cut through each crossed cell. The plane meets each triangle of the cell's faces in a segment, or
// not at all, and the cap is a fan from its centre to those segments. So it joins its neighbours' caps and
// the outer faces exactly, however the cell is warped.
//
// A triangle's record has first the node that is alone on its side, and is all ones if it has no segment.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "topology.glsl"

layout(local_size_x = cell_threads) in;

void main() {
    uint cap = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * cell_threads + gl_LocalInvocationID.x;
    if (cap >= parameters.cut_cells) {
        return;
    }
    uint cell = Word(advance(parameters.cut_address, cap, 4)).bits;
    Nodes nodes = read_nodes(cell);
    bool is_drawn = is_sound(nodes, draw.positions.count);
    vec4 plane = parameters.cut_plane;
    ColorScale scale = find_scale();
    vec3 first_point = vec3(0);
    vec4 sum = vec4(0);
    vec4 paints = vec4(0);
    for (uint triangle = 0; triangle < triangles_of_a_cell; ++triangle) {
        uvec4 corners = corners_of(nodes, are_hexahedra ? triangle / 2 : triangle);
        bvec2 halves = halves_of(corners);
        bool is_second = are_hexahedra ? triangle % 2 == 1 : halves.y;
        uvec3 three = mix(corners.xyz, corners.xwz, bvec3(is_second));
        mat3 places = mat3(0);
        mat3x4 own = mat3x4(0);
        for (uint which = 0; which < 3; ++which, three = three.yzx) {
            places = mat3(places[1], places[2], read_position(three.x));
            own = mat3x4(own[1], own[2], paint_of(scale, (layer_flags & has_own_colors) != 0 ? cell : three.x));
        }
        is_drawn = is_drawn && all_finite(places[0]) && all_finite(places[1]) && all_finite(places[2]);
        precise vec3 excesses = vec3(dot(plane, vec4(places[0], 1)), dot(plane, vec4(places[1], 1)), dot(plane, vec4(places[2], 1)));
        bvec3 sides = greaterThan(excesses, vec3(0));
        bool is_crossed = (is_second ? halves.y : halves.x) && any(sides) && !all(sides);
        // 1 for the node that is alone on its side.
        vec3 lone = vec3(equal(sides.yzx, sides.zxy));
        three = mix(mix(three, three.yzx, bvec3(lone.y)), three.zxy, bvec3(lone.z));
        if (is_crossed) {
            vec3 apex = places * lone;
            vec2 shares = vec2(crossing_between(plane, apex, places * lone.zxy), crossing_between(plane, apex, places * lone.yzx)) / 2;
            vec3 weights = mat3(lone, lone.zxy, lone.yzx) * vec3(1 - shares.x - shares.y, shares);
            first_point = mix(first_point, places * weights, bvec3(sum.w == 0));
            sum += vec4(places * weights - first_point, 1);
            paints += own * weights;
        }
        FourWords(scratch_address(table_scratch, cap_start(cap) + centre_records + triangle, 4)).bits = mix(uvec4(no_element), uvec4(three, cell), bvec4(is_crossed));
    }
    FourWords(scratch_address(table_scratch, cap_start(cap), 4)).bits = uvec4(floatBitsToUint(first_point + sum.xyz / max(sum.w, 1)), is_drawn);
    FourWords(scratch_address(table_scratch, cap_start(cap) + 1, 4)).bits = floatBitsToUint(paints / max(sum.w, 1));
}
