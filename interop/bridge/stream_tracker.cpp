#include "interop/bridge/stream_tracker.hpp"

#include "base/thread.hpp"
#include "interop/bridge/bridge_state.hpp"

#include <algorithm>
#include <utility>

namespace transom::interop {
namespace {

/// Half a refresh at 60 Hz.
constexpr std::chrono::milliseconds longest_run_ahead{8};

} // namespace

StreamTracker::StreamTracker(BridgeState& bridge, Key key)
    : bridge_(bridge), is_host_(bridge.device().info().is_cpu), key_(key),
      events_(bridge.device()) {
    if (is_host_) {
        return;
    }
    timeline_ = bridge.transport().make_stream_timeline();
    for (Step& step : ring_) {
        step.event = events_.make_event();
    }
    thread_ = base::start_thread("transom-stream", [this] { run(); });
}

StreamTracker::~StreamTracker() {
    if (thread_.joinable()) {
        {
            const BridgeLock lock(bridge_);
            stopping_ = true;
        }
        work_.notify_one();
        thread_.join();
    }
}

std::unique_lock<std::mutex> StreamTracker::enqueue_step(bool publishes) {
    if (is_host_) {
        return {};
    }
    std::unique_lock order(enqueue_mutex_);
    BridgeLock lock(bridge_);
    bridge_.wait_regardless(lock, [&] { return added_ - finished_ < ring_size; });
    const std::uint64_t step = added_ + 1;
    lock.unlock();
    if (publishes && timeline_) {
        bridge_.transport().on_publish(*timeline_, key_.stream, step);
    }
    ring_[step % ring_size].event->record(key_.stream);
    return order;
}

std::uint64_t StreamTracker::add_step(const BridgeLock& lock, std::uint64_t frame) {
    const Clock::time_point now = Clock::now();
    const Purpose purpose = frame != 0 ? purpose_ : Purpose::simulation;
    last_publish_time_ = frame != 0 ? now : last_publish_time_;
    busy_since_ = is_idle(lock) ? now : busy_since_;
    ++added_;
    if (is_host_) {
        finish_step(lock, now, purpose);
        return added_;
    }
    Step& step = ring_[added_ % ring_size];
    step.frame = frame;
    step.added = now;
    step.purpose = purpose;
    step.is_mark = false;
    if (frame != 0) {
        last_frame_step_ = added_;
    }
    work_.notify_one();
    return added_;
}

void StreamTracker::add_mark(const BridgeLock& lock) {
    const std::uint64_t step = add_step(lock, 0);
    if (!is_host_) {
        ring_[step % ring_size].is_mark = true;
        ++marks_queued_;
    }
}

// The step before a wanted frame ends where `wants_frame` answered, so the time between the two
// ends is what the simulation lost.
void StreamTracker::finish_step(const BridgeLock& lock, Clock::time_point now,
                                Purpose purpose) noexcept {
    const Seconds took = now - std::exchange(last_finish_time_, now);
    const bool is_copy = purpose != Purpose::simulation;
    if (is_copy) {
        copy_times_ = was_copying_ ? std::array{copy_times_[0] + took, copy_times_[1]}
                                   : std::array{took, copy_times_[0]};
        bridge_.costs(lock).note_copy(took, purpose);
    }
    was_copying_ = is_copy;
    busy_time_ += now - std::exchange(busy_since_, now);
    ++finished_;
}

Seconds StreamTracker::busy_time(const BridgeLock& lock, Clock::time_point now) const noexcept {
    return busy_time_ + (is_idle(lock) ? Seconds{} : now - busy_since_);
}

bool StreamTracker::is_far_ahead(const BridgeLock&) const noexcept {
    const auto queued = static_cast<Clock::rep>(added_ - finished_ - marks_queued_);
    return added_ - finished_ + 1 >= ring_size ||
           (queued >= 2 && (!step_time_ || queued * *step_time_ >= longest_run_ahead));
}

bool StreamTracker::is_nearly_done(const BridgeLock& lock) const noexcept {
    return is_idle(lock) || (step_time_ && *step_time_ < std::chrono::milliseconds(100));
}

std::optional<std::uint64_t>
StreamTracker::first_unfinished_frame(const BridgeLock&) const noexcept {
    for (std::uint64_t step = finished_ + 1; step <= last_frame_step_; ++step) {
        if (const std::uint64_t frame = ring_[step % ring_size].frame; frame != 0) {
            return frame;
        }
    }
    return std::nullopt;
}

std::optional<VkSemaphoreSubmitInfo> StreamTracker::wait_info(const BridgeLock&,
                                                              bool unfinished) const noexcept {
    const std::uint64_t value = unfinished ? last_frame_step_ : last_finished_frame_step_;
    if (!timeline_ || value == 0) {
        return std::nullopt;
    }
    return VkSemaphoreSubmitInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                 .semaphore = timeline_->handle(),
                                 .value = value,
                                 .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

void StreamTracker::run() {
    bridge_.device().adopt_thread();
    BridgeLock lock(bridge_);
    while (true) {
        work_.wait(lock, [&] { return stopping_ || !is_idle(lock); });
        if (is_idle(lock)) {
            return;
        }
        const std::uint64_t number = finished_ + 1;
        const Step& step = ring_[number % ring_size];
        lock.unlock();
        await(number, step.frame != 0);
        const Clock::time_point now = Clock::now();
        lock.lock();

        // The estimate rises at once and falls slowly, as running too far ahead costs more than
        // not running far enough.
        const Clock::duration took = now - std::max(last_finish_time_, step.added);
        step_time_ = std::max(took, (step_time_.value_or(took) * 7 + took) / 8);
        marks_queued_ -= step.is_mark ? 1 : 0;
        finish_step(lock, now, step.purpose);
        if (step.frame != 0) {
            last_finished_frame_step_ = number;
        }
        bridge_.update_finished(lock);
    }
}

void StreamTracker::await(std::uint64_t step, bool published) noexcept {
    try {
        ring_[step % ring_size].event->synchronize();
        if (published && timeline_) {
            bridge_.transport().on_finish(*timeline_, step);
        }
    } catch (const Error& error) {
        bridge_.fail(error);
        if (timeline_) {
            abandon_signals();
        }
    }
}

/// The fatal error has been set, so no later step publishes, and `last_frame_step_` is final.
void StreamTracker::abandon_signals() noexcept {
    BridgeLock lock(bridge_);
    const std::uint64_t last = last_frame_step_;
    lock.unlock();
    try {
        bridge_.transport().on_stream_failure(*timeline_, last);
    } catch (const Error& error) {
        bridge_.fail(error);
    }
}

} // namespace transom::interop
