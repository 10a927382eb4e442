#pragma once

#include "base/seconds.hpp"

#include <algorithm>
#include <array>

namespace transom::interop {

/// The device's time that watching has taken, in all and lately. Plain logic; not thread-safe.
class WatchingCost {
public:
    using Time = std::chrono::steady_clock::time_point;

    explicit WatchingCost(Time start) noexcept { marks_.fill({start, {}}); }

    void add(Time now, Seconds cost) noexcept {
        total_ += cost;
        if (now - marks_.front().time >= between_marks) {
            std::shift_right(marks_.begin(), marks_.end(), 1);
            marks_.front() = {now, total_};
        }
    }

    [[nodiscard]] Seconds total() const noexcept { return total_; }

    /// Over the last five seconds or a little more. The period starts where a cost was added, so
    /// that it holds whole pictures even if they are seconds apart.
    [[nodiscard]] double share(Time now) const noexcept {
        const Mark& start = *std::find_if(marks_.begin(), marks_.end() - 1, [&](const Mark& mark) {
            return now - mark.time >= period;
        });
        return now > start.time ? std::min((total_ - start.total) / (now - start.time), 1.0) : 0;
    }

private:
    static constexpr std::chrono::milliseconds period{5000};
    static constexpr std::chrono::milliseconds between_marks{250};

    struct Mark {
        Time time;
        Seconds total;
    };

    /// Newest first.
    std::array<Mark, period / between_marks + 2> marks_;
    Seconds total_ = {};
};

} // namespace transom::interop
