// Counts each digit in a block.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sort.glsl"

shared uint counts[radix];

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x * sorted_block;
    uint end = min(first + sorted_block, count_entries());
    uint digits = first < end ? radix : 0;
    for (uint digit = thread; digit < digits; digit += gl_WorkGroupSize.x) {
        counts[digit] = 0;
    }
    barrier();
    for (uint at = first + thread; at < end; at += gl_WorkGroupSize.x) {
        uint key = source.at[at].x;
        if (key != dropped_key) {
            atomicAdd(counts[digit_of(key)], 1);
        }
    }
    barrier();
    for (uint digit = thread; digit < digits; digit += gl_WorkGroupSize.x) {
        table.rows[digit * pitch + gl_WorkGroupID.x] = counts[digit];
    }
}
