// What the Arrows layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::arrows {
#endif

struct Parameters {
    // For vectors on a grid: its first corner, and a grid unit.
    vec3 origin;
    // The length of a vector of 2^vector_exponent, if the user has set a scale. Otherwise zero.
    float unit_length;
    vec3 cell_size;
    // Without a `unit_length`: the length that an arrow has room for.
    float longest_length;
    // Only some cells have an arrow: the first of them, the cells from one to the next, and how
    // many there are along x and along y. Scattered vectors count as one row of cells. Their
    // steps along y and z are how many vectors lie on lower ranks, and on all.
    uvec3 first_cell;
    // In pixels.
    float shaft_width;
    uvec3 cell_steps;
    int vector_exponent;
    // On a stretched grid those cells are of an even lattice, and have this size in grid units.
    vec3 lattice_size;
    uint padding;
    uvec2 counts;
};

// The flag of `variant` where arrows are fitted to their room, and outliers.comp says how.
const uint is_fitted = 1;
// A stretched grid is not thinned, and has no lattice.
const uint takes_all = 2;
// `usual_octaves`, where there are too few vectors to tell.
const float no_octaves = -1e30f;

#ifdef __cplusplus
} // namespace transom::present::glsl::arrows
#endif
