// What the Points layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::points {
#endif

struct Parameters {
    // The radius in the world that all points share, if they do, in the local unit.
    float world_radius;
    // The radius in pixels of points that have none in the world.
    float pixel_radius;
    // The live points.
    uint count;
    // Points up to this radius in pixels have been splatted, so points.vert leaves them out.
    float splatted_radius;
    // Not zero in a 2D panel, where later points lie on top in place of nearer ones.
    uint later_on_top;
    // Not zero if the user gave one colour, which a density plot then uses in place of the
    // colormap.
    uint has_solid_color;
};

// Up to this radius in pixels a point is a speck: a plain square of at most 2 x 2 pixels.
const float speck_radius = 1;

// The flags of `variant`.
const uint wider_than_a_pixel = 1;
// The radius is in the world.
const uint with_radius = 2;
// Each colour is a word of RGB bytes that needs no conversion.
const uint keeps_bytes = 4;
// splat.comp reads a pixel first, and spares the atomic if the point is hidden.
const uint reads_first = 8;

#ifdef __cplusplus
} // namespace transom::present::glsl::points
#endif
