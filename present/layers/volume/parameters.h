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
    // From the local frame to voxels: the places of the grid's knots, less a half.
    mat4 to_voxels;
    // How fast light falls off at an opacity of 1, for each unit of length.
    float extinction;
    uint has_level;
    // Not zero if the ids of a maximum projection are to tell its values in place of its depths, so
    // that those of several ranks can be compared.
    uint ids_have_values;
    uint padding;
    // With `has_pitches`: the bytes from one voxel to the next along each axis.
    uvec4 pitches;
    // Where the slice across each axis lies, in voxels. Under -1 for none.
    vec3 slice_positions;
    // The samples that the transfer function needs from one end of the range to the other.
    float opacity_detail;
};

// One dispatch of trace.comp, as push constants. volume.frag reads the first two.
struct Trace {
    // The part of the target that has rays: its corner and its size.
    ivec4 part;
    // For each of its pixels, the `Drawn` and the `Mixture` of pixels.glsl.
    uvec2 drawn_address;
    uvec2 mixtures_address;
    // The box round the volumes that are mixed.
    vec3 box_low;
    // A large picture is dispatched in bands of rows, so that no submission runs for too long.
    int first_row;
    vec3 box_high;
    // Of the pixel's rays, this one's weight.
    float share;
    // Where in the pixel the ray starts.
    vec2 within_pixel;
    // The stretch of the ray that is traced, as fractions of its way through that box.
    vec2 stretch;
    // Not zero for the picture's first dispatch, and for each stretch's.
    uint starts_picture;
    uint starts_stretch;
};

// `variant` is a transom::VolumeMode. With `is_mixed`, a pixel is made by several dispatches.
const uint ray_march = 0, maximum = 1, isosurface = 2, slices = 3;
// With `has_gaps`, only some of the array's voxels are live.
const uint mode_bits = 3, is_mixed = 4, has_gaps = 8;
// With `has_nodes` slices and the cut are interpolated. With `has_pitches`, the array is sliced or
// reordered, and none of its strides is negative.
const uint has_nodes = 16, has_pitches = 32;

// A brick has so many cells along each side. A cell lies between eight voxels' centres.
const uint brick_side = 8;
const uint brick_threads = 64;
const uint drawn_words = 4, mixture_words = 8;

#ifdef __cplusplus
} // namespace transom::present::glsl::volume
#endif
