// What the three shaders of one pass share. radix_sort.hpp says how they work together.
#define TRANSOM_NO_PARAMETERS
#include "../common/data.glsl"
#include "sort.h"

layout(local_size_x = 128, local_size_x_id = threads_id) in;
#include "group_sum.glsl"

layout(buffer_reference, buffer_reference_align = 4) buffer Table {
    uint totals[radix];
    // A row for each digit, with a number for each block.
    uint rows[];
};

// As in radix_sort.cpp.
layout(push_constant) uniform Pass {
    Table table;
    Word kept;
    // Zero if there is none.
    uvec2 limit_address;
    uint source;
    uint target;
    uint given;
    uint pitch;
    uint shift;
};

const bool works_alone = (view_flags & on_cpu) != 0;

uint count_entries() {
    uint count = given;
    if (shift > 0) {
        count = kept.bits;
    } else if (limit_address != uvec2(0)) {
        count = Word(limit_address).bits;
    }
    return count;
}

uint own_block() {
    return works_alone ? gl_GlobalInvocationID.x : gl_WorkGroupID.x;
}

uvec2 read_entry(uint at) {
    return read_scratch(table_scratch, source + at, 2).xy;
}

uint digit_of(uint key) {
    return key >> shift & radix - 1;
}
