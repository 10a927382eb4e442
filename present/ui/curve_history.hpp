#pragma once

#include "present/layers/curve_bucket.hpp"

#include <vector>

namespace transom::present {

/// All values of a plot's curve, in bounded memory. At first each step has a bucket. When there are
/// too many, the steps are cut into equal cells, and the buckets of one cell are merged. So steps
/// that lie far apart keep their own, however densely others were logged.
class CurveHistory {
public:
    static constexpr std::size_t most_buckets = 512;

    /// Steps may come in any order.
    void add(double step, double value);
    /// Forgets the values at that step and after it.
    void cut(double step);
    /// A copy of what it knows of those values.
    [[nodiscard]] CurveHistory since(double step) const;

    /// In the order of their steps, which do not overlap.
    [[nodiscard]] const std::vector<CurveBucket>& buckets() const noexcept { return buckets_; }

private:
    [[nodiscard]] bool share_a_cell(double step, double other) const noexcept;
    void coarsen();

    std::vector<CurveBucket> buckets_;
    /// A power of two, so that each cell lies within one of any greater width. Zero: no cells.
    double cell_width_ = 0;
};

} // namespace transom::present
