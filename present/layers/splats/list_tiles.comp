// Writes a part's pairs, in the order of their splats' depths. Every thread writes as many, so a splat that
// covers the panel holds none of them up. A pair is dropped if the splat misses the tile, or that is closed.
#version 460
#extension GL_GOOGLE_include_directive : require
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
        uint end = entry_at(min(slot + leap, splats) - 1).bits.x;
        before = mix(before, end, end <= within);
        slot += mix(0u, leap, end <= within);
    }
    return uvec2(slot, within - before);
}

// The least whitened square in a tile lies on one of the two edges that face the centre.
bool touches(Footprint footprint, uvec2 tile) {
    vec3 w = footprint.whitening;
    vec2 low = vec2(ivec2(tile * tile_side)) - footprint.centre;
    vec2 high = low + tile_side;
    vec2 nearest = clamp(vec2(0), low, high);
    vec2 along = clamp(vec2(-w.y * nearest.y / w.x, -w.x * w.y * nearest.x / dot(w.yz, w.yz)), low, high);
    vec2 on_row = whitened(w, vec2(along.x, nearest.y));
    vec2 on_column = whitened(w, vec2(nearest.x, along.y));
    return min(dot(on_row, on_row), dot(on_column, on_column)) <= reach_of(footprint.opacity) + 0.01;
}

void main() {
    uint pair = (group_number() * splat_threads + gl_LocalInvocationID.x) * pairs_of_a_thread;
    uint end = min(pair + pairs_of_a_thread, part.pairs);
    if (pair >= end) {
        return;
    }
    uint columns = part.tiles.x;
    Tiles tiles = Tiles(part.tiles_address);
    uvec2 found = find_pair(pair);
    uint slot = found.x;
    uint splat = entry_at(slot).bits.y;
    uvec2 rectangle = rectangle_of(splat).bits;
    uvec2 within = uvec2(found.y % halves_of(rectangle.y).x, found.y / halves_of(rectangle.y).x);
    for (; pair < end; ++pair) {
        if (within.y == halves_of(rectangle.y).y) {
            splat = entry_at(++slot).bits.y;
            rectangle = rectangle_of(splat).bits;
            within.y = 0;
        }
        uvec2 tile = halves_of(rectangle.x) + within;
        uint key = tile.y * columns + tile.x;
        bool is_kept = touches(read_footprint(splat), tile);
        is_kept = tiles.at[key].x != closed_tile && is_kept;
        TwoWords(advance(part.pairs_address, pair, 8)).bits = uvec2(mix(dropped_key, key, is_kept), splat);
        within = mix(within + uvec2(1, 0), uvec2(0, within.y + 1), bvec2(within.x + 1 == halves_of(rectangle.y).x));
    }
}
