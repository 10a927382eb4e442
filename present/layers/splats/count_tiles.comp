// Counts the pairs of a splat and a tile in one run of the sorted splats, and finds the run's shade.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "parameters.h"
#include "../common/data.glsl"
#include "footprints.glsl"

layout(local_size_x = run_threads) in;
#include "group_sum.glsl"

const uint share = run_splats / run_threads;

shared uint shades[run_threads];

// A splat is faintest in one of the panel's corners. This errs towards less than blend_tiles.comp finds there.
uint shade_of(Footprint footprint) {
    float square = 0;
    [[unroll]] for (uint corner = 0; corner < 4; ++corner) {
        vec2 away = vec2(corner % 2, corner / 2) * draw.viewport.zw - footprint.centre;
        vec2 place = abs(whitened(footprint.whitening, away)) + 1e-6 * whitened(abs(footprint.whitening), abs(away));
        square = max(square, dot(place, place));
    }
    float alpha = 0.99 * footprint.opacity * exp2(-square);
    return alpha >= least_alpha ? uint(-log2(1 - alpha) * shade_of_a_half) : 0;
}

void main() {
    CensusBuffer found = CensusBuffer(part.census_address);
    uint splats = found.census.splats;
    uint first = group_number() * run_splats + gl_LocalInvocationID.x * share;
    uvec2 ranks = min(uvec2(part.shares * float(splats - 1) + 0.5), splats - 1);
    uint ends[share];
    uint own = 0;
    // A bit for each of the thread's splats that reaches every tile. Ellipsoids are not blended.
    uint covering = 0;
    [[unroll]] for (uint turn = 0; turn < share; ++turn) {
        if (first + turn < splats) {
            uvec2 entry = read_entry(first + turn);
            uvec2 size = halves_of(read_rectangle(entry.y).y);
            own += size.x * size.y;
            covering |= uint(!is_solid && size == part.tiles) << turn;
            if ((variant & shows_depth) != 0 && first + turn == ranks.x) {
                found.census.low_depth = uintBitsToFloat(entry.x);
            }
            if ((variant & shows_depth) != 0 && first + turn == ranks.y) {
                found.census.high_depth = uintBitsToFloat(entry.x);
            }
        }
        ends[turn] = own;
    }
    uint shade = 0;
    for (; covering != 0; covering &= covering - 1) {
        shade += shade_of(read_footprint(read_entry(first + findLSB(covering)).y));
    }
    shades[gl_LocalInvocationID.x] = shade;
    uint total;
    uint before = sum_before(own, total);
    [[unroll]] for (uint turn = 0; turn < share; ++turn) {
        if (first + turn < splats) {
            Word(scratch_address(table_scratch, first + turn, 2)).bits = before + ends[turn];
        }
    }
    if (gl_LocalInvocationID.x == 0 && first < splats) {
        [[unroll]] for (uint thread = 1; thread < run_threads; ++thread) {
            shade += shades[thread];
        }
        found.run_words[group_number()] = total;
        found.run_words[part.runs + group_number()] = shade;
    }
}
