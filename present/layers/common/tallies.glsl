// What a thread does with each element's colour while it measures: it raises its extremes, and
// counts the elements that are not finite or lie outside the range. The counts go straight into
// `DataStats`, and each group's extremes to summarise.comp.
#include "extremes.glsl"
#include "float_runs.glsl"

// Copies, as a CPU driver would read the uniform block again for each element.
Source color_source;
uvec2 floor_key;
uvec2 ceiling_key;

uint counts[tally_count];
uint firsts[tally_count];

void count(uint tally, bool is_one, uint index) {
    counts[tally] += is_one ? 1 : 0;
    firsts[tally] = max(firsts[tally], is_one ? ~index : 0);
}

// Takes an element's `value_bits`, and returns their `tally_of`.
uint measure_values(Bits values, uint index) {
    uint scalar = value_scalar();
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

uint measure_color(uint index) {
    return color_channels() == 0 ? no_tally : measure_values(value_bits(read_color(color_source, index)), index);
}

// Takes in a whole run at once, unless one of its elements would have to be counted.
bool measure_run(FloatRun run) {
    Bits keys = keys_of(f32, ends_of(run));
    uvec2 least = key_at(keys, 0);
    uvec2 greatest = key_at(keys, 1);
    bool is_ordinary = is_finite_run(run) && least.y >= floor_key.y && greatest.y <= ceiling_key.y;
    raise_extreme(least_value, is_ordinary, ~least);
    raise_extreme(greatest_value, is_ordinary, greatest);
    // On a logarithmic scale the floor is above zero.
    raise_extreme(least_positive, is_ordinary, ~least);
    return is_ordinary;
}

void count_unless_finite(uint tally, uint index) {
    [[unroll]] for (uint kind = nan_tally; kind <= negative_tally; ++kind) {
        count(kind, tally == kind, index);
    }
}

// What an element adds to `nan_list` and `infinity_list`.
uvec2 lists_of(uint tally) {
    return uvec2(tally == nan_tally, tally != nan_tally && tally != no_tally);
}

// Room for some elements in those two lists.
struct Reservation {
    uvec2 first;
    uvec2 left;
};

// A list that has no room for them all is not going to be drawn.
Reservation reserve_marks(uvec2 wanted) {
    Reservation room = Reservation(uvec2(0), wanted);
    [[unroll]] for (uint list = 0; list < 2; ++list) {
        if (wanted[list] > 0) {
            room.first[list] = atomicAdd(StatsBuffer(draw.stats_address).stats.listed[list], wanted[list]);
        }
        room.left[list] = room.first[list] + wanted[list] <= draw.measuring.lists[list].z ? wanted[list] : 0;
    }
    return room;
}

void list_unless_finite(inout Reservation room, uint tally, uint index) {
    uvec2 taken = min(lists_of(tally), room.left);
    room.left -= taken;
    if (taken != uvec2(0)) {
        uvec2 places = room.first + room.left;
        uvec2 list = mix(draw.measuring.lists[nan_list].xy, draw.measuring.lists[infinity_list].xy, bvec2(taken.y != 0));
        Word(advance(list, mix(places.x, places.y, taken.y != 0), 4)).bits = index;
    }
}

// All threads must call both of these, with a barrier after the first.
void begin_measuring() {
    color_source = draw.colors;
    floor_key = draw.measuring.floor_key;
    ceiling_key = draw.measuring.ceiling_key;
    [[unroll]] for (uint tally = 0; tally < tally_count; ++tally) {
        counts[tally] = 0;
        firsts[tally] = 0;
    }
    clear_extremes();
}

void end_measuring() {
    StatsBuffer found = StatsBuffer(draw.stats_address);
    [[unroll]] for (uint tally = 0; tally < tally_count; ++tally) {
        if (firsts[tally] != 0) {
            atomicAdd(found.stats.counts[tally], counts[tally]);
            atomicMax(found.stats.firsts[tally], firsts[tally]);
        }
    }
    merge_extremes();
    if (gl_LocalInvocationID.x < extreme_count) {
        partial_of(gl_WorkGroupID.x).extremes[gl_LocalInvocationID.x] = group_extreme(gl_LocalInvocationID.x);
    }
}
