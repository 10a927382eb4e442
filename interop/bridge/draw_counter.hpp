#pragma once

#include <transom/bridge.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace transom::interop {

/// Counts the frames that consumers have drawn. Plain logic; not thread-safe.
class DrawCounter {
public:
    /// A consumer has drawn a frame that was new to it.
    void note_draw(std::uint64_t frame) noexcept {
        ++draws_;
        newest_ = std::max(newest_, frame);
        if (std::ranges::find(recent_, frame) == recent_.end()) {
            recent_[frames_++ % recent_.size()] = frame;
        }
    }

    /// A frame that two consumers drew counts twice here, and once in `Stats`.
    [[nodiscard]] std::uint64_t draws() const noexcept { return draws_; }

    void report(Stats& stats) const noexcept {
        stats.frames_shown = frames_;
        stats.last_frame_shown = newest_;
    }

private:
    std::uint64_t draws_ = 0;
    std::uint64_t frames_ = 0;
    std::uint64_t newest_ = 0;
    std::array<std::uint64_t, 32> recent_ = {};
};

} // namespace transom::interop
