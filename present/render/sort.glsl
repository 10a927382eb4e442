// What the three shaders of one pass share. radix_sort.hpp says how they work together.
#extension GL_EXT_buffer_reference : require
#include "sort.h"

layout(local_size_x = 128, local_size_x_id = 0) in;
#include "group_sum.glsl"

layout(buffer_reference, buffer_reference_align = 8) buffer Entries {
    uvec2 at[];
};

layout(buffer_reference, buffer_reference_align = 4) buffer Table {
    uint totals[radix];
    // A row for each digit, with a number for each block.
    uint rows[];
};

layout(buffer_reference, buffer_reference_align = 4) buffer Kept {
    uint entries;
};

// As in radix_sort.cpp.
layout(push_constant) uniform Pass {
    Entries source;
    Entries target;
    Table table;
    Kept kept;
    uint given;
    uint pitch;
    uint shift;
};

uint count_entries() {
    uint count = given;
    if (shift > 0) {
        count = kept.entries;
    }
    return count;
}

uint digit_of(uint key) {
    return key >> shift & radix - 1;
}
