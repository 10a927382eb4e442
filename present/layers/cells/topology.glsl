// A cell's nodes and faces, in VTK's order.
#include "parameters.h"
#include "../common/colors.glsl"

const bool are_hexahedra = (variant & has_hexahedra) != 0;
const uint face_count = are_hexahedra ? 6 : 4;
const uint triangles_of_a_cell = are_hexahedra ? 12 : 4;

layout(buffer_reference, buffer_reference_align = 4) buffer AnswersBuffer {
    Answers answers;
};

// A tetrahedron has the same in both.
struct Nodes {
    uvec4 lower;
    uvec4 upper;
};

Nodes read_nodes(Source lower, Source upper, uint cell) {
    uvec4 first = read_indices(lower, index_format, cell);
    return Nodes(first, are_hexahedra ? read_indices(upper, extra_format, cell) : first);
}

Nodes read_nodes(uint cell) {
    return read_nodes(draw.indices, draw.extra, cell);
}

bool are_in_range(Nodes nodes, uint count) {
    return all(lessThan(max(nodes.lower, nodes.upper), uvec4(count)));
}

// In their order round the face, from the least. A triangle repeats one. Neighbours therefore cut a
// face that they share along the same diagonal.
uvec4 corners_of(Nodes nodes, uint face) {
    uvec4 lower = nodes.lower;
    uvec4 upper = nodes.upper;
    for (uint turn = 0; turn < 3; ++turn) {
        lower = mix(lower, lower.yzwx, bvec4(turn < face % 4));
        upper = mix(upper, upper.yzwx, bvec4(turn < face % 4));
    }
    uvec4 corners = !are_hexahedra ? lower.xyzz : mix(uvec4(lower.xy, upper.yx), mix(lower, upper, bvec4(face == 5)), bvec4(face >= 4));
    corners = mix(corners, corners.zwxy, bvec4(min(corners.z, corners.w) < min(corners.x, corners.y)));
    return mix(corners, corners.yzwx, bvec4(corners.y < corners.x));
}

bool has_area(uvec3 triangle) {
    return all(notEqual(triangle, triangle.yzx));
}

// Which of a face's two triangles have three nodes.
bvec2 halves_of(uvec4 corners) {
    return mix(bvec2(has_area(corners.xyz), has_area(corners.xwz)), bvec2(false), bvec2(corners.y == corners.w));
}

// A hexahedron that repeats some nodes may still be a wedge, a pyramid or a tetrahedron.
bool is_sound(Nodes nodes, uint count) {
    uint faces = 0;
    for (uint face = 0; face < face_count; ++face) {
        faces += uint(any(halves_of(corners_of(nodes, face))));
    }
    return faces >= 4 && are_in_range(nodes, count);
}

uvec4 mixed(uvec4 words) {
    words = (words ^ words >> 16) * 0x7feb352du;
    words = (words ^ words >> 15) * 0x846ca68bu;
    return words ^ words >> 16;
}

uint sum_of(uvec4 words) {
    return words.x + words.y + words.z + words.w;
}

Word word_of_cell(uint cell) {
    return Word(advance(parameters.table_address, parameters.table_size + cell, 4));
}

uint cap_start(uint cap) {
    return cap * (centre_records + triangles_of_a_cell);
}

// Where the clip plane crosses an edge, as a share of the way from its first node to its second.
float crossing_between(vec4 plane, vec3 first, vec3 second) {
    precise float before = dot(plane, vec4(first, 1));
    precise float after = dot(plane, vec4(second, 1));
    return mix(0, clamp(before / (before - after), 0, 1), before != after);
}
