// A volume's voxels as floats. Each is its offset in the colormap's scale, or for an isosurface
// from the level. With SECOND_FIELD they are the auxiliary attribute, and the colours are another field.
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/grid.glsl"

#ifdef SECOND_FIELD
const uint mode = isosurface;
#define voxel_format auxiliary_format
const bool are_logarithms = false;
#else
const uint mode = variant & mode_bits;
#define voxel_format color_format
const bool are_logarithms = (range_flags & is_logarithmic) != 0;
#endif
// What a brick holds if no ray has to enter it, and if every ray has to.
const float unimportant = -3e38, all_important = 3e38;

// The first two are copies, as a CPU driver would read the uniform block again for each voxel.
Source voxels;
ivec3 grid;
// From one voxel to the next along each axis, as `voxel_at` counts.
uvec3 pitches;
ColorScale scale;
// The offsets are from `base`, less `level`.
Split base;
float level;
// That of the isosurface, in the colormap.
float level_fraction;
// On a logarithmic scale, what is not positive has this offset: just below the scale, and the level.
// A lower one would eat into its neighbours.
float lowest_offset;

void begin_voxels() {
    begin_grid();
    grid = ivec3(draw.grid);
    pitches = (variant & has_pitches) != 0 ? parameters.pitches.xyz : uvec3(1, grid.x, grid.x * grid.y);
    scale = find_scale();
#ifdef SECOND_FIELD
    voxels = draw.auxiliary;
    StatsBuffer found = StatsBuffer(draw.stats_address);
    Split low = split_of_key(second_scalar(), ~found.stats.extremes[least_auxiliary]);
    Split high = split_of_key(second_scalar(), found.stats.extremes[greatest_auxiliary]);
    base = parameters.has_level != 0 ? Split(parameters.level_parts, parameters.level_exponent) : low;
    base = with_exponent(base, max(base.exponent, max(low.exponent, high.exponent)));
    level = parameters.has_level != 0 ? 0 : differences_from(base, numbers_of(high)).x / 2;
    level_fraction = differences_from(base, numbers_of(low)).x - level;
#else
    voxels = draw.colors;
    base = scale.start;
    level = 0;
    if (mode == isosurface) {
        Split given = Split(parameters.level_parts, parameters.level_exponent);
        level = parameters.has_level != 0 ? offsets_in(scale.start, numbers_of(given)).x : scale.span / 2;
        level_fraction = fraction_in(scale, level);
        // Offsets from the low end have no digits left for the surface if that is a fill value such as
        // -1e30. So they are from the level, in a unit that has room for both it and the range.
        if (parameters.has_level != 0 && (range_flags & is_logarithmic) == 0) {
            int exponent = max(scale.start.exponent - farthest_exponent, min(scale.start.exponent, -farthest_exponent));
            exponent = given.parts == vec3(0) ? exponent : min(exponent, given.exponent + farthest_exponent);
            base = with_exponent(given, max(exponent, given.exponent));
            level = 0;
        }
    }
    lowest_offset = min(level, 0) - 0.01 * max(scale.span, 1e-30);
#endif
}

vec4 offsets_of(Bits item) {
#ifdef SECOND_FIELD
    vec4 above = differences_from(base, values_of(voxel_format, item));
#else
    vec4 above = offsets_in(base, values_of(voxel_format, item));
#endif
    above = are_logarithms ? mix(above, vec4(lowest_offset), equal(above, vec4(offset_of_zero))) : above;
    // The level itself counts as above it, unless it is the low end of the range: a mask has a surface at zero.
    return mode == isosurface ? (above - level) * (level_fraction == 0 ? -1 : 1) : above;
}

uint index_of(ivec3 voxel) {
    uvec3 at = uvec3(clamp(voxel, ivec3(0), grid - 1));
    return (at.z * grid.y + at.y) * grid.x + at.x;
}

// The voxel that a place lies in.
uint index_at(vec3 place) {
    return index_of(is_stretched ? knots_before(place, grid) / 2 : ivec3(floor(place + 0.5)));
}

// Its index, or with `has_pitches` its offset in bytes.
uint position_of(ivec3 voxel) {
    uvec3 steps = uvec3(clamp(voxel, ivec3(0), grid - 1)) * pitches;
    return steps.x + steps.y + steps.z;
}

// Takes a `position_of`. A voxel that is not live reads as NaN, which every mode treats as empty.
float voxel_at(uint position) {
    Source source = voxels;
    Format format = voxel_format;
    if ((variant & has_pitches) != 0) {
        source.stride = 1;
        source.count = ~0u;
        format.strided_axes = 0;
    }
    return mix(uintBitsToFloat(0x7fc00000u), offsets_of(read(source, format, position)).x, (variant & has_gaps) == 0 || position < voxels.count);
}

bool is_infinite(float value) {
    return (floatBitsToUint(value) & ~sign_bit) == infinite_bits;
}

ivec3 count_bricks() {
    return (grid - 1) / int(brick_side) + 1;
}

// The place in the palette that has a value's colour and opacity. A field that is all zero is empty,
// though a range of one value is the middle.
float place_in_palette(float value) {
    bool is_empty = (range_flags & is_symmetric) == 0 && scale.start.parts == vec3(0) && scale.span == 0 && value == 0;
    return mix(fraction_in(scale, value), 0, is_empty);
}
