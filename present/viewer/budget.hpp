// The arithmetic of the budget. It is plain logic, with no clock of its own.
#pragma once

#include "base/seconds.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace transom::present {

using Time = std::chrono::steady_clock::time_point;

/// The share of the device's time that watching may take now, from 0 to 1, where 1 is no limit. It
/// is at least `budget`, at least a half while the user moves the view, and more if the
/// simulation's `load` leaves the device idle.
///
/// Watching gets less than all of the idle time, since a picture cannot be fitted into the gaps
/// between kernels. The margin also helps a simulation whose load reads low only because pictures
/// crowd it out: it wins more of the device at each reading.
inline double allowed_share(double budget, double load, bool is_interactive) noexcept {
    const double room = load < 0.1 ? 1 : 1 - 1.5 * load;
    return std::max({budget, room, is_interactive ? 0.5 : 0});
}

/// A token bucket whose tokens are seconds of the device. It fills at a rate, and work is charged
/// after it is done, so the balance can be negative. Work of any size can start once the balance is
/// back at zero, and expensive work simply runs less often.
class TokenBucket {
public:
    /// Adds the tokens earned since the last call, and sets the rate from now on. A rate of 1 means
    /// no limit, and clears any debt.
    void advance(Time now, double rate) noexcept {
        const Seconds paid_in = now_ == Time{} ? Seconds{} : rate_ * Seconds(now - now_);
        balance_ = rate >= 1 ? Seconds{} : std::min(balance_ + paid_in, rate * most_saved);
        now_ = now;
        rate_ = rate;
    }

    void charge(Seconds cost) noexcept { balance_ -= cost; }

    // When the balance will be back at zero, as of the last `advance`.
    [[nodiscard]] Time paid_up_at() const noexcept {
        return rate_ >= 1
                   ? now_
                   : now_ +
                         std::chrono::ceil<Time::duration>(std::max(-balance_, Seconds{}) / rate_);
    }
    /// Whether the balance would be back at zero `within` this time of a charge of `cost`.
    [[nodiscard]] bool covers(Seconds cost, Seconds within) const noexcept {
        return rate_ >= 1 || balance_ + rate_ * within >= cost;
    }

    /// The bucket holds this much time's tokens, so that a late frame loses no picture.
    static constexpr Seconds most_saved{0.25};

private:
    Time now_;
    double rate_ = 1;
    Seconds balance_ = {};
};

/// Caps a cost that is far above the recent ones, such as a framework compiling a kernel. At a
/// budget of 0.1 it would otherwise stop the pictures for ten times its length. A cost that recurs
/// counts in full.
class SpikeFilter {
public:
    Seconds pass(Seconds cost) noexcept {
        const Seconds passed = std::min(cost, std::max(4 * std::ranges::max(recent_), ordinary));
        std::shift_right(recent_.begin(), recent_.end(), 1);
        return recent_.front() = passed;
    }

private:
    static constexpr Seconds ordinary{0.05};
    std::array<Seconds, 8> recent_ = {};
};

} // namespace transom::present
