#include "parameters.h"
#include "../common/colors.glsl"

// A vertex's normal, added up in fixed point, since not every device has atomics for floats.
layout(buffer_reference, buffer_reference_align = 4) buffer Normal {
    int sums[3];
};

Normal normal_of(uint vertex) {
    return Normal(advance(draw.scratch_address, vertex, 12));
}

uvec3 corners_of(uint triangle) {
    return index_format.components == 0
               ? 3 * triangle + uvec3(0, 1, 2)
               : uvec3(read_index(triangle, 0), read_index(triangle, 1), read_index(triangle, 2));
}

bool are_live(uvec3 corners) {
    return all(lessThan(corners, uvec3(draw.positions.count)));
}
