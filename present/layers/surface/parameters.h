// What the Surface layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::surface {
#endif

struct Parameters {
    // Where the knots count from, at the low end of the range.
    vec3 origin;
    // That of the crease angle.
    float crease_cosine;
    // A grid unit along the columns, the height of the range, and a grid unit along the rows.
    vec3 spacing;
};

#ifdef __cplusplus
} // namespace transom::present::glsl::surface
#endif
