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
        /// Shares of the time: that producers waited for a display, and that the device drew.
        double waiting = 0;
        double drawing = 0;

        bool operator==(const Reading&) const = default;
    };

    void count_picture(Clock::duration took) noexcept {
        ++pictures_;
        drawing_ += took;
    }

    /// When the reading should next be renewed. Once nothing goes on, that is never.
    [[nodiscard]] Clock::time_point due() const noexcept {
        return pictures_ == 0 && reading_ == Reading{} ? Clock::time_point::max()
                                                       : since_ + std::chrono::milliseconds(500);
    }

    void renew(const Stats& stats) noexcept {
        const Clock::time_point now = Clock::now();
        const double seconds = std::chrono::duration<double>(now - since_).count();
        reading_ = {static_cast<double>(stats.frames_published - before_.frames_published) /
                        seconds,
                    pictures_ / seconds,
                    (stats.display_wait_seconds - before_.display_wait_seconds) / seconds,
                    std::chrono::duration<double>(drawing_).count() / seconds};
        before_ = stats;
        since_ = now;
        pictures_ = 0;
        drawing_ = {};
    }

    [[nodiscard]] const Reading& reading() const noexcept { return reading_; }

private:
    Reading reading_;
    Stats before_;
    Clock::time_point since_ = Clock::now();
    int pictures_ = 0;
    Clock::duration drawing_ = {};
};

} // namespace transom::present
