// What the Image layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::image {
#endif

struct Parameters {
    // The cell at the panel's top left corner, and the cells from one pixel to the next.
    vec2 corner_cell;
    vec2 cells_per_pixel;
    float exposure_factor;
    float inverse_gamma;
    // With `is_filtered`, a pixel is the mean of a square of samples.
    int samples_per_side;
    int mip_level;
};

// The flags of `variant`. With `has_curve`, exposure and gamma apply, and one of the tone maps if
// its flag is set. With `has_gaps`, only some of the array's cells are live.
const uint is_filtered = 1, has_curve = 2, by_reinhard = 4, by_aces = 8, has_gaps = 16;

#ifdef __cplusplus
} // namespace transom::present::glsl::image
#endif
