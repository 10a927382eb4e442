#pragma once

#include <transom/bridge.hpp>

#include <chrono>

namespace transom::present {

/// The rates that the control panel shows, each averaged over about the last half second.
class RateMeter {
public:
    using Clock = std::chrono::steady_clock;

    struct Rates {
        double steps_a_second = 0;
        double pictures_a_second = 0;
        /// Fractions of the time: that producers waited for the display, and that watching took.
        double waiting = 0;
        double watching = 0;

        bool operator==(const Rates&) const = default;
    };

    /// Starts from the bridge's current totals, since a viewer can open long after its bridge.
    RateMeter(const Stats& stats, std::uint64_t steps) noexcept
        : steps_(steps), waited_(stats.display_wait_seconds) {}

    void count_picture() noexcept { ++pictures_; }

    /// When to call `renew` next. While nothing happens that is never, so an idle viewer can sleep.
    [[nodiscard]] Clock::time_point due() const noexcept {
        return pictures_ == 0 && rates_ == Rates{} ? Clock::time_point::max()
                                                   : since_ + std::chrono::milliseconds(500);
    }

    void renew(const Stats& stats, std::uint64_t steps) noexcept {
        const Clock::time_point now = Clock::now();
        const double seconds = std::chrono::duration<double>(now - since_).count();
        // Redrawing the control panel counts as watching too. Report zero when idle, or that cost
        // would cause another redraw, and so on for ever.
        const bool is_idle = steps == steps_ && pictures_ == 0;
        rates_ = {static_cast<double>(steps - steps_) / seconds, pictures_ / seconds,
                  (stats.display_wait_seconds - waited_) / seconds,
                  is_idle ? 0 : stats.watching_share};
        steps_ = steps;
        waited_ = stats.display_wait_seconds;
        since_ = now;
        pictures_ = 0;
    }

    [[nodiscard]] const Rates& rates() const noexcept { return rates_; }

private:
    Rates rates_;
    std::uint64_t steps_;
    double waited_;
    Clock::time_point since_ = Clock::now();
    int pictures_ = 0;
};

} // namespace transom::present
