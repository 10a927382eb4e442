// The structs that pass between every built-in layer and its shaders. See glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/constants.h"
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl {
#endif

// Where an attribute's items lie. Its `Format` says how to read them.
struct Source {
    // The addresses of the first item's four components. Where a packed format is read through a
    // texel buffer, the first address and the stride count its texels.
    uvec4 first_two;
    uvec4 last_two;
    // The bytes from one item to the next.
    uint stride;
    // The live items. Nothing is read at or past this.
    uint count;
    // For a format with strided axes: how many items to pass over first, and each axis's extent and
    // stride in bytes, fastest first.
    uint skipped;
    uint padding;
    uvec4 extents;
    ivec4 strides;
};

// One number of any type and size: the sum of the parts, times 2^exponent. See numbers.glsl.
struct Split {
    vec3 parts;
    int exponent;
};

// The parts of up to four numbers, which have been scaled to one exponent.
struct Origin {
    vec4 high;
    vec4 middle;
    vec4 low;
};

// What the shaders that measure a layer, and mark its elements, are told.
struct Measuring {
    // The ends of the range that are not measured.
    Split fixed_ends[2];
    // Positions past a ring about this centre are strays. Distances are in units of 2^exponent.
    Origin fence_centre;
    int fence_exponent;
    uint fence_ring;
    // Values whose keys lie outside these count as below or above the range.
    uvec2 floor_key;
    uvec2 ceiling_key;
    // For the ends that are percentiles: their shares of the values, times 2^32.
    uvec2 shares;
    // Of the extremes that each work group has found.
    uvec2 partials_address;
    uint groups;
    uint elements;
    // For each list of elements to mark: its address, and the most that it may have.
    uvec4 lists[list_count];
    uint vertices_per_mark;
    // Not zero if the camera leaves out strays.
    uint shows_strays;
    uvec2 padding;
};

// What the shaders of a layer that uses Splatter are told.
struct Splatting {
    uint primitives;
    // How many of them a thread takes.
    uint share;
    // The picture's number among those since the splats were cleared, in the top two bits.
    uint epoch;
    // The steps that the rasteriser divides a pixel's side into.
    float subpixels;
};

// Where a grid's knots and buckets are, for each axis. See grid.glsl.
struct Knots {
    // The place of the first knot, which is set without `has_knots` too.
    vec4 start;
    vec4 buckets_per_unit;
    // Records of `table_scratch`.
    ivec4 first_knot;
    ivec4 first_bucket;
    // It counts from the first.
    ivec4 last_bucket;
};

// What all layers' shaders are told. The layer's own `Parameters` follow it in one uniform block.
struct DrawBlock {
    // Never read this. Lavapipe 22 mistakes a block's first word for one that decides a branch. If
    // a shader reads that, it compiles the shader anew at every bind, and leaks the result.
    vec4 never_read;
    // Shaders draw in the LocalFrame, whose origin lies near the camera's target. These matrices
    // start from there, and every length that a shader is given is in that frame's unit. Depth is
    // reversed: 1 at the near plane, and 0 at the far end.
    mat4 view;
    mat4 projection;
    mat4 view_projection;
    mat4 clip_to_local;
    // For a layer whose items form a grid: from a place among its knots.
    mat4 grid_to_clip;
    // With `is_transformed`: from positions as they are read to the local frame.
    mat4 placement;
    // With `is_clipped`: what has a positive product with this is removed. The second is in the
    // camera's space.
    vec4 clip_plane;
    vec4 seen_clip_plane;
    Knots knots;
    // What is taken from positions as they are read, in their unit, which is 2^unit_exponent.
    Origin local_origin;
    Measuring measuring;
    Splatting splatting;
    // The panel's top left corner in the target, and its size.
    vec4 viewport;
    // The part of the panel that is drawn: its corner in the panel, and its size.
    ivec4 scissor;
    Source positions;
    Source colors;
    Source auxiliary;
    Source indices;
    Source extra;
    Source poses;
    Source rotations;
    // For a volume's slices: the column, row and slab that are shown, or -1.
    ivec4 slices;
    // The colour of a layer with no colour attribute, and then any layer's opacity.
    vec4 solid_color;
    // For a layer whose items form a grid: its columns, rows and slabs.
    uvec3 grid;
    // For an image, whose grid is the region that is shown: the items from one row to the next.
    // Zero in other layers.
    uint row_pitch;
    // Each scratch buffer's address, in x and y.
    uvec4 scratch[scratch_count];
    // Of the buffer with the palette and the `DataStats`.
    uvec2 stats_address;
    // The pixels that a unit covers where w is 1.
    float focal;
    // The pixels that make one of the viewer's own.
    float pixel_scale;
    // Where an image's region starts, if its colours are a texture.
    ivec2 texture_origin;
    int unit_exponent;
    // The layer's number, where an id has it.
    uint layer_bits;
    // How far the matrices shift this pass's geometry, in clip space.
    vec2 jitter;
    // Where to note that an element which is drawn as opaque has alpha.
    uvec2 met_alpha_address;
    // As in `DrawContext`.
    uvec2 depths_address;
    uvec2 fragments_address;
    uvec2 shadows_address;
    uint target_width;
    uint fragment_step;
    // By how much the placement stretches a length, at most.
    float placement_scale;
    uint contour_count;
    // With `has_own_colors`: the index of the first position. The second is 3 if each colour is of
    // a face or a cell, and zero if it has no place. In a sheet, the third is the faces of a row.
    uint first_position;
    uint color_corners;
    uint faces_in_row;
    // With `has_instances`: the ids of each, and the element that the first one stands for.
    uint ids_per_instance;
    uint first_id;
    // For a batch of images, whose pictures are the grid's slabs: how many lie side by side, and
    // the cells from one to the next. Zero in other layers.
    uint picture_columns;
    vec2 picture_pitch;
    vec2 padding;
};

// What shaders have found out about a layer's data. Numbers are kept as the keys of numbers.glsl.
struct DataStats {
    // The colormap's scale, as `ColorScale` in colors.glsl.
    Split scale_start;
    // The values at the ends of the layer's own range, from which a group's scale is made.
    Split own_ends[2];
    // Those of contour lines in rising order, and what contour_levels.comp makes of them.
    Split contour_levels[most_contours];
    float contour_fractions[most_contours];
    // How many segments or faces are left out, and the first one's index with its bits inverted.
    uint left_out[2];
    // The same for instances.
    uint instances_left_out[2];
    float scale_span;
    // How many elements of each list are to be marked.
    uint marked[list_count];
    // The VkDrawIndirectCommand that marks them.
    uvec4 marks_draw;
    // The most points in one pixel of a density plot.
    uint densest;
    // The length that an arrow has room for, over that of the longest vector, as a power of 2.
    float arrow_octaves;

    // A least one is kept with its bits inverted, so that each is a maximum. Where both a least and
    // a greatest are zero, nothing was found.
    uvec2 extremes[extreme_count];
    // The measured ends of the range.
    uvec2 ends[2];
    // The positions of the first element of each tally, and of a sample of all elements.
    uvec2 places[tally_count][3];
    uvec2 samples[measuring_threads][3];

    // Whether any value counts for the range.
    uint has_values;
    // The length of the longest arrow but for one in a hundred, as a power of 2.
    float usual_octaves;
    uint histogram[histogram_bins];

    // The rest is cleared before each measurement.
    uint counts[tally_count];
    // The index of each tally's first element, with its bits inverted.
    uint firsts[tally_count];
    // How many elements have a value that belongs into `nan_list`, and `infinity_list`.
    uint listed[2];
    // For each end that is a percentile: the digits of its key so far, its rank among the values
    // whose keys start so, and how many of those have each next digit.
    uvec2 prefixes[2];
    uint ranks[2];
    uint digits[2][digit_values];
    // The positions in each ring.
    uint rings[ring_count];
};

// The element under the cursor.
struct Probe {
    // `no_element` if there is none.
    uint index;
    float depth;
    // From the cursor's pixel to the one that shows it.
    ivec2 shift;
    // The bits of each component of its position, colour and auxiliary attribute, by their indices.
    uvec2 bits[3][4];
};

#ifdef __cplusplus
} // namespace transom::present::glsl
#endif
