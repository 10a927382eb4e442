// How the bridge learns how far one of the program's streams has got, without making it wait.
//
// The stream's work is cut into steps, numbered from 1. A step ends with each frame, published or
// not, and with each `wants_frame` that no frame came before. Ending one takes two calls, since no
// driver may be called under the bridge's mutex: `enqueue_step` records an event on the stream, and
// `add_step` enters the step in a ring. The tracker's thread waits for the events in order, and
// after each one tells the bridge, which works out the finished frames and wakes whoever waits.
//
// The same thread times the steps. That gives the run-ahead limit (`is_far_ahead`), and the cost of
// the frames that were made only for viewers (`copy_time`).
//
// Host code has finished a step by the time it ends it, so its tracker has no events, timeline or
// thread.
#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/cost_accounts.hpp"
#include "interop/bridge/portable_event.hpp"
#include "interop/vulkan/external.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace transom::interop {

class StreamTracker {
public:
    using Clock = std::chrono::steady_clock;

    struct Key {
        compute::StreamHandle stream = nullptr;
        /// A driver can give a new stream the handle of one that is still at work.
        std::uint64_t id = 0;
        /// A `thread_serial`, where the handle means a different stream on each thread.
        std::uint64_t thread = 0;

        bool operator==(const Key&) const = default;
    };

    StreamTracker(BridgeState& bridge, Key key);
    StreamTracker(const StreamTracker&) = delete;
    StreamTracker& operator=(const StreamTracker&) = delete;
    /// Waits for all steps.
    ~StreamTracker();

    /// These two do not change while the tracker is in use; see `StreamTrackers::acquire`.
    [[nodiscard]] const Key& key() const noexcept { return key_; }
    [[nodiscard]] std::size_t index() const noexcept { return index_; }

    // ---- Ending steps ----

    /// Enqueues the end of a step. Hold the result until `add_step` or `add_mark` has returned: it
    /// keeps two threads' steps on one stream in the same order on the device and in the ring.
    [[nodiscard]] std::unique_lock<std::mutex> enqueue_step(bool publishes);
    /// `frame` is what the step published, or zero. Returns the step's number.
    std::uint64_t add_step(const BridgeLock& lock, std::uint64_t frame);
    /// Adds a step that only marks where a frame's work begins, and does not count as run-ahead.
    void add_mark(const BridgeLock& lock);
    /// Says whom the frames that are published from now on are for.
    void set_purpose(const BridgeLock&, Purpose purpose) noexcept { purpose_ = purpose; }

    // ---- How far the stream has got ----

    [[nodiscard]] bool is_idle(const BridgeLock&) const noexcept { return finished_ == added_; }
    [[nodiscard]] std::uint64_t last_step(const BridgeLock&) const noexcept { return added_; }
    [[nodiscard]] bool has_finished(const BridgeLock&, std::uint64_t step) const noexcept {
        return step <= finished_;
    }
    /// The event that ends a step, or null if the step has finished. It lives as long as the
    /// tracker, and if it is recorded again that is for a later step.
    [[nodiscard]] compute::Event* pending_event(const BridgeLock& lock,
                                                std::uint64_t step) const noexcept {
        return has_finished(lock, step) ? nullptr : ring_[step % ring_size].event.get();
    }
    [[nodiscard]] std::optional<std::uint64_t>
    first_unfinished_frame(const BridgeLock& lock) const noexcept;
    /// What Vulkan waits for before it reads this stream's finished frames, or its unfinished ones
    /// too. Empty if the stream has no timeline, or no such frame.
    [[nodiscard]] std::optional<VkSemaphoreSubmitInfo> wait_info(const BridgeLock& lock,
                                                                 bool unfinished) const noexcept;

    // ---- Timing ----

    /// Whether enough is queued to keep the device busy, and more would only make the picture old.
    [[nodiscard]] bool is_far_ahead(const BridgeLock& lock) const noexcept;
    /// Whether what is queued should finish too soon for a user to notice the wait.
    [[nodiscard]] bool is_nearly_done(const BridgeLock& lock) const noexcept;
    /// For how long the stream has had unfinished steps, in all.
    [[nodiscard]] Seconds busy_time(const BridgeLock& lock, Clock::time_point now) const noexcept;
    /// What a frame that `wants_frame` asks for takes. It is the lesser of the last two, as one may
    /// have compiled or allocated.
    [[nodiscard]] Seconds copy_time(const BridgeLock&) const noexcept {
        return std::min(copy_times_[0], copy_times_[1]);
    }
    [[nodiscard]] Clock::time_point last_publish_time(const BridgeLock&) const noexcept {
        return last_publish_time_;
    }

private:
    /// It sets `key_`, `index_` and `users_`.
    friend class StreamTrackers;

    static constexpr std::size_t ring_size = 64;

    struct Step {
        std::unique_ptr<compute::Event> event;
        std::uint64_t frame = 0;
        Clock::time_point added;
        Purpose purpose = Purpose::simulation;
        bool is_mark = false;
    };

    void run();
    void await(std::uint64_t step, bool published) noexcept;
    void abandon_signals() noexcept;
    void finish_step(const BridgeLock& lock, Clock::time_point now, Purpose purpose) noexcept;

    BridgeState& bridge_;
    const bool is_host_;
    Key key_;
    std::size_t index_ = 0;
    int users_ = 0;

    /// Counts the steps that published, if the transport has such a timeline.
    std::unique_ptr<Timeline> timeline_;
    PortableEvents events_;
    std::array<Step, ring_size> ring_;
    /// Taken before the bridge's mutex, which guards the members below.
    std::mutex enqueue_mutex_;
    std::uint64_t added_ = 0;
    std::uint64_t finished_ = 0;
    /// The last step that published, and the last such step that has finished.
    std::uint64_t last_frame_step_ = 0;
    std::uint64_t last_finished_frame_step_ = 0;
    std::uint64_t marks_queued_ = 0;
    Purpose purpose_ = Purpose::simulation;

    /// How long a step takes; taken to be long until one has been timed.
    std::optional<Clock::duration> step_time_;
    Clock::time_point last_finish_time_;
    Clock::time_point last_publish_time_;
    Seconds busy_time_ = {};
    Clock::time_point busy_since_;
    /// What the frames took that followed the last true `wants_frame`, and the one before.
    std::array<Seconds, 2> copy_times_ = {};
    bool was_copying_ = false;

    bool stopping_ = false;
    std::condition_variable work_;
    std::thread thread_;
};

} // namespace transom::interop
