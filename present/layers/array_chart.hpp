#pragma once

#include "present/layers/curve_bucket.hpp"

#include <vector>

namespace transom::present {

/// What the device has made of a Curve's or a Histogram's array, for the legends to draw. The ends
/// of its values' axis are those of its Report.
struct ArrayChart {
    /// Bins that each take the same number of a type's values. The last is cut off at `high`.
    struct WholeBins {
        long double low;
        long double high;
        long double width;
        /// The edges then lie half way between two.
        bool has_integers;
    };

    bool is_logarithmic = false;
    /// Of a curve. Its steps are the indices.
    std::vector<CurveBucket> buckets = {};
    /// Of a histogram, which has at least one. They are equally wide on its scale.
    std::vector<std::uint64_t> bins = {};
    /// Unset if they divide the range itself.
    std::optional<WholeBins> whole = std::nullopt;
    /// The values that lie in no bin, because they are past an end that is a percentile.
    std::uint64_t past_percentiles = 0;
};

} // namespace transom::present
