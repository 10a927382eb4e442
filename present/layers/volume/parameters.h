// What the Volume layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::volume {
#endif

struct Parameters {
    // The isosurface's value as a `Split`. If `has_level` is zero, it is the middle of the range.
    vec3 level_parts;
    int level_exponent;
    // The box's low corner.
    vec3 origin;
    // How fast light falls off at an opacity of 1, for each unit of length.
    float extinction;
    vec3 voxels_per_unit;
    uint has_level;
    // Where the slice across each axis lies, in voxels. Negative for none.
    vec3 slice_positions;
    // The depths that other layers have drawn: how many make a row, or zero if there are none, and
    // their address.
    uint depths_in_row;
    uvec2 depths_address;
};

// `variant` is a transom::VolumeMode.
const uint ray_march = 0, maximum = 1, isosurface = 2, slices = 3;

#ifdef __cplusplus
} // namespace transom::present::glsl::volume
#endif
