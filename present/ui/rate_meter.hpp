#pragma once

#include <transom/bridge.hpp>

#include <chrono>

namespace transom::present {

/// The panel's figures, each over the last half second or so.
class Meter {
public:
    using Clock = std::chrono::steady_clock;

    struct Reading {
        double steps_a_second = 0;
        double pictures_a_second = 0;
        /// Shares of the time: that producers waited for a display, and that watching took.
        double waiting = 0;
        double watching = 0;

        bool operator==(const Reading&) const = default;
    };

    void count_picture() noexcept { ++pictures_; }

    /// When the reading should next be renewed. Once nothing goes on, that is never.
    [[nodiscard]] Clock::time_point due() const noexcept {
        return pictures_ == 0 && reading_ == Reading{} ? Clock::time_point::max()
                                                       : since_ + std::chrono::milliseconds(500);
    }

    void renew(const Stats& stats, std::uint64_t steps) noexcept {
        const Clock::time_point now = Clock::now();
        const double seconds = std::chrono::duration<double>(now - since_).count();
        // Showing the share costs a little itself, which must not keep the panel from resting.
        const bool is_idle = steps == steps_ && pictures_ == 0;
        reading_ = {static_cast<double>(steps - steps_) / seconds, pictures_ / seconds,
                    (stats.display_wait_seconds - waited_) / seconds,
                    is_idle ? 0 : stats.watching_share};
        steps_ = steps;
        waited_ = stats.display_wait_seconds;
        since_ = now;
        pictures_ = 0;
    }

    [[nodiscard]] const Reading& reading() const noexcept { return reading_; }

private:
    Reading reading_;
    std::uint64_t steps_ = 0;
    double waited_ = 0;
    Clock::time_point since_ = Clock::now();
    int pictures_ = 0;
};

} // namespace transom::present
