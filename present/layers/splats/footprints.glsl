// What project.comp makes of a splat, and the buffers that the other shaders pass on. splats.cpp says how.
#include "sort.h"

layout(push_constant) uniform Pushed {
    Part part;
};

const bool is_solid = (variant & shows_ellipsoids) != 0;
// A footprint has so many records of `own_scratch`.
const uint footprint_records = is_solid ? 3 : 2;

// These three are gsplat's. A pixel ends before the splat that would leave it less light than the last.
const float least_alpha = 1.0 / 255;
const float greatest_alpha = 0.999;
const float least_clearness = 1e-4;
// An ellipsoid is the surface on which a splat's opacity has fallen to this, but it reaches at least one
// deviation: training starts at that opacity, and is reset to less.
const float ellipsoid_alpha = 0.1;
const float one_deviation_squared = 0.5 / log(2.0);

// A splat as the panel sees it. At an offset `d` from the centre, its alpha is the opacity times
// 2^-|whitened(d)|^2. This form stays exact for a needle, where the inverse covariance would not.
struct Footprint {
    // In the panel's pixels.
    vec2 centre;
    vec3 whitening;
    // Along the camera's axis.
    float depth;
    vec3 color;
    float opacity;
};

vec2 whitened(vec3 whitening, vec2 offset_from_centre) {
    return vec2(dot(whitening.xy, offset_from_centre), whitening.z * offset_from_centre.y);
}

// The square of the whitened distance at which it ends.
float reach_of(float opacity) {
    float reach = log2(max(opacity, 1e-9) / least_alpha);
    return is_solid && reach > 0 ? max(reach - log2(ellipsoid_alpha / least_alpha), one_deviation_squared) : reach;
}

uvec2 pack_paint(vec3 color, float opacity) {
    color = min(color, 6e4);
    return uvec2(packHalf2x16(color.rg), packHalf2x16(vec2(color.b, 0)) | uint(opacity * 65535 + 0.5) << 16);
}

float opacity_in(uint last_word) {
    return float(int(last_word >> 16)) * (1.0 / 65535);
}

Footprint unpack_footprint(uvec4 first, uvec4 second) {
    return Footprint(uintBitsToFloat(first.xy), uintBitsToFloat(uvec3(first.zw, second.x)), uintBitsToFloat(second.y),
                     vec3(unpackHalf2x16(second.z), unpackHalf2x16(second.w).x), opacity_in(second.w));
}

uvec4 footprint_record(uint splat, uint which) {
    return read_scratch(own_scratch, footprint_records * splat + which, 4);
}

Footprint read_footprint(uint splat) {
    return unpack_footprint(footprint_record(splat, 0), footprint_record(splat, 1));
}

// An ellipsoid's third record: its middle's depth rises by the first two along the whitened axes, and the
// third is its thickness along the ray.
vec3 read_relief(uint splat) {
    return uintBitsToFloat(footprint_record(splat, 2).xyz);
}

// `table_scratch` has the entries, the rectangles, the pairs and the tiles, in records of two words.
uvec2 read_record(uint record) {
    return read_scratch(table_scratch, record, 2).xy;
}

TwoWords record_at(uint record) {
    return TwoWords(scratch_address(table_scratch, record, 2));
}

// An entry is a key and a splat. Once tiles are counted, the key is the pairs of its run up to its own last.
uvec2 read_entry(uint slot) {
    return read_record(slot);
}

// The first tile's column and row, and then how many there are of each, in 16 bits each. Zero if it has none.
uvec2 read_rectangle(uint splat) {
    return read_record(parameters.first_rectangle + splat);
}

uvec2 halves_of(uint word) {
    return uvec2(word & 0xffffu, word >> 16);
}

layout(buffer_reference, buffer_reference_align = 4) buffer CensusBuffer {
    Census census;
    uint run_words[];
};

// A tile that is closed lets no more light through.
const uint untouched_tile = 0, open_tile = 1, closed_tile = 2;

// Its state, and its first sorted pair. One more follows the last, and the record before the first has the
// number of pairs that the sort has kept, and then the number that it is given.
uvec2 read_tile(uint tile) {
    return read_record(part.first_tile + tile);
}

Word word_of_tile(uint tile, uint which) {
    return Word(advance(scratch_address(table_scratch, part.first_tile + tile, 2), uvec2(4 * which, 0)));
}

// The record after the last tile has no state, and counts those that are closed in its place.
Word closed_tiles() {
    return word_of_tile(part.tiles.x * part.tiles.y, 0);
}

// Its light so far, and then the share that gets through. That is negated once it has ended.
FourWords pixel_at(uint tile, uvec2 within) {
    return FourWords(advance(part.pixels_address, tile * tile_pixels + within.y * tile_side + within.x, 16));
}

// The splat that gives most of its light, and that share. For ellipsoids, the nearest and its negated depth.
TwoWords pick_at(uint tile, uvec2 within) {
    return TwoWords(advance(part.picks_address, tile * tile_pixels + within.y * tile_side + within.x, 8));
}

#ifndef TRANSOM_IN_FRAGMENT
// Of a work group that is dispatched by `in_rows`.
uint group_number() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}
#endif
