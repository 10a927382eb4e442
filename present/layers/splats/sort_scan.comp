// Turns one digit's counts into those of all earlier blocks, and finds their total.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sort.glsl"

void main() {
    uint blocks = (count_entries() + sorted_block - 1) / sorted_block;
    uint share = blocks / gl_WorkGroupSize.x + 1;
    uint row = gl_WorkGroupID.x * pitch;
    uint first = row + gl_LocalInvocationID.x * share;
    uint end = min(first + share, row + blocks);
    uint own = 0;
    for (uint at = first; at < end; ++at) {
        own += table.rows[at];
    }
    uint total;
    uint sum = sum_before(own, total);
    for (uint at = first; at < end; ++at) {
        uint count = table.rows[at];
        table.rows[at] = sum;
        sum += count;
    }
    if (gl_LocalInvocationID.x == 0) {
        table.totals[gl_WorkGroupID.x] = total;
    }
}
