// Takes the place of measure.comp for a shrunk image of one channel, and makes its tiles in the same
// pass. The range is not known yet, so each tile holds its mean as a number.
//
// A tile of ordinary floats is read once. Any other is read for its extremes, and again, from the
// cache, for its mean between those.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "parameters.h"
#include "../common/tallies.glsl"
#include "image.glsl"
#include "tiles.glsl"

uint pitch;

// False unless the floats are all finite and inside the range, and their sum has kept its digits.
bool reduce_floats(Walk walk, out uvec4 tile) {
    float cells = walk.columns * walk.rows * (4 / cells_at_once());
    float pivot = uintBitsToFloat(read_color(color_source, walk.index).lower.x);
    FloatRun run = empty_run;
    float sum = 0;
    for (; walk.rows > 0; take_step(walk, cells_at_once(), pitch)) {
        uvec4 words = cells_at_once() == 4 ? read_quad(color_source, walk.index) : read_color(color_source, walk.index).lower.xxxx;
        run = with_floats(run, words);
        precise vec4 differences = uintBitsToFloat(words) - pivot;
        sum += (differences.x + differences.y) + (differences.z + differences.w);
    }
    uint largest = max(uint(max(run.greatest_signed, 0)), mix(0u, run.greatest ^ sign_bit, run.greatest >= sign_bit));
    int exponent = int(largest >> 23) - 127;
    tile = packed_values(Split(vec3(pivot, sum / cells, 0) * powers_of_two(ivec4(clamp(-exponent, -126, 126))).x, exponent), vec2(0));
    return measure_run(run) && (largest == 0 || abs(exponent) < 96);
}

uvec4 reduce_any(Walk whole) {
    uint scalar = value_scalar();
    float cells = max(whole.columns * whole.rows, 1);
    uvec2 least = uvec2(~0u);
    uvec2 greatest = uvec2(0);
    uvec2 to_list = uvec2(0);
    for (Walk walk = whole; walk.rows > 0; take_step(walk, 1, pitch)) {
        Bits values = value_bits(read_color(color_source, walk.index));
        uint tally = measure_values(values, walk.index);
        uvec2 key = key_at(keys_of(scalar, values), 0);
        least = mix(least, key, bvec2(tally == no_tally && !is_less(scalar, least, key)));
        greatest = mix(greatest, key, bvec2(tally == no_tally && !is_less(scalar, key, greatest)));
        count_unless_finite(tally, walk.index);
        to_list += lists_of(tally);
    }
    float finite = cells - (to_list.x + to_list.y);
    Split low = split_of_key(scalar, least);
    low = with_exponent(low, max(low.exponent, split_of_key(scalar, greatest).exponent));
    Reservation room = reserve_marks(to_list);
    float sum = 0;
    for (Walk walk = whole; walk.rows > 0; take_step(walk, 1, pitch)) {
        Numbers value = split(scalar, value_bits(read_color(color_source, walk.index)));
        uint tally = tally_of(scalar, value.high.xxxx);
        sum += mix(0, offsets_in(low, value).x, tally == no_tally);
        list_unless_finite(room, tally, walk.index);
    }
    low.parts = mix(vec3(0), low.parts + vec3(0, 0, sum / max(finite, 1)), bvec3(finite > 0));
    return packed_values(low, vec2(to_list) / cells);
}

void main() {
    pitch = draw.row_pitch;
    begin_measuring();
    barrier();
    uvec2 share = my_share(count_tiles(), 1);
    for (uint first = share.x; first < share.y; first += 32 * team_size()) {
        // The tiles that need more are put off, since a CPU driver runs code that no thread takes.
        uint put_off = 0;
        uint bit = 1;
        for (uint which = first; which < share.y && bit != 0; which += team_size(), bit <<= 1) {
            uvec4 tile;
            if (has_plain_floats() && reduce_floats(walk_through(which, pitch), tile)) {
                FourWords(scratch_address(own_scratch, which, 4)).bits = tile;
            } else {
                put_off |= bit;
            }
        }
        for (; put_off != 0; put_off &= put_off - 1) {
            uint which = first + findLSB(put_off) * team_size();
            FourWords(scratch_address(own_scratch, which, 4)).bits = reduce_any(walk_through(which, pitch));
        }
    }
    end_measuring();
}
