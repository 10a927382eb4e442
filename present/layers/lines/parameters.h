// What the Lines layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::lines {
#endif

struct Parameters {
    // In pixels.
    float half_width;
    // Without indices, each run of so many positions is one line.
    uint positions_per_line;
};

#ifdef __cplusplus
} // namespace transom::present::glsl::lines
#endif
