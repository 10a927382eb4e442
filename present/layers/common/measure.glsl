// Reads every element once, for the extremes and the counts of tallies.glsl, and for those of its
// position and its auxiliary attribute.
#extension GL_EXT_control_flow_attributes : require
#include "tallies.glsl"
#include "rings.glsl"

// The shader that includes this defines it: the `tally_of` whatever else an element has.
uint measure_others(uint index);

shared uint group_rings[ring_count];

// Copies, as a CPU driver would read the uniform block again for each element.
Source positions;
Source auxiliary;
uint first_position;

// This and `measure_position` return the `tally_of` what they have read.
uint measure_auxiliary(uint index, bool is_inside) {
    if ((variant & measures_auxiliary) == 0) {
        return no_tally;
    }
    uint scalar = auxiliary_format.scalar;
    Bits bits = read(auxiliary, auxiliary_format, index);
    bool is_second = (layer_flags & has_second_field) != 0;
    // A vector's fourth component is no part of its length.
    Numbers vector = split(scalar, is_second ? bits : Bits(uvec4(bits.lower.xyz, 0), uvec4(bits.upper.xyz, 0)));
    uint tally = tally_of(scalar, vector.high);
    bool is_length = !is_second || auxiliary_format.is_magnitude;
    uvec2 key = key_at(is_length ? keys_of(f64, magnitude_of(scalar, vector)) : keys_of(scalar, bits), 0);
    raise_extreme(longest_vector, tally == no_tally, key);
    raise_extreme(longest_inside, tally == no_tally && (is_inside || is_second), is_second ? ~key : key);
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
    if ((variant & measures_positions) == 0 || index < first_position) {
        return no_tally;
    }
    uint scalar = position_format.scalar;
    Bits bits = read_three(positions, position_format, index - first_position);
    Numbers position = split(scalar, bits);
    uint tally = tally_of(scalar, position.high);
    Bits keys = keys_of(scalar, bits);
    widen_box(all_box, tally == no_tally, keys);
    if ((variant & finds_strays) != 0 && tally == no_tally) {
        uint ring = ring_of(relative(position, draw.measuring.fence_centre, draw.measuring.fence_exponent).xyz);
        atomicAdd(group_rings[ring], 1);
        is_inside = ring <= draw.measuring.fence_ring;
        widen_box(inner_box, is_inside, keys);
        if (!is_inside) {
            uint place = atomicAdd(StatsBuffer(draw.stats_address).stats.counts[stray_tally], 1);
            firsts[stray_tally] = max(firsts[stray_tally], ~index);
            if (place < draw.measuring.lists[stray_list].z) {
                Word(advance(draw.measuring.lists[stray_list].xy, place, 4)).bits = index;
            }
        }
    }
    return tally;
}

uint measure_any_color(uint index) {
    return (layer_flags & has_own_colors) == 0 || index < first_position ? measure_color(index) : no_tally;
}

// Whether there is nothing but floats to measure, so that a thread takes four neighbours at a time.
bool takes_quads() {
    return has_plain_floats() && (view_flags & has_quads) != 0 && (variant & (measures_auxiliary | measures_positions | is_cropped)) == 0;
}

uint element_after(uint element) {
    return element + (takes_quads() ? mix(1u, 4 * team_size() - 3, element % 4 == 3) : team_size());
}

// True if that was all that the thread's elements need.
bool measure_quads(uvec2 share) {
    FloatRun run = empty_run;
    uint element = share.x;
    for (; element + 3 < share.y; element += 4 * team_size()) {
        run = with_floats(run, read_quad(color_source, element));
    }
    return measure_run(run) && element >= share.y;
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    positions = draw.positions;
    auxiliary = draw.auxiliary;
    first_position = (layer_flags & has_own_colors) != 0 ? draw.first_position : 0;
    uint columns = draw.grid.x;
    uint pitch = draw.row_pitch;
    begin_measuring();
    for (uint ring = thread; (variant & finds_strays) != 0 && ring < ring_count; ring += measuring_threads) {
        group_rings[ring] = 0;
    }
    barrier();

    uvec2 share = my_share((variant & measures_positions) != 0 ? draw.measuring.elements : count_values(), takes_quads() ? 4 : 1);
    if (takes_quads() && measure_quads(share)) {
        share.y = 0;
    }
    uvec2 to_list = uvec2(0);
    for (uint element = share.x; element < share.y; element = element_after(element)) {
        uint index = index_at(element, columns, pitch);
        bool is_inside;
        uint of_position = measure_position(index, is_inside);
        uint of_values = min(measure_any_color(index), measure_auxiliary(index, is_inside));
        count_unless_finite(min(min(of_values, of_position), measure_others(index)), index);
        to_list += lists_of(of_values);
    }

    end_measuring();
    for (uint ring = thread; (variant & finds_strays) != 0 && ring < ring_count; ring += measuring_threads) {
        if (group_rings[ring] > 0) {
            atomicAdd(StatsBuffer(draw.stats_address).stats.rings[ring], group_rings[ring]);
        }
    }
    // This measures some elements again, so it comes last.
    Reservation room = reserve_marks(to_list);
    for (uint element = share.x; room.left != uvec2(0) && element < share.y; element = element_after(element)) {
        uint index = index_at(element, columns, pitch);
        list_unless_finite(room, min(measure_any_color(index), measure_auxiliary(index, false)), index);
    }
}
