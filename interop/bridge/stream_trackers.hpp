#pragma once

#include "interop/bridge/deletion_queue.hpp"
#include "interop/bridge/stream_tracker.hpp"

#include <memory>
#include <vector>

namespace transom::interop {

/// A bridge's stream trackers: one for each stream in use, and what they say together. A tracker
/// keeps its index until the bridge closes, so resources name it by that.
class StreamTrackers {
public:
    /// The stream's tracker, which is made if need be. It serves no other stream until `release`
    /// has been called once for each `acquire` and `retain`, and its steps have finished.
    StreamTracker& acquire(BridgeLock& lock, BridgeState& bridge, const StreamTracker::Key& key);
    static void retain(const BridgeLock&, StreamTracker& tracker) noexcept { ++tracker.users_; }
    static void release(const BridgeLock&, StreamTracker& tracker) noexcept { --tracker.users_; }
    /// Destroys them all. They must be idle and out of use.
    void clear(BridgeLock& lock) noexcept;

    [[nodiscard]] const StreamTracker& at(const BridgeLock&, std::size_t index) const noexcept {
        return *trackers_[index];
    }

    /// The newest frame, of the `published` ones, that has finished along with all before it.
    [[nodiscard]] std::uint64_t last_finished_frame(const BridgeLock& lock,
                                                    std::uint64_t published) const noexcept;
    [[nodiscard]] bool are_idle(const BridgeLock& lock) const noexcept;
    [[nodiscard]] bool are_nearly_done(const BridgeLock& lock) const noexcept;
    /// The sum of their `busy_time`s.
    [[nodiscard]] Seconds busy_time(const BridgeLock& lock,
                                    StreamTracker::Clock::time_point now) const noexcept;
    /// Appends each tracker's `wait_info`.
    void append_waits(const BridgeLock& lock, bool unfinished,
                      std::vector<VkSemaphoreSubmitInfo>& waits) const;

    /// Whether every step that uses the resource has finished.
    [[nodiscard]] bool have_finished(const BridgeLock& lock,
                                     const Resource& resource) const noexcept;
    /// Records that each stream's last step uses the resource.
    void note_use_by_all(const BridgeLock& lock, Resource& resource) const;

private:
    [[nodiscard]] StreamTracker* find(const BridgeLock& lock,
                                      const StreamTracker::Key& key) noexcept;

    std::vector<std::unique_ptr<StreamTracker>> trackers_;
};

} // namespace transom::interop
