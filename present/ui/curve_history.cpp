#include "present/ui/curve_history.hpp"

#include <algorithm>
#include <cfloat>

namespace transom::present {

bool CurveHistory::share_a_cell(double step, double other) const noexcept {
    return cell_width_ > 0 && std::floor(step / cell_width_) == std::floor(other / cell_width_);
}

void CurveHistory::add(double step, double value) {
    auto next = buckets_.empty() || step >= buckets_.back().from
                    ? buckets_.end()
                    : std::ranges::upper_bound(buckets_, step, {}, &CurveBucket::from);
    if (next != buckets_.begin() && (step <= next[-1].to || share_a_cell(next[-1].from, step))) {
        --next;
    } else if (next == buckets_.end() || !share_a_cell(next->from, step)) {
        next = buckets_.emplace(next);
    }
    next->add(step, value);
    if (buckets_.size() > most_buckets) {
        coarsen();
    }
}

void CurveHistory::coarsen() {
    const double span = buckets_.back().to - buckets_.front().from;
    cell_width_ = std::max(std::ldexp(1 / double{most_buckets}, std::ilogb(span)), DBL_MIN);
    // A quarter is freed at least, so that this is rare.
    while (buckets_.size() > most_buckets * 3 / 4) {
        cell_width_ *= 2;
        std::size_t last = 0;
        for (std::size_t index = 1; index < buckets_.size(); ++index) {
            if (share_a_cell(buckets_[last].from, buckets_[index].from)) {
                buckets_[last].merge(buckets_[index]);
            } else {
                buckets_[++last] = buckets_[index];
            }
        }
        buckets_.resize(last + 1);
    }
}

void CurveHistory::cut(double step) {
    const auto first = std::ranges::lower_bound(buckets_, step, {}, &CurveBucket::to);
    const std::optional<CurveBucket> rest =
        first != buckets_.end() ? first->before(step) : std::nullopt;
    buckets_.erase(first, buckets_.end());
    if (rest) {
        buckets_.push_back(*rest);
    }
    // What follows may be far shorter than what was cut off.
    cell_width_ = 0;
}

CurveHistory CurveHistory::since(double step) const {
    CurveHistory later;
    for (const CurveBucket& bucket : buckets_) {
        if (const std::optional<CurveBucket> part = bucket.since(step)) {
            later.buckets_.push_back(*part);
        }
    }
    return later;
}

} // namespace transom::present
