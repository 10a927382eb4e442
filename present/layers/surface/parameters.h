// What the Surface layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::surface {
#endif

struct Parameters {
    // The box's low corner.
    vec3 origin;
    // That of the crease angle.
    float crease_cosine;
    // The distances from one column to the next, from the low end of the range to the high end, and
    // from one row to the next.
    vec3 spacing;
};

#ifdef __cplusplus
} // namespace transom::present::glsl::surface
#endif
