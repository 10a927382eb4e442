#include "interop/lane.hpp"

#include "interop/core.hpp"
#include "interop/thread.hpp"

#include <algorithm>

namespace transom::interop {
namespace {

/// Half a refresh at 60 Hz.
constexpr std::chrono::milliseconds longest_lead{8};

} // namespace

Lane::Lane(Core& core, Key key)
    : key(key), core_(core), immediate_(core.device->info().is_cpu), relay_(*core.device) {
    if (immediate_) {
        return;
    }
    if (core.transport != Transport::staged) {
        timeline_.emplace(*core.gpu,
                          core.transport == Transport::shared ? core.device.get() : nullptr);
    }
    for (Step& step : ring_) {
        step.event = relay_.make_event();
    }
    watcher_ = start_thread("transom-stream", [this] { watch(); });
}

Lane::~Lane() {
    if (watcher_.joinable()) {
        {
            const std::scoped_lock lock(core_.mutex);
            stopping_ = true;
        }
        work_.notify_one();
        watcher_.join();
    }
}

std::unique_lock<std::mutex> Lane::enqueue_step(bool publishes) {
    if (immediate_) {
        return {};
    }
    std::unique_lock order(order_);
    std::unique_lock lock(core_.mutex);
    core_.changed.wait(lock, [&] { return added_ - finished_ < room; });
    const std::uint64_t step = added_ + 1;
    lock.unlock();
    if (publishes && core_.transport == Transport::shared) {
        timeline_->imported()->enqueue_signal(key.stream, step);
    }
    event(step).record(key.stream);
    return order;
}

std::uint64_t Lane::add_step(std::uint64_t frame) {
    const Clock::time_point now = Clock::now();
    const Purpose served = frame != 0 ? purpose : Purpose::simulation;
    last_published = frame != 0 ? now : last_published;
    busy_since_ = is_idle() ? now : busy_since_;
    ++added_;
    if (immediate_) {
        note_finish(now, served);
        return added_;
    }
    Step& step = ring_[added_ % room];
    step.frame = frame;
    step.added = now;
    step.purpose = served;
    step.is_mark = false;
    if (frame != 0) {
        promised_ = added_;
    }
    work_.notify_one();
    return added_;
}

void Lane::add_mark() {
    const std::uint64_t step = add_step(0);
    if (!immediate_) {
        ring_[step % room].is_mark = true;
        ++marks_queued_;
    }
}

// The step before a wanted frame ends where `wants_frame` answered, so the time between the two
// ends is what the simulation lost.
void Lane::note_finish(Clock::time_point now, Purpose served) noexcept {
    const Seconds took = now - std::exchange(last_finish_, now);
    const bool is_copy = served != Purpose::simulation;
    if (is_copy) {
        copies_ =
            was_copying_ ? std::array{copies_[0] + took, copies_[1]} : std::array{took, copies_[0]};
        core_.note_copy(took, served);
    }
    was_copying_ = is_copy;
    busy_time_ += now - std::exchange(busy_since_, now);
    ++finished_;
}

Seconds Lane::busy_time(Clock::time_point now) const noexcept {
    return busy_time_ + (is_idle() ? Seconds{} : now - busy_since_);
}

bool Lane::is_far_ahead() const noexcept {
    const auto queued = static_cast<Clock::rep>(added_ - finished_ - marks_queued_);
    return added_ - finished_ + 1 >= room ||
           (queued >= 2 && (!step_time_ || queued * *step_time_ >= longest_lead));
}

bool Lane::is_nearly_done() const noexcept {
    return is_idle() || (step_time_ && *step_time_ < std::chrono::milliseconds(100));
}

std::optional<std::uint64_t> Lane::first_unfinished_frame() const noexcept {
    for (std::uint64_t step = finished_ + 1; step <= promised_; ++step) {
        if (const std::uint64_t frame = ring_[step % room].frame; frame != 0) {
            return frame;
        }
    }
    return std::nullopt;
}

std::optional<VkSemaphoreSubmitInfo> Lane::wait_info(bool all) const noexcept {
    const std::uint64_t value = all ? promised_ : signalled_;
    if (!timeline_ || value == 0) {
        return std::nullopt;
    }
    return VkSemaphoreSubmitInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                 .semaphore = timeline_->handle(),
                                 .value = value,
                                 .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

void Lane::watch() {
    core_.device->adopt_thread();
    std::unique_lock lock(core_.mutex);
    while (true) {
        work_.wait(lock, [&] { return stopping_ || !is_idle(); });
        if (is_idle()) {
            return;
        }
        const std::uint64_t number = finished_ + 1;
        const Step& step = ring_[number % room];
        lock.unlock();
        await(number, step.frame != 0);
        const Clock::time_point now = Clock::now();
        lock.lock();

        // It rises at once and falls slowly, as too long a lead costs more than too short a one.
        const Clock::duration took = now - std::max(last_finish_, step.added);
        step_time_ = std::max(took, (step_time_.value_or(took) * 7 + took) / 8);
        marks_queued_ -= step.is_mark ? 1 : 0;
        note_finish(now, step.purpose);
        if (step.frame != 0) {
            signalled_ = number;
        }
        core_.note_progress();
    }
}

void Lane::await(std::uint64_t step, bool published) noexcept {
    try {
        event(step).synchronize();
        if (published && core_.transport == Transport::relayed) {
            timeline_->signal(step);
        }
    } catch (const Error& error) {
        core_.fail(error);
        if (core_.transport == Transport::shared) {
            keep_promises();
        }
    }
}

/// A stream that has failed never signals, and Vulkan may be waiting. The lasting error has been
/// set, so no display shows what it then draws, and nothing more is promised.
void Lane::keep_promises() noexcept {
    std::unique_lock lock(core_.mutex);
    const std::uint64_t promised = promised_;
    lock.unlock();
    try {
        if (timeline_->value() < promised) {
            timeline_->signal(promised);
        }
    } catch (const Error& error) {
        core_.fail(error);
    }
}

} // namespace transom::interop
