// Writes a part's pairs, in the order of their splats' depths. Every thread writes as many, so a splat that
// covers the panel holds none of them up. A pair is dropped if the splat misses the tile, or that is closed.
// Once all are closed, it writes nothing, and gives the sort nothing.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "parameters.h"
#include "../common/data.glsl"
#include "footprints.glsl"

layout(local_size_x = splat_threads) in;

// Counted from the part's first pair.
int start_of_run(uint run) {
    return int(Word(advance(part.run_starts_address, run, 4)).bits - part.first_pair);
}

// The sorted splat that a pair is of, and which of its tiles.
uvec2 find_pair(uint pair) {
    uint run = part.first_run;
    for (uint runs = part.runs; runs > 1; runs -= runs / 2) {
        run += mix(0u, runs / 2, start_of_run(run + runs / 2) <= int(pair));
    }
    uint within = pair - start_of_run(run);
    uint splats = CensusBuffer(part.census_address).census.splats;
    uint slot = run * run_splats;
    uint before = 0;
    for (uint leap = run_splats / 2; leap > 0; leap /= 2) {
        uint end = read_entry(min(slot + leap, splats) - 1).x;
        before = mix(before, end, end <= within);
        slot += mix(0u, leap, end <= within);
    }
    return uvec2(slot, within - before);
}

// A bit for each of the tile's blocks, row by row. It is set if the splat reaches among the middles of the
// block's pixels. An ellipsoid is also sampled between those.
uint touched_blocks(Footprint footprint, uvec2 tile) {
    const float inset = is_solid ? 0 : 0.49;
    vec3 w = footprint.whitening;
    float reach = max(reach_of(footprint.opacity) + 0.01, 0);
    vec2 corner = vec2(ivec2(tile * tile_side)) - footprint.centre;
    // The ellipse's half height, and the height of its rightmost point.
    float height = sqrt(reach) / w.z;
    float rightmost = -w.y * height * inversesqrt(dot(w.yz, w.yz));
    float to_blocks = 1 / (w.x * block_side);
    uint blocks = 0;
    [[unroll]] for (uint row = 0; row < 4; ++row) {
        float top = corner.y + row * block_side + inset;
        float bottom = top + (block_side - 2 * inset);
        vec2 y = min(max(vec2(-rightmost, rightmost), top), bottom);
        vec2 ends = (vec2(-1, 1) * sqrt(max(reach - w.z * w.z * y * y, 0)) - w.y * y) * to_blocks;
        uvec2 columns = uvec2(ivec2(clamp(ends + (vec2(inset, block_side - inset) - corner.x) / block_side, 0, 4)));
        uint bits = ~0u << columns.x & ~(~0u << columns.y);
        blocks |= mix(0u, bits << 4 * row, max(top, -bottom) <= height);
    }
    return blocks;
}

void main() {
    uint pair = (group_number() * splat_threads + gl_LocalInvocationID.x) * pairs_of_a_thread;
    uint end = min(pair + pairs_of_a_thread, part.pairs);
    bool is_opaque = closed_tiles().bits == part.tiles.x * part.tiles.y;
    if (pair == 0) {
        record_at(part.first_tile - 1).bits.y = is_opaque ? 0 : part.pairs;
    }
    if (pair >= end || is_opaque) {
        return;
    }
    uint columns = part.tiles.x;
    uvec2 found = find_pair(pair);
    uint slot = found.x;
    uint splat = read_entry(slot).y;
    uvec2 rectangle = read_rectangle(splat);
    uvec2 within = uvec2(found.y % halves_of(rectangle.y).x, found.y / halves_of(rectangle.y).x);
    for (; pair < end; ++pair) {
        if (within.y == halves_of(rectangle.y).y) {
            splat = read_entry(++slot).y;
            rectangle = read_rectangle(splat);
            within.y = 0;
        }
        uvec2 tile = halves_of(rectangle.x) + within;
        uint number = tile.y * columns + tile.x;
        uint blocks = mix(touched_blocks(read_footprint(splat), tile), 0u, read_tile(number).x == closed_tile);
        uint key = number | blocks << 16 & ~part.tile_bits;
        record_at(part.first_unsorted + pair).bits = uvec2(mix(key, dropped_key, blocks == 0), splat);
        within = mix(within + uvec2(1, 0), uvec2(0, within.y + 1), bvec2(within.x + 1 == halves_of(rectangle.y).x));
    }
}
