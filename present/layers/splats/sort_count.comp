// Counts each digit in a block.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sort.glsl"

void count_alone(uint first, uint end) {
    uint digits = first < end ? radix : 0;
    uint own_counts[radix];
    for (uint digit = 0; digit < digits; ++digit) {
        own_counts[digit] = 0;
    }
    for (uint at = first; at < end; ++at) {
        uint key = read_entry(at).x;
        own_counts[digit_of(key)] += uint(key != dropped_key);
    }
    for (uint digit = 0; digit < digits; ++digit) {
        table.rows[digit * pitch + own_block()] = own_counts[digit];
    }
}

shared uint counts[radix];

void count_together(uint first, uint end) {
    uint thread = gl_LocalInvocationID.x;
    uint digits = first < end ? radix : 0;
    for (uint digit = thread; digit < digits; digit += gl_WorkGroupSize.x) {
        counts[digit] = 0;
    }
    barrier();
    for (uint at = first + thread; at < end; at += gl_WorkGroupSize.x) {
        uint key = read_entry(at).x;
        if (key != dropped_key) {
            atomicAdd(counts[digit_of(key)], 1);
        }
    }
    barrier();
    for (uint digit = thread; digit < digits; digit += gl_WorkGroupSize.x) {
        table.rows[digit * pitch + own_block()] = counts[digit];
    }
}

void main() {
    uint first = own_block() * sorted_block;
    uint end = min(first + sorted_block, count_entries());
    if (works_alone) {
        count_alone(first, end);
    } else {
        count_together(first, end);
    }
}
