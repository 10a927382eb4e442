#pragma once

#include "base/thread.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace transom::interop {

/// The frames that have begun and not ended, and the threads that have them. A call that would wait
/// for a frame of its own thread looks here, and throws instead of hanging. Not thread-safe.
class OpenFrames {
public:
    /// A frame's place in the list. It must stay at one address from `add` to `remove`.
    class Entry {
        friend class OpenFrames;
        std::uint64_t thread_ = 0;
    };

    void add(Entry& frame) {
        frames_.push_back(&frame);
        move_to_this_thread(frame);
    }
    void remove(const Entry& frame) noexcept { std::erase(frames_, &frame); }
    /// A frame belongs to the last thread that used it.
    void move_to_this_thread(Entry& frame) noexcept { frame.thread_ = base::thread_serial(); }

    [[nodiscard]] std::size_t size() const noexcept { return frames_.size(); }
    [[nodiscard]] bool empty() const noexcept { return frames_.empty(); }
    [[nodiscard]] bool has_one_on_this_thread() const noexcept {
        return std::ranges::any_of(
            frames_, [](const Entry* frame) { return frame->thread_ == base::thread_serial(); });
    }

    /// Each `HeldFrame` counts from its making to its end.
    void add_hold() noexcept { ++holds_; }
    void remove_hold() noexcept { --holds_; }
    /// Under `lockstep` a frame writes in place, so it begins only while none is open or held.
    [[nodiscard]] bool admits_lockstep_frame() const noexcept { return empty() && holds_ == 0; }

private:
    std::vector<const Entry*> frames_;
    int holds_ = 0;
};

} // namespace transom::interop
