// What the Splats layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::splats {
#endif

// The flags of `variant`. The lowest byte is left to measure.glsl. `degree_shift` leads to the
// harmonics' degree. With `has_rest` all but their first coefficient are in a second array.
const uint has_log_scales = 1u << 8, has_logits = 1u << 9, is_compensated = 1u << 10;
const uint has_harmonics = 1u << 11, has_rest = 1u << 12, degree_shift = 13;
const uint model_flags = 0x7fu << 8;
const uint shows_depth = 1u << 15, shows_ellipsoids = 1u << 16;
// Whether blending keeps each pixel's splat, and whether it stops at what other layers have drawn.
const uint picks = 1u << 17, meets_depths = 1u << 18;
// Geometry that gives a pixel most of its light keeps its id, so splats in front of any are drawn
// in two halves.
const uint draws_named = 1u << 19, draws_veils = 1u << 20;

// A tile has so many pixels along a side, and so has each of its sixteen blocks.
const uint tile_side = 16, block_side = 4, tile_pixels = 256;
// Tiles are counted for a run of so many splats, which follow each other in depth.
const uint run_splats = 256, run_threads = 32;
// The threads of the shaders that take a splat each, and the pairs that a thread of
// list_tiles.comp takes.
const uint splat_threads = 128, pairs_of_a_thread = 16;

// So many splats at most tell the host whether their numbers look like raw parameters.
const uint most_samples = 256;
const uint looks_like_logarithms = 1, looks_like_a_logit = 2;

struct Parameters {
    // Its upper left turns a direction from the camera's space into the layer's own.
    mat4 to_own;
    // With `shows_depth`: the depths at the ends of the colormap.
    vec2 depth_ends;
    // A word for each splat whose index is a multiple of 2^`sample_shift`.
    uvec2 samples_address;
    uint sample_shift;
    // The record of `table_scratch` at which the splats' rectangles start. The entries start at 0.
    uint first_rectangle;
    // The layer's first splat among all that are sorted together.
    uint first;
    // No nearer splat is drawn.
    float nearest;
};

// A run's shade is how often it halves the light of every pixel at the least, in these units.
const uint shade_of_a_half = 1u << 16;

// What count_tiles.comp tells the host. The pairs of each run follow it, and then their shades.
struct Census {
    // The splats that are in view.
    uint splats;
    // The depths at `Part::shares`.
    float low_depth;
    float high_depth;
};

// The push constants, for one part of the pairs.
struct Part {
    uvec2 census_address;
    // For each run, the number of its first pair, modulo 2^32.
    uvec2 run_starts_address;
    uvec2 rounds_address;
    uvec2 pixels_address;
    uvec2 picks_address;
    // For each layer, its first splat and its `layer_bits`.
    uvec2 owners_address;
    // Along x and y.
    uvec2 tiles;
    // Of the splats in view, from the nearest on.
    vec2 shares;
    uint owners;
    uint first_run;
    // For count_tiles.comp, all that there is room for.
    uint runs;
    // Modulo 2^32.
    uint first_pair;
    uint pairs;
    // The records of `table_scratch` at which the pairs start, before and after they are sorted,
    // and at which the tiles do.
    uint first_unsorted;
    uint first_sorted;
    uint first_tile;
    // The bits of a pair's key that are its tile. Any others are the blocks that the splat touches.
    uint tile_bits;
    // A dispatch of blend_tiles.comp takes so many of a tile's splats, after those of earlier
    // rounds.
    uint round_splats;
    uint earlier_rounds;
};

#ifdef __cplusplus
} // namespace transom::present::glsl::splats
#endif
