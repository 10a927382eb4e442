// Splatter's two scratch buffers, and how a draw reads them. splatter.hpp says what they are for.
//
// `splats_scratch` has two words for each pixel of the scissor. The upper is the epoch and a depth,
// and the lower one more than a primitive's index.
//
// `large_scratch` has records of two words. The first two are the box round the splats: the least x
// and y with their bits inverted, and one more than the greatest. Then each chunk of primitives has
// a VkDrawIndirectCommand for its large ones, and a record for each 32 primitives: a bit for each
// that is large, and how many of the chunk's earlier ones are.

uint chunk_start(uint chunk) {
    return 2 + chunk * (2 + draw.splatting.share * splatting_threads / 32);
}

// The scissor, in the target's pixels.
ivec4 splatted_part() {
    return draw.scissor + ivec4(draw.viewport.xy, 0, 0);
}

// `pixel` is in the target. False if nothing has been splatted there.
bool find_splat(ivec4 part, uint epoch, vec2 pixel, out uint primitive, out float depth) {
    uvec2 at = min(uvec2(ivec2(pixel) - part.xy), uvec2(part.zw - 1));
    uvec2 splat = read_scratch(splats_scratch, at.y * part.z + at.x, 2).xy;
    uint depth_bits = splat.y ^ epoch;
    primitive = splat.x - 1;
    depth = uintBitsToFloat(depth_bits);
    return splat.x != 0 && depth_bits >> 30 == 0;
}

// One of the six corners of two triangles over all splats, in clip space.
vec4 cover_corner(uint which) {
    uvec2 beyond = read_scratch(large_scratch, 1, 2).xy;
    uvec2 least = min(~read_scratch(large_scratch, 0, 2).xy, beyond);
    vec2 pixel = mix(vec2(least), vec2(beyond), square_corner(which)) + draw.scissor.xy;
    return vec4(2 * pixel / draw.viewport.zw - 1, 1, 1);
}

// The index of the large primitive that has so many others before it in its chunk.
uint large_primitive(uint chunk, uint rank) {
    uint records = draw.splatting.share * splatting_threads / 32;
    uint start = chunk_start(chunk) + 2;
    uint record = 0;
    uvec2 found = read_scratch(large_scratch, start, 2).xy;
    for (uint leap = splatting_threads * most_for_a_thread / 64; leap > 0; leap >>= 1) {
        uint tried = min(record + leap, records - 1);
        uvec2 there = read_scratch(large_scratch, start + tried, 2).xy;
        record = mix(record, tried, there.y <= rank);
        found = mix(found, there, bvec2(there.y <= rank));
    }
    uint bit = 0;
    for (uint leap = 16; leap > 0; leap >>= 1) {
        bit += mix(0u, leap, uint(bitCount(found.x & (1u << bit + leap) - 1)) <= rank - found.y);
    }
    return (chunk * records + record) * 32 + bit;
}
