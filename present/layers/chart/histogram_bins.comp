// Counts a Histogram's values in its bins, which divide the scale that has just been measured.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/measuring.glsl"

shared uint group_bins[most_bins + 1];

// A value on an edge belongs to the bin above it. A quotient could round to just below a whole
// number, but two products that are equal also round alike.
uint bin_of(float above, float span) {
    float bins = float(parameters.bins);
    precise float scaled = clamp(above, 0, span) * bins;
    float guess = floor(scaled / span);
    precise float lower = guess * span;
    precise float upper = (guess + 1) * span;
    return uint(clamp(guess + float(scaled >= upper) - float(scaled < lower), 0, bins - 1));
}

void main() {
    uint bins = parameters.bins;
    for (uint bin = gl_LocalInvocationID.x; bin <= bins; bin += measuring_threads) {
        group_bins[bin] = 0;
    }
    barrier();

    ColorScale scale = find_scale();
    Source colors = draw.colors;
    uint scalar = value_scalar();
    uvec2 floor_key = draw.measuring.floor_key;
    uvec2 ceiling_key = draw.measuring.ceiling_key;
    uint percentiles = range_flags & (low_is_percentile | high_is_percentile);
    bool mirrors = (range_flags & is_symmetric) != 0 && percentiles != 0;
    bool cuts_low = mirrors || (percentiles & low_is_percentile) != 0;
    bool cuts_high = mirrors || (percentiles & high_is_percentile) != 0;
    // Neighbours often fall into the same bin, so a run of them takes one atomic.
    uint last = 0;
    uint run = 0;
    uvec2 share = my_share(colors.count, 1);
    for (uint index = share.x; index < share.y; index += team_size()) {
        Bits value = value_bits(read_color(colors, index));
        uvec2 key = key_at(keys_of(scalar, value), 0);
        float above = offsets_in(scale.start, split(scalar, value)).x;
        // The layer's tags count these, by the same keys.
        bool is_below = is_less(scalar, key, floor_key);
        bool is_above = is_less(scalar, ceiling_key, key);
        bool counts = is_finite(above) && !is_below && !is_above;
        bool is_cut = (cuts_low && above < 0) || (cuts_high && above > scale.span);
        uint bin = !counts ? last : is_cut ? bins : scale.span > 0 ? bin_of(above, scale.span) : 0;
        if (bin != last) {
            atomicAdd(group_bins[last], run);
            run = 0;
        }
        last = bin;
        run += uint(counts);
    }
    atomicAdd(group_bins[last], run);
    barrier();

    for (uint bin = gl_LocalInvocationID.x; bin <= bins; bin += measuring_threads) {
        if (group_bins[bin] > 0) {
            atomicAdd(Word(advance(parameters.results_address, bin, 4)).bits, group_bins[bin]);
        }
    }
}
