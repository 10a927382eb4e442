#include "present/layers/latest_findings.hpp"

#include <tuple>
#include <utility>

namespace transom::present {

bool LatestFindings::set(const Findings& findings) {
    LayerStats stats = {.frame = findings.frame,
                        .min = findings.min,
                        .max = findings.max,
                        .nans = findings.nans.count,
                        .infinities =
                            findings.positive_infinities.count + findings.negative_infinities.count,
                        .below = findings.below.count,
                        .above = findings.above.count,
                        .outside = findings.outside.count,
                        .left_out = findings.left_out.count};
    const Tally* first = nullptr;
    for (const Tally* tally :
         {&findings.nans, &findings.positive_infinities, &findings.negative_infinities}) {
        if (tally->count > 0 && (first == nullptr || std::tie(tally->rank, tally->first) < std::tie(first->rank, first->first))) {
            first = tally;
            stats.first_non_finite = tally->first;
            stats.first_non_finite_rank = tally->rank.value_or(0);
        }
    }
    const std::scoped_lock lock(mutex_);
    stats_ = std::move(stats);
    return stats_.outside > 0 && !std::exchange(had_strays_, true);
}

LayerStats LatestFindings::stats() {
    is_asked_for_ = true;
    const std::scoped_lock lock(mutex_);
    return stats_;
}

} // namespace transom::present
