// The arithmetic of the budget. It is plain logic, with no clock of its own.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>

namespace transom::present {

using Seconds = std::chrono::duration<double>;
using Time = std::chrono::steady_clock::time_point;

/// The share of the device that watching may take now. 1 is no limit.
///
/// A simulation that uses only part of the device leaves room, but not all of the rest: a picture
/// does not fit itself into the gaps. The margin also matters for a simulation that wants it all
/// and is being crowded out, which so gets more each time that its load is read.
inline double allowance(double budget, double load, bool is_steered) noexcept {
    const double room = load < 0.1 ? 1 : 1 - 1.5 * load;
    return std::max({budget, room, is_steered ? 0.5 : 0});
}

/// A token bucket: time pays in at a rate, and work is paid for afterwards. So work of any size can
/// start once the last is paid for, and what is dear simply comes less often.
class Account {
public:
    /// Pays in for the time since the last call, and goes on at this rate. At 1 it keeps no debt.
    void advance(Time now, double rate) noexcept {
        const Seconds paid_in = now_ == Time{} ? Seconds{} : rate_ * Seconds(now - now_);
        balance_ = rate >= 1 ? Seconds{} : std::min(balance_ + paid_in, rate * most_saved);
        now_ = now;
        rate_ = rate;
    }

    void charge(Seconds cost) noexcept { balance_ -= cost; }

    // As of the last `advance`.
    [[nodiscard]] Time paid_up_at() const noexcept {
        return rate_ >= 1
                   ? now_
                   : now_ +
                         std::chrono::ceil<Time::duration>(std::max(-balance_, Seconds{}) / rate_);
    }
    /// Whether it would be paid up again so long after this cost.
    [[nodiscard]] bool covers(Seconds cost, Seconds within) const noexcept {
        return rate_ >= 1 || balance_ + rate_ * within >= cost;
    }

    /// What goes unspent is saved for this long, so that a late frame loses no picture.
    static constexpr Seconds most_saved{0.25};

private:
    Time now_;
    double rate_ = 1;
    Seconds balance_ = {};
};

/// Keeps one cost that is far above the recent ones, such as a framework compiling a kernel, from
/// stopping the pictures for ten times as long. One that recurs soon counts in full.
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
