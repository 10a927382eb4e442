// The numbers that all built-in layers' C++ and GLSL agree on. See glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl {
#endif

// A layer has up to seven attributes, each with a fixed index. The auxiliary one is whatever else
// an element has: a pixel's depth, a point's radius, an arrow's vector, a normal, or a second
// field. The extra one has a mesh's UVs, or a hexahedron's last four indices. The last two are
// instances'.
const uint position_attribute = 0, color_attribute = 1, auxiliary_attribute = 2,
           index_attribute = 3, extra_attribute = 4, pose_attribute = 5, rotation_attribute = 6;
const uint attribute_count = 7;

// Each attribute before the poses has a texel buffer at its index, and these follow. See
// texel_views.hpp.
const uint palette_view = 5, quads_view = 6, first_scratch_view = 7;
const uint first_texel_binding = 2;

// A layer's scratch buffers: Splatter's two, one for whatever else its compute shaders leave, and
// one for a grid's knots, instances' matrices or the cut through cells.
const uint splats_scratch = 0, large_scratch = 1, own_scratch = 2, table_scratch = 3;
const uint scratch_count = 4;

// The ids of the specialisation constants, which data.glsl declares and explains. The id of an
// attribute's format is its index.
const uint range_flags_id = 7, variant_id = 8, pass_flags_id = 9, view_flags_id = 10,
           layer_flags_id = 11;
// For a shader whose work groups differ in size from one device to another.
const uint threads_id = 12;

// `layer_flags`: the options that several kinds of layer have.
const uint is_transformed = 1, is_clipped = 2, has_knots = 4, has_instances = 8;
// With `lists_contours` the user has given their levels, and not just their number.
const uint has_contours = 16, lists_contours = 32;
// The colours are not one for each position. An element's index then counts the colours first, and
// goes on with the positions.
const uint has_own_colors = 64;
// The auxiliary attribute has scalars, whose least and greatest are measured.
const uint has_second_field = 128;
const uint most_contours = 64;

// `range_flags`: which ends of the range are measured, and how values are spread between them. A
// measured end is an extreme, or with its second flag a percentile.
const uint measures_low = 1, measures_high = 2, is_logarithmic = 4, is_symmetric = 8;
const uint low_is_percentile = 16, high_is_percentile = 32;
// With `wraps`, the colormap repeats past the range. With `has_steps`, it is categorical. If the
// values are labels, the bits from `labels_shift` on have the number of its colours.
const uint wraps = 64, has_steps = 128, labels_shift = 8;

// `pass_flags`: which images the render pass has besides the colours, and whether the panel has
// elements that are flat on the screen.
const uint pass_has_depth = 1, pass_has_ids = 2, pass_has_strokes = 4;
// Whether the layer's alpha counts, and whether the picture has no background. For a volume the
// first says that there are translucent fragments to mingle with.
const uint pass_is_translucent = 8, pass_is_transparent = 16;

// `view_flags`. With `has_quads`, the colours are floats that can be read four at a time. The last
// flag is that of the first scratch buffer, and those of the others follow it.
const uint on_cpu = 1, palette_has_view = 2, has_quads = 4, scratch_has_view = 8;

// An element's id is its index, and then its layer's number above so many bits of its depth.
const uint id_depth_bits = 22;
const uint no_element = 0xffffffffu;

const uint palette_entries = 256, histogram_bins = 64;

// `relative` in numbers.glsl scales no number by more than 2 to this power.
const int farthest_exponent = 60;

// The flags of `variant` for the shaders that measure: what they do besides measuring the colours,
// whether an image's region leaves out columns, which of its two steps percentile.comp takes, and
// whether summarise.comp is given the extremes of all ranks.
const uint measures_auxiliary = 1, measures_positions = 2, finds_strays = 4;
const uint is_cropped = 8, picks_digit = 16, takes_whole = 32;
const uint measuring_threads = 128, digit_values = 256;
// The `variant` of marks.vert: what the layer's elements are.
const uint marks_points = 0, marks_heights = 1, marks_voxels = 2, marks_sliced_voxels = 3;

// The flags of `variant` in the layers that use Splatter: whether small primitives are splatted,
// and whether the large ones among them are listed for the rasteriser.
const uint is_splatted = 1, lists_large = 2;
// Those of triangles.glsl. With `is_smooth`, the corners have normals of their own.
const uint is_lit = 4, is_smooth = 8, wires_over = 16, wires_only = 32;
// A work group of splatting.glsl has so many threads, and each takes at most so many primitives.
const uint splatting_threads = 128, most_for_a_thread = 32;

// The kinds of element that are counted. `Findings` explains them.
const uint nan_tally = 0, positive_tally = 1, negative_tally = 2;
const uint below_tally = 3, above_tally = 4, stray_tally = 5;
const uint tally_count = 6, no_tally = tally_count;

// The lists of elements that marks.vert marks.
const uint nan_list = 0, infinity_list = 1, stray_list = 2, list_count = 3;

// The indices of `DataStats::extremes`. The least and the greatest colour value, and the least one
// above zero:
const uint least_value = 0, greatest_value = 1, least_positive = 2;
// The auxiliary attribute's greatest length, and that of the elements inside the fence:
const uint longest_vector = 3, longest_inside = 4;
// With `has_second_field`, these take their places:
const uint greatest_auxiliary = 3, least_auxiliary = 4;
// The box round the positions, and that round those inside the fence. Each is the least x, y and z,
// and then the greatest:
const uint all_box = 5, inner_box = 11;
const uint extreme_count = 17;

// Positions are sorted into rings by their distance from the fence's centre, four rings to each
// doubling. A distance of 1 starts the middle ring.
const uint ring_count = 512, rings_per_octave = 4;

#ifdef __cplusplus
} // namespace transom::present::glsl
#endif
