// What the Points layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::points {
#endif

struct Parameters {
    // The radius in the world that all points share, in the local unit. If each has its own,
    // what that is multiplied by.
    float world_radius;
    // The radius in pixels of points that have none in the world.
    float pixel_radius;
    // Not zero if the user gave one colour, which a density plot then uses in place of the
    // colormap.
    uint has_solid_color;
    // 1 if a density plot covers what lies under it, and 0 if it adds its light to that.
    float covering;
};

// Up to the first radius in pixels a point is a speck: a plain square of at most 2 x 2 pixels. Up
// to the second it can be splatted.
const float speck_radius = 1, largest_splat_radius = 4;

// The flags of `variant`, besides Splatter's. Without `is_wide` each point is one pixel, and
// without `is_round` a speck.
const uint is_wide = 4, is_round = 8;
// The radius is in the world.
const uint with_radius = 16;
const uint as_spheres = 32;
// Each colour is a word of RGB bytes that needs no conversion.
const uint keeps_bytes = 64;
// A density plot notes one point of each pixel, for hovering.
const uint keeps_index = 128;

// The words that a density plot has for each pixel.
const uint tally_words = 5;

#ifdef __cplusplus
} // namespace transom::present::glsl::points
#endif
