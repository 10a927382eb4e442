#include "../common/colours.glsl"

// own[0]: the triangles, and a wire's half width in pixels.
const uint is_smooth = 1, wires_over = 2, wires_only = 4, is_lit = 8, is_indexed = 16;

// A vertex's normal, added up in fixed point, since floats have no atomics everywhere.
layout(buffer_reference, buffer_reference_align = 4) buffer Normal {
    int sums[3];
};

Normal normal_of(uint vertex) {
    return Normal(advance(scratch_address, vertex, 12));
}

uvec3 corners_of(uint triangle) {
    return components_in(index_format) == 0
               ? 3 * triangle + uvec3(0, 1, 2)
               : uvec3(read_index(triangle, 0), read_index(triangle, 1), read_index(triangle, 2));
}

bool are_live(uvec3 corners) {
    return all(lessThan(corners, uvec3(places.count)));
}
