#include "present/layers/latest_findings.hpp"

#include <tuple>
#include <utility>

namespace transom::present {
namespace {

void add_counts(LayerStats& stats, const Findings& findings) {
    stats.nans += findings.nans.count;
    stats.infinities += findings.positive_infinities.count + findings.negative_infinities.count;
    stats.below += findings.below.count;
    stats.above += findings.above.count;
    stats.outside += findings.outside.count;
    stats.left_out += findings.left_out.count;
    for (const Tally* tally :
         {&findings.nans, &findings.positive_infinities, &findings.negative_infinities}) {
        const int rank = tally->rank.value_or(0);
        if (tally->count > 0 &&
            (stats.first_non_finite.empty() ||
             std::tie(rank, tally->first) <
                 std::tie(stats.first_non_finite_rank, stats.first_non_finite))) {
            stats.first_non_finite = tally->first;
            stats.first_non_finite_rank = rank;
        }
    }
}

} // namespace

bool LatestFindings::set(const Findings& findings) {
    LayerStats stats = {.frame = findings.frame, .min = findings.min, .max = findings.max};
    add_counts(stats, findings);
    if (findings.thumbnails) {
        add_counts(stats, *findings.thumbnails);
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
