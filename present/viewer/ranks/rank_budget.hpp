#pragma once

#include "present/viewer/budget.hpp"

#include <utility>

namespace transom::present {

/// What watching has cost one rank. No picture or frame is due while any rank is in debt. It is
/// plain logic, with no clock of its own.
class RankBudget {
public:
    /// `copied` is the bridge's total of budgeted copying so far.
    RankBudget(double share, Seconds copied) noexcept : share_(share), copied_(copied) {}

    void set_share(double share) noexcept { share_ = share; }
    /// For how long a step may move a picture along, after the program's own work has taken so
    /// long. The other half of the budget is left for drawing.
    [[nodiscard]] Seconds allowance(Seconds work) const noexcept { return work * share_ / 2; }

    void charge(Seconds cost) noexcept { bucket_.charge(cost); }
    void charge_picture(Seconds cost) noexcept { bucket_.charge(picture_costs_.pass(cost)); }
    /// A job that `is_idle` loses nothing, and so owes nothing.
    [[nodiscard]] bool is_in_debt(Time now, bool is_idle, Seconds copied) noexcept {
        bucket_.advance(now, is_idle ? 1 : share_);
        if (const Seconds cost = copied - std::exchange(copied_, copied); cost > Seconds{}) {
            bucket_.charge(copying_costs_.pass(cost));
        }
        return bucket_.paid_up_at() > now;
    }

private:
    double share_;
    Seconds copied_;
    TokenBucket bucket_;
    SpikeFilter picture_costs_;
    SpikeFilter copying_costs_;
};

} // namespace transom::present
