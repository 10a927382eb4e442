#pragma once

#include "present/layers/curve_bucket.hpp"

#include <vector>

namespace transom::present {

/// What the device has made of a Curve's or a Histogram's array, for the legends to draw. The ends
/// of its values' axis are those of its Report.
struct ArrayChart {
    bool is_logarithmic = false;
    /// Of a curve. Its steps are the indices.
    std::vector<CurveBucket> buckets = {};
    /// Of a histogram, which has at least one. They are equally wide on its scale.
    std::vector<std::uint32_t> bins = {};
    /// The values that lie in no bin, because they are past an end that is a percentile.
    std::uint32_t past_percentiles = 0;
};

} // namespace transom::present
