// Finds the ends of the range that are percentiles, exactly, by radix selection: one byte of their
// keys at a time, from the most significant on.
//
// For each byte, `count_digits` makes a histogram of it, over the values whose keys start as the
// percentile's does. `pick_digit` then finds the bin that holds the percentile's rank.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#define TRANSOM_NO_PARAMETERS
#include "measuring.glsl"

layout(push_constant) uniform Round {
    // Counted from the most significant.
    uint byte;
};

shared uint group_digits[2 * digit_values];

bool is_wanted(uint end) {
    return (range_flags & (end == 0 ? low_is_percentile : high_is_percentile)) != 0;
}

uint shift() {
    return 24 - 8 * (byte & 3u);
}

void count_digits(StatsBuffer found) {
    for (uint bin = gl_LocalInvocationID.x; bin < 2 * digit_values; bin += measuring_threads) {
        group_digits[bin] = 0;
    }
    barrier();
    Source colors = draw.colors;
    uint columns = draw.grid.x;
    uint pitch = draw.row_pitch;
    uint scalar = value_scalar();
    uvec2 prefixes[2] = {found.stats.prefixes[0], found.stats.prefixes[1]};
    bool is_in_upper = byte < 4;
    uint place = shift();
    uvec2 known = is_in_upper ? uvec2(0, 0xffffff00u << place) : uvec2(0xffffff00u << place, ~0u);
    // Neighbours mostly have the same digit, so a run of them takes one atomic.
    uvec2 last = uvec2(0);
    uvec2 run = uvec2(0);
    uvec2 share = my_share(count_values(), 1);
    for (uint element = share.x; element < share.y; element += team_size()) {
        Bits values = value_bits(read_color(colors, index_at(element, columns, pitch)));
        vec4 high = split(scalar, values).high;
        Bits keys = keys_of(scalar, values);
        [[unroll]] for (uint channel = 0; channel < 3; ++channel) {
            uvec2 key = key_at(keys, channel);
            bool counts = channel < ranged_channels() && is_finite(high[channel]) && ((range_flags & is_logarithmic) == 0 || is_positive(scalar, key));
            uint digit = (is_in_upper ? key.y : key.x) >> place & 0xffu;
            [[unroll]] for (uint end = 0; end < 2; ++end) {
                if (is_wanted(end) && counts && (key & known) == prefixes[end]) {
                    if (digit != last[end]) {
                        atomicAdd(group_digits[end * digit_values + last[end]], run[end]);
                        run[end] = 0;
                    }
                    last[end] = digit;
                    ++run[end];
                }
            }
        }
    }
    atomicAdd(group_digits[last[0]], run[0]);
    atomicAdd(group_digits[digit_values + last[1]], run[1]);
    barrier();
    for (uint bin = gl_LocalInvocationID.x; bin < 2 * digit_values; bin += measuring_threads) {
        if (group_digits[bin] > 0) {
            atomicAdd(found.stats.digits[bin / digit_values][bin % digit_values], group_digits[bin]);
        }
    }
}

void pick_digit(StatsBuffer found, uint end) {
    uint rank = found.stats.ranks[end];
    if (byte == 0) {
        uint total = 0;
        for (uint digit = 0; digit < digit_values; ++digit) {
            total += found.stats.digits[end][digit];
        }
        uint fraction;
        umulExtended(max(total, 1) - 1, draw.measuring.shares[end], rank, fraction);
        rank = draw.measuring.shares[end] == ~0u ? max(total, 1) - 1 : rank + (fraction >> 31);
    }
    uint picked = 0;
    uint passed = 0;
    uint sum = 0;
    for (uint digit = 0; digit < digit_values; ++digit) {
        picked = sum <= rank ? digit : picked;
        passed = sum <= rank ? sum : passed;
        sum += found.stats.digits[end][digit];
        found.stats.digits[end][digit] = 0;
    }
    found.stats.ranks[end] = rank - passed;
    found.stats.prefixes[end] |= byte < 4 ? uvec2(0, picked << shift()) : uvec2(picked << shift(), 0);
}

void main() {
    if ((variant & picks_digit) == 0) {
        count_digits(StatsBuffer(draw.stats_address));
    } else if (gl_LocalInvocationID.x < 2) {
        pick_digit(StatsBuffer(draw.stats_address), gl_LocalInvocationID.x);
    }
}
