// What the Image layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::image {
#endif

// Pixels are made from samples: the image's cells, the texels of a mip level, or reduce.comp's
// tiles.
struct Parameters {
    // For field.frag: its first three columns lead from a pixel, counted from the panel's middle,
    // to the grid. The last is the grid's normal in the camera's space.
    mat4 pixel_to_grid;
    // For field.frag, with `is_part`: 1 if other ranks' parts lie before the first column, before
    // the first row, after the last column, and after the last row.
    vec4 inner_sides;
    // The sample at the panel's top left corner, and the samples from one pixel to the next.
    vec2 corner_sample;
    vec2 samples_per_pixel;
    // The cell at which the first sample starts, which may lie in another rank's part, and the
    // cells along each side of a sample.
    ivec2 first_cell;
    uvec2 sample_size;
    // How many there are along x and y.
    uvec2 samples;
    float exposure_factor;
    float inverse_gamma;
    int mip_level;
};

// The flags of `variant`, above those of the shaders that measure. With `is_filtered`, a pixel is
// the mean of the samples that it covers. With `has_curve`, exposure and gamma apply, and one of
// the tone maps if its flag is set. With `has_gaps`, only some of the array's cells are live.
const uint is_filtered = 32, has_curve = 64, by_reinhard = 128, by_aces = 256, has_gaps = 512;
// The samples are tiles. Those hold values that know nothing of the range, and are made while that
// is measured. Their rows are whole quads.
const uint has_tiles = 1024, tiles_have_values = 2048, tiles_have_quads = 4096;
// With `has_curve`: the sRGB curve takes the place of gamma.
const uint by_srgb = 8192;
// For field.frag: whether the values are on nodes along the columns, and along the rows.
const uint has_nodes_across = 16384, has_nodes_down = 32768;
// The grid's slabs are the pictures of a batch. Each has `samples` of its own.
const uint is_batch = 65536;
// It is one rank's part, and `abuts`.
const uint is_part = 131072;

// A tile has at most so many cells along a side, and a pixel takes at most its square of samples.
const uint most_along_a_side = 128;

#ifdef __cplusplus
} // namespace transom::present::glsl::image
#endif
