// What the Curve and Histogram layers tell their shaders, and what they get back. Shared by C++ and
// GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::chart {
#endif

const uint most_columns = 1024, most_bins = 1024;

struct Parameters {
    // Of a Column for each work group, or of a histogram's words.
    uvec2 results_address;
    uint elements_per_column;
    uint bins;
    // How many of the first column's elements lie on lower ranks.
    uint skipped;
};

// Bins that each take the same number of a type's values. A grain is the step between two of those.
struct WholeBins {
    // In grains. Zero if the bins just divide the scale equally.
    uint width;
    // From the least value that the bins take to the greatest.
    uint grains;
    // A grain is 2 to this.
    int exponent;
    // Of floats: the least value, in grains.
    int first;
};

// A histogram's words are its WholeBins, and then counts: of the values that are past a percentile,
// and of those in each bin. Whole bins can be one more than were asked for.
const uint first_count_word = 4, extra_counts = 2;

// A run of a curve's elements. What should be least is kept with its bits inverted, so that all
// are maxima, and zero is an index that was not found.
struct Column {
    // The keys of the least and the greatest finite value, and the index of the first of each.
    uvec2 extremes[2];
    uint places[2];
    // For NaN and each infinity, by their tallies: how many, and the first and the last index.
    uint counts[3];
    uint firsts[3];
    uint lasts[3];
    uint padding;
};

#ifdef __cplusplus
} // namespace transom::present::glsl::chart
#endif
