// The compute side of Splatter: one work group takes one chunk of primitives. The shader that
// includes this defines the three functions below, and needs the extensions for 64-bit atomics.
#include "splats.glsl"

layout(local_size_x = splatting_threads) in;
#include "teams.glsl"

layout(buffer_reference, buffer_reference_align = 8) buffer Splat {
    uint64_t nearest;
};

// Copies what the next needs of the uniform block, which a CPU driver would read for each primitive.
void begin_splatting();
// Calls `claim` and `put` for a small primitive. True if it is large, and so is left to the rasteriser.
bool splat(uint primitive);
void end_splatting();

ivec4 drawn_part;
uvec2 splats_address;
uint epoch;
ivec2 least_pixel = ivec2(0x7fffffff);
ivec2 greatest_pixel = ivec2(-1);

shared uint group_box[4];
shared uint large_bits[splatting_threads];
shared uint large_count;

// Says that pixels of this box, which lies inside the scissor, may be splatted.
void claim(bool is_wanted, ivec2 first, ivec2 last) {
    least_pixel = min(least_pixel, mix(least_pixel, first, bvec2(is_wanted)));
    greatest_pixel = max(greatest_pixel, mix(greatest_pixel, last, bvec2(is_wanted)));
}

// `at` is in the scissor. Of two at one depth the later primitive wins.
void put(bool is_wanted, ivec2 at, uint primitive, float depth) {
    uint pixel = mix(0, at.y * drawn_part.z + at.x, is_wanted);
    uint key = epoch | ((pass_flags & pass_has_depth) != 0 ? floatBitsToUint(abs(depth)) : 0);
    uvec2 address = advance(splats_address, uvec2(8 * pixel, 0));
    // The word only grows, so an old value of it still tells that a primitive is hidden.
    uint seen = (view_flags & scratch_has_view) != 0 ? fetch(first_scratch_view + splats_scratch, pixel).y : TwoWords(address).bits.y;
    if (is_wanted && key >= seen) {
        atomicMax(Splat(address).nearest, pack64(uvec2(primitive + 1, key)));
    }
}

// `mine` has a bit for each of the thread's primitives that is large. They are listed in the order
// of their indices, so that each picture breaks ties alike.
void list_large(uint chunk, uint mine) {
    uint thread = gl_LocalInvocationID.x;
    atomicAdd(large_count, bitCount(mine));
    for (; mine != 0; mine &= mine - 1) {
        uint place = first_in_group(draw.splatting.share) + findLSB(mine) * team_size();
        atomicOr(large_bits[place / 32], 1u << place % 32);
    }
    barrier();
    uint all_large = large_count;
    uint earlier = 0;
    for (uint record = 0; all_large > 0 && record < thread; ++record) {
        earlier += bitCount(large_bits[record]);
    }
    uint start = chunk_start(chunk);
    if (all_large > 0 && thread < draw.splatting.share * splatting_threads / 32) {
        TwoWords(scratch_address(large_scratch, start + 2 + thread, 2)).bits = uvec2(large_bits[thread], earlier);
    }
    // The first instance tells the vertex shader the chunk. Zero is the cover's.
    if (thread < 2) {
        TwoWords(scratch_address(large_scratch, start + thread, 2)).bits = thread == 0 ? uvec2(all_large * vertices_of_large, 1) : uvec2(0, chunk + 1);
    }
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint chunk = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    large_bits[thread] = 0;
    if (thread < 4) {
        group_box[thread] = 0;
        large_count = 0;
    }
    barrier();
    drawn_part = draw.scissor;
    splats_address = draw.scratch[splats_scratch].xy;
    epoch = draw.splatting.epoch;
    begin_splatting();

    uint share = draw.splatting.share;
    uint first = chunk * share * splatting_threads + first_in_group(share);
    uint end = min(first + share * team_size(), draw.splatting.primitives);
    uint mine = 0;
    uint bit = 1;
    for (uint primitive = first; primitive < end; primitive += team_size()) {
        mine |= mix(0u, bit, splat(primitive));
        bit <<= 1;
    }
    end_splatting();

    uvec4 box = uvec4(~uvec2(least_pixel), greatest_pixel + 1);
    for (uint side = 0; side < 4; ++side) {
        atomicMax(group_box[side], box.x);
        box = box.yzwx;
    }
    if ((variant & lists_large) != 0) {
        list_large(chunk, mine);
    } else {
        barrier();
    }
    if (thread < 4) {
        atomicMax(Word(scratch_address(large_scratch, thread, 1)).bits, group_box[thread]);
    }
}
