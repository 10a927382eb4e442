// Finds where each tile's list starts among the sorted pairs, and starts the rounds that the longest needs.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/data.glsl"
#include "footprints.glsl"

layout(local_size_x = splat_threads) in;

uint start_of_list(uint tile) {
    uint low = 0;
    for (uint high = read_record(part.first_tile - 1).x; low < high;) {
        uint middle = (low + high) / 2;
        bool is_before = (read_record(part.first_sorted + middle).x & part.tile_bits) < tile;
        low = mix(low, middle + 1, is_before);
        high = mix(middle, high, is_before);
    }
    return low;
}

void main() {
    uint tile = group_number() * splat_threads + gl_LocalInvocationID.x;
    if (tile > part.tiles.x * part.tiles.y) {
        return;
    }
    uint start = start_of_list(tile);
    word_of_tile(tile, 1).bits = start;
    uint rounds = (start_of_list(tile + 1) - start + part.round_splats - 1) / part.round_splats;
    for (uint round = 0; round < rounds; ++round) {
        FourWords(advance(part.rounds_address, round, 16)).bits = uvec4(part.tiles, 1, 0);
    }
}
