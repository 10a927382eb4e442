// Reads every element once. Each thread finds the extremes of its share, and counts the elements
// that are not finite, lie outside the range, or are strays. The counts go straight into `DataStats`,
// and each group's extremes to summarise.comp.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "extremes.glsl"

shared uint group_rings[ring_count];

// Copies, as a CPU driver would read the uniform block again for each element.
Source positions;
Source colors;
Source auxiliary;
uvec2 floor_key;
uvec2 ceiling_key;

uint counts[tally_count];
uint firsts[tally_count];

void count(uint tally, bool is_one, uint index) {
    counts[tally] += is_one ? 1 : 0;
    firsts[tally] = max(firsts[tally], is_one ? ~index : 0);
}

void put_in_list(uint list, uint place, uint index) {
    Word(advance(draw.measuring.lists[list].xy, place, 4)).bits = index;
}

// This and the next two return the `tally_of` what they have read.
uint measure_color(uint index) {
    if (color_channels() == 0) {
        return no_tally;
    }
    uint scalar = value_scalar();
    Bits values = value_bits(read_color(colors, index));
    vec4 high = split(scalar, values).high;
    Bits keys = keys_of(scalar, values);
    bool is_below = false;
    bool is_above = false;
    [[unroll]] for (uint channel = 0; channel < 3; ++channel) {
        uvec2 key = key_at(keys, channel);
        bool is_number = channel < ranged_channels() && (scalar < f16 || is_finite(high[channel]));
        raise_extreme(least_value, is_number, ~key);
        raise_extreme(greatest_value, is_number, key);
        raise_extreme(least_positive, is_number && is_positive(scalar, key), ~key);
        is_below = is_below || (is_number && is_less(scalar, key, floor_key));
        is_above = is_above || (is_number && is_less(scalar, ceiling_key, key));
    }
    count(below_tally, is_below && ((range_flags & measures_low) == 0 || (range_flags & is_logarithmic) != 0), index);
    count(above_tally, is_above && (range_flags & measures_high) == 0, index);
    return tally_of(scalar, high);
}

uint measure_auxiliary(uint index, bool is_inside) {
    if ((variant & measures_auxiliary) == 0) {
        return no_tally;
    }
    uint scalar = auxiliary_format.scalar;
    Numbers vector = split(scalar, read_three(auxiliary, auxiliary_format, index));
    uint tally = tally_of(scalar, vector.high);
    uvec2 key = key_at(keys_of(f64, magnitude_of(scalar, vector)), 0);
    raise_extreme(longest_vector, tally == no_tally, key);
    raise_extreme(longest_inside, tally == no_tally && is_inside, key);
    return tally;
}

void widen_box(uint box, bool counts, Bits keys) {
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) {
        raise_extreme(box + axis, counts, ~key_at(keys, axis));
        raise_extreme(box + 3 + axis, counts, key_at(keys, axis));
    }
}

uint measure_position(uint index, out bool is_inside) {
    is_inside = false;
    if ((variant & measures_positions) == 0) {
        return no_tally;
    }
    uint scalar = position_format.scalar;
    Bits bits = read_three(positions, position_format, index);
    Numbers position = split(scalar, bits);
    uint tally = tally_of(scalar, position.high);
    Bits keys = keys_of(scalar, bits);
    widen_box(all_box, tally == no_tally, keys);
    if ((variant & finds_strays) != 0 && tally == no_tally) {
        vec3 away = abs(relative(position, draw.measuring.fence_centre, draw.measuring.fence_exponent).xyz);
        // A float's upper bits are its logarithm, in steps of a quarter.
        int from_middle = (floatBitsToInt(max(max(away.x, away.y), away.z)) >> 21) - 127 * int(rings_per_octave);
        uint ring = uint(clamp(from_middle + int(ring_count / 2), 0, int(ring_count - 1)));
        atomicAdd(group_rings[ring], 1);
        is_inside = ring <= draw.measuring.fence_ring;
        widen_box(inner_box, is_inside, keys);
        if (!is_inside) {
            uint place = atomicAdd(StatsBuffer(draw.stats_address).stats.counts[stray_tally], 1);
            firsts[stray_tally] = max(firsts[stray_tally], ~index);
            if (place < draw.measuring.lists[stray_list].z) {
                put_in_list(stray_list, place, index);
            }
        }
    }
    return tally;
}

// Lists the thread's elements whose values are not finite, of which there are `wanted` for each
// list, from element `first` on. A list that has no room for them all is not going to be drawn.
void list_elements(uvec2 wanted, uint first, uint end) {
    StatsBuffer found = StatsBuffer(draw.stats_address);
    uvec2 next = uvec2(0);
    [[unroll]] for (uint list = 0; list < 2; ++list) {
        if (wanted[list] > 0) {
            next[list] = atomicAdd(found.stats.listed[list], wanted[list]);
        }
        wanted[list] = next[list] + wanted[list] <= draw.measuring.lists[list].z ? wanted[list] : 0;
    }
    for (uint element = first; wanted != uvec2(0) && element < end; element += measuring_threads) {
        uint index = index_at(element, draw.grid.x, draw.row_pitch);
        uint tally = min(measure_color(index), measure_auxiliary(index, false));
        [[unroll]] for (uint list = 0; list < 2; ++list) {
            if (tally != no_tally && (tally == nan_tally) == (list == nan_list) && wanted[list] > 0) {
                --wanted[list];
                put_in_list(list, next[list] + wanted[list], index);
            }
        }
    }
}

void main() {
    StatsBuffer found = StatsBuffer(draw.stats_address);
    uint thread = gl_LocalInvocationID.x;
    positions = draw.positions;
    colors = draw.colors;
    auxiliary = draw.auxiliary;
    floor_key = draw.measuring.floor_key;
    ceiling_key = draw.measuring.ceiling_key;
    uint columns = draw.grid.x;
    uint pitch = draw.row_pitch;
    [[unroll]] for (uint tally = 0; tally < tally_count; ++tally) {
        counts[tally] = 0;
        firsts[tally] = 0;
    }
    clear_extremes();
    for (uint ring = thread; (variant & finds_strays) != 0 && ring < ring_count; ring += measuring_threads) {
        group_rings[ring] = 0;
    }
    barrier();

    uvec2 share = my_share();
    uvec2 to_list = uvec2(0);
    for (uint element = share.x; element < share.y; element += measuring_threads) {
        uint index = index_at(element, columns, pitch);
        bool is_inside;
        uint of_position = measure_position(index, is_inside);
        uint of_values = min(measure_color(index), measure_auxiliary(index, is_inside));
        uint of_all = min(of_values, of_position);
        [[unroll]] for (uint tally = nan_tally; tally <= negative_tally; ++tally) {
            count(tally, of_all == tally, index);
        }
        to_list += uvec2(of_values == nan_tally, of_values != nan_tally && of_values != no_tally);
    }

    [[unroll]] for (uint tally = 0; tally < tally_count; ++tally) {
        if (firsts[tally] != 0) {
            atomicAdd(found.stats.counts[tally], counts[tally]);
            atomicMax(found.stats.firsts[tally], firsts[tally]);
        }
    }
    merge_extremes();
    if (thread < extreme_count) {
        partial_of(gl_WorkGroupID.x).extremes[thread] = group_extreme(thread);
    }
    for (uint ring = thread; (variant & finds_strays) != 0 && ring < ring_count; ring += measuring_threads) {
        if (group_rings[ring] > 0) {
            atomicAdd(found.stats.rings[ring], group_rings[ring]);
        }
    }
    // This measures some elements again, so it comes last.
    list_elements(to_list, share.x, share.y);
}
