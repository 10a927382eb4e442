// Each work group reduces one run of a curve's elements to a Column. Not every device has 64-bit
// atomics, so the threads agree on a key's upper word, then on its lower one, and then on its index.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "parameters.h"
#include "../common/measuring.glsl"

layout(buffer_reference, buffer_reference_align = 8) buffer Results {
    Column column;
};

shared uint group_upper[2];
shared uint group_lower[2];
shared uint group_places[2];
shared uint group_counts[3];
shared uint group_firsts[3];
shared uint group_lasts[3];

void store_column() {
    Results results = Results(advance(parameters.results_address, gl_WorkGroupID.x, 64));
    [[unroll]] for (uint end = 0; end < 2; ++end) {
        results.column.extremes[end] = uvec2(group_lower[end], group_upper[end]);
        results.column.places[end] = group_places[end];
    }
    [[unroll]] for (uint tally = 0; tally < 3; ++tally) {
        results.column.counts[tally] = group_counts[tally];
        results.column.firsts[tally] = group_firsts[tally];
        results.column.lasts[tally] = group_lasts[tally];
    }
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    if (thread < 2) {
        group_upper[thread] = group_lower[thread] = group_places[thread] = 0;
    }
    if (thread < 3) {
        group_counts[thread] = group_firsts[thread] = group_lasts[thread] = 0;
    }
    barrier();

    Source colors = draw.colors;
    uint scalar = value_scalar();
    uint start = max(gl_WorkGroupID.x * parameters.elements_per_column, parameters.skipped) - parameters.skipped;
    uint share = (parameters.elements_per_column - 1) / measuring_threads + 1;
    uint first = start + first_in_group(share);
    uint stop = min(first + share * team_size(), min((gl_WorkGroupID.x + 1) * parameters.elements_per_column - parameters.skipped, colors.count));
    uvec2 extremes[2] = {uvec2(0), uvec2(0)};
    uint places[2] = {0, 0};
    uvec3 counts = uvec3(0);
    uvec3 firsts = uvec3(0);
    uvec3 lasts = uvec3(0);
    for (uint index = first; index < stop; index += team_size()) {
        Bits value = value_bits(read_color(colors, index));
        uint tally = tally_of(scalar, split(scalar, value).high);
        uvec2 key = key_at(keys_of(scalar, value), 0);
        [[unroll]] for (uint end = 0; end < 2; ++end) {
            uvec2 raised = end == 0 ? ~key : key;
            bool is_beyond = is_less(scalar, extremes[end], raised);
            bool is_new = tally == no_tally && (places[end] == 0 || is_beyond);
            extremes[end] = mix(extremes[end], raised, bvec2(is_new));
            places[end] = mix(places[end], ~index, is_new);
        }
        bvec3 is_kind = equal(uvec3(tally), uvec3(nan_tally, positive_tally, negative_tally));
        counts += uvec3(is_kind);
        firsts = max(firsts, mix(uvec3(0), uvec3(~index), is_kind));
        lasts = mix(lasts, uvec3(index), is_kind);
    }

    [[unroll]] for (uint tally = 0; tally < 3; ++tally) {
        if (counts[tally] > 0) {
            atomicAdd(group_counts[tally], counts[tally]);
            atomicMax(group_firsts[tally], firsts[tally]);
            atomicMax(group_lasts[tally], lasts[tally]);
        }
    }
    [[unroll]] for (uint end = 0; end < 2; ++end) {
        atomicMax(group_upper[end], extremes[end].y);
    }
    barrier();
    [[unroll]] for (uint end = 0; end < 2; ++end) {
        if (extremes[end].y == group_upper[end]) {
            atomicMax(group_lower[end], extremes[end].x);
        }
    }
    barrier();
    [[unroll]] for (uint end = 0; end < 2; ++end) {
        if (extremes[end] == uvec2(group_lower[end], group_upper[end])) {
            atomicMax(group_places[end], places[end]);
        }
    }
    barrier();
    if (thread == 0) {
        store_column();
    }
}
