// One work group that ends a measurement. It merges what the groups of measure.comp have found, and
// works out what the draws need: the colormap's scale, and how many marks there are.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#define TRANSOM_NO_PARAMETERS
#include "extremes.glsl"
#include "scale.glsl"

Split fixed_end(uint end) {
    return Split(draw.measuring.fixed_ends[end].parts, draw.measuring.fixed_ends[end].exponent);
}

uvec2 extreme_of(StatsBuffer found, uint which) {
    return (variant & takes_whole) != 0 ? found.stats.extremes[which] : group_extreme(which);
}

// The values at the colormap's ends. `ColorRange::ends` finds the same on the host.
void find_ends(StatsBuffer found, uint percentiles, out Split low, out Split high) {
    uint scalar = value_scalar();
    bool is_log = (range_flags & is_logarithmic) != 0;
    uvec2 greatest = extreme_of(found, greatest_value);
    bool has_values = (greatest | extreme_of(found, least_value)) != uvec2(0) && (!is_log || is_positive(scalar, greatest));
    uvec2 first = (percentiles & low_is_percentile) != 0 ? found.stats.prefixes[0] : ~extreme_of(found, is_log ? least_positive : least_value);
    uvec2 last = (percentiles & high_is_percentile) != 0 ? found.stats.prefixes[1] : greatest;
    found.stats.has_values = uint(has_values);
    found.stats.ends[0] = first;
    found.stats.ends[1] = last;
    low = (range_flags & measures_low) != 0 && has_values ? split_of_key(scalar, first) : fixed_end(0);
    high = (range_flags & measures_high) != 0 && has_values ? split_of_key(scalar, last) : fixed_end(1);
}

// `percentiles` are the flags of the ends that are such. False if the ends enclose nothing.
bool set_scale(StatsBuffer found, uint percentiles) {
    Split low;
    Split high;
    find_ends(found, percentiles, low, high);
    found.stats.own_ends[0].parts = low.parts;
    found.stats.own_ends[0].exponent = low.exponent;
    found.stats.own_ends[1].parts = high.parts;
    found.stats.own_ends[1].exponent = high.exponent;
    return store_scale(found, low, high);
}

// A list that has overflowed is of elements that are too common to be marked.
uint marks_in(uint list, uint elements) {
    return elements <= draw.measuring.lists[list].z ? elements : 0;
}

void set_marks(StatsBuffer found) {
    uint nans = marks_in(nan_list, found.stats.listed[nan_list]);
    uint infinities = marks_in(infinity_list, found.stats.listed[infinity_list]);
    uint strays = marks_in(stray_list, (variant & measures_positions) != 0 ? found.stats.counts[stray_tally] : found.stats.marked[stray_list]);
    found.stats.marked[nan_list] = nans;
    found.stats.marked[infinity_list] = infinities;
    found.stats.marked[stray_list] = strays;
    found.stats.marks_draw = uvec4((nans + infinities + strays) * draw.measuring.vertices_per_mark, 1, 0, 0);
}

Bits position_keys(uint index) {
    return keys_of(position_format.scalar, read_three(draw.positions, position_format, index));
}

// The sample has one element from each of as many stretches as there are threads.
void copy_positions(StatsBuffer found, uint thread) {
    uint elements = draw.measuring.elements - draw.first_position;
    uint stretch = elements / measuring_threads;
    uint start = thread * stretch + thread * (elements % measuring_threads) / measuring_threads;
    Bits sampled = position_keys(start + (thread * 0x9e3779b1u >> 7) % max(stretch, 1));
    Bits first = position_keys(vertex_of(~found.stats.firsts[min(thread, tally_count - 1)]));
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) {
        found.stats.samples[thread][axis] = key_at(sampled, axis);
        if (thread < tally_count) {
            found.stats.places[thread][axis] = key_at(first, axis);
        }
    }
}

void merge_groups(StatsBuffer found, uint thread) {
    clear_extremes();
    barrier();
    for (uint group = thread; group < draw.measuring.groups; group += measuring_threads) {
        [[unroll]] for (uint which = 0; which < extreme_count; ++which) {
            if (scalar_of_extreme(which) != 0) {
                raise_extreme(which, true, partial_of(group).extremes[which]);
            }
        }
    }
    merge_extremes();
    if (thread < extreme_count) {
        found.stats.extremes[thread] = group_extreme(thread);
    }
    if ((variant & measures_positions) != 0) {
        copy_positions(found, thread);
    }
    if (thread == 0) {
        set_marks(found);
    }
}

void main() {
    StatsBuffer found = StatsBuffer(draw.stats_address);
    if ((variant & takes_whole) == 0) {
        merge_groups(found, gl_LocalInvocationID.x);
    }
    if (gl_LocalInvocationID.x == 0) {
        // In sparse data the percentiles are all the same value, and the extremes do better.
        uint percentiles = range_flags & (low_is_percentile | high_is_percentile);
        if (!set_scale(found, percentiles) && percentiles != 0) {
            set_scale(found, 0);
        }
    }
}
