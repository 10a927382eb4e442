// Counts a Histogram's values in its bins, which divide the scale that has just been measured.
//
// Equal parts of the scale would not hold equally many integers, so evenly spread ones would form a comb.
// So would floats with few digits. Such types get WholeBins.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/measuring.glsl"

layout(buffer_reference, buffer_reference_align = 16) buffer Results {
    WholeBins whole;
};

shared uint group_bins[most_bins + extra_counts];

// Past the first, a float could not tell integers apart. With bins as wide as the second, no comb shows.
const float most_grains = 1 << 18;
const uint widest_for_floats = 64;

float two_to(int exponent) {
    return intBitsToFloat(clamp(exponent, -100, 100) + 127 << 23);
}

// A float's grain is the one at the end that lies farther from zero. Nearer ones divide it.
int grain_exponent(uint scalar, ColorScale scale) {
    float low = mantissas_of(numbers_of(scale.start)).x;
    float farthest = max(abs(low), abs(low + scale.span)) * 0.999999;
    int exponent = (floatBitsToInt(farthest) >> 23) - 127 + scale.start.exponent;
    return scalar < f16 ? 0 : scalar == f16 ? max(exponent, -14) - 10 : max(exponent, -126) - (scalar == bf16 ? 7 : 23);
}

// `start` is how many grains the first bin starts above the scale.
WholeBins find_whole_bins(uint scalar, ColorScale scale, out float start) {
    int exponent = grain_exponent(scalar, scale);
    float to_grains = two_to(scale.start.exponent - exponent);
    vec3 low = scale.start.parts * to_grains;
    vec3 fractions = fract(low);
    float fraction = fractions.x + fractions.y + fractions.z;
    start = scalar < f16 ? ceil(fraction) - fraction : -fract(fraction);
    // The span has been rounded.
    float grains = floor(scale.span * to_grains - start + 0.05);
    uint width = (max(uint(clamp(grains, 0, most_grains)), 1) - 1) / parameters.bins + 1;
    bool suits = (range_flags & is_logarithmic) == 0 && scalar != f64 && scale.span > 0 && grains >= 0 && grains < most_grains &&
                 (scalar < f16 || width <= widest_for_floats);
    vec3 wholes = scalar < f16 ? vec3(0) : low - fractions;
    return suits ? WholeBins(width, uint(grains), exponent, int(wholes.x) + int(wholes.y) + int(wholes.z) + int(fraction)) : WholeBins(0, 0, 0, 0);
}

uint whole_bin_of(uint scalar, WholeBins whole, float start, int exponent, Numbers value, float above) {
    float to_grains = two_to(exponent - whole.exponent);
    // A float near zero has digits that `above` has lost.
    float grain = scalar < f16 ? round(above * to_grains - start) : floor(relative(value, at_zero, exponent).x * to_grains) - float(whole.first);
    return uint(clamp(grain, 0, float(whole.grains))) / max(whole.width, 1);
}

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
    for (uint bin = gl_LocalInvocationID.x; bin < bins + extra_counts; bin += measuring_threads) {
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
    float start;
    WholeBins whole = find_whole_bins(scalar, scale, start);
    if (gl_GlobalInvocationID.x == 0) {
        Results(parameters.results_address).whole = whole;
    }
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
        uint own = whole.width > 0   ? whole_bin_of(scalar, whole, start, scale.start.exponent, split(scalar, value), above)
                   : scale.span > 0 ? bin_of(above, scale.span)
                                    : 0;
        uint bin = !counts ? last : is_cut ? 0 : 1 + own;
        if (bin != last) {
            atomicAdd(group_bins[last], run);
            run = 0;
        }
        last = bin;
        run += uint(counts);
    }
    atomicAdd(group_bins[last], run);
    barrier();

    for (uint bin = gl_LocalInvocationID.x; bin < bins + extra_counts; bin += measuring_threads) {
        if (group_bins[bin] > 0) {
            atomicAdd(Word(advance(parameters.results_address, first_count_word + bin, 4)).bits, group_bins[bin]);
        }
    }
}
