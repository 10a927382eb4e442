// What the Cameras layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::cameras {
#endif

// A frustum's points are its eye, the corners of its picture clockwise from the top left, and
// three of a roof that shows which way is up.
const uint frustum_points = 8, frustum_segments = 10;

struct Parameters {
    // Of a vec4 for each point. The eye's last number is 1 if the thumbnail is shown.
    uvec2 points_address;
    // Columns and rows.
    uvec2 thumbnail_size;
    // In pixels.
    float half_width;
    uint cameras;
    // The value of a thumbnail's channel that is fully on.
    float full_intensity;
};

#ifdef __cplusplus
} // namespace transom::present::glsl::cameras
#endif
