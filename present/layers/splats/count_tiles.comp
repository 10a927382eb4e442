// Counts the pairs of a splat and a tile in one run of the sorted splats.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "parameters.h"
#include "../common/data.glsl"
#include "footprints.glsl"

layout(local_size_x = run_threads) in;
#include "group_sum.glsl"

const uint share = run_splats / run_threads;

void main() {
    CensusBuffer found = CensusBuffer(part.census_address);
    uint splats = found.census.splats;
    uint first = group_number() * run_splats + gl_LocalInvocationID.x * share;
    uvec2 ranks = min(uvec2(part.shares * float(splats - 1) + 0.5), splats - 1);
    uint ends[share];
    uint own = 0;
    [[unroll]] for (uint turn = 0; turn < share; ++turn) {
        if (first + turn < splats) {
            uvec2 entry = read_entry(first + turn);
            uvec2 size = halves_of(read_rectangle(entry.y).y);
            own += size.x * size.y;
            if ((variant & shows_depth) != 0 && first + turn == ranks.x) {
                found.census.low_depth = uintBitsToFloat(entry.x);
            }
            if ((variant & shows_depth) != 0 && first + turn == ranks.y) {
                found.census.high_depth = uintBitsToFloat(entry.x);
            }
        }
        ends[turn] = own;
    }
    uint total;
    uint before = sum_before(own, total);
    [[unroll]] for (uint turn = 0; turn < share; ++turn) {
        if (first + turn < splats) {
            Word(scratch_address(table_scratch, first + turn, 2)).bits = before + ends[turn];
        }
    }
    if (gl_LocalInvocationID.x == 0 && first < splats) {
        found.run_pairs[group_number()] = total;
    }
}
