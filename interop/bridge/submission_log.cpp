#include "interop/bridge/submission_log.hpp"

#include "interop/bridge/bridge_state.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace transom::interop {
namespace {

/// False if the wait fails, which fails the bridge.
bool await_on_host(BridgeState& bridge, const ConsumerTimeline& timeline,
                   std::uint64_t submission) noexcept {
    constexpr std::chrono::seconds timeout{1};
    try {
        while (!timeline.for_host.wait(submission, timeout) ||
               (timeline.for_streams && !timeline.for_streams->wait(submission, timeout))) {
        }
        return true;
    } catch (const Error& error) {
        bridge.fail(error);
        return false;
    }
}

/// Signals from the host what streams are waiting for, if a lost device has left them waiting.
void free_streams(BridgeLock& lock, BridgeState& bridge, ConsumerTimeline& timeline) noexcept {
    // Most drivers release a lost device's waiters themselves, and a second signal would be wrong.
    const auto are_free = [&] {
        return bridge.open_frames(lock).empty() && bridge.streams().have_finished(lock, timeline);
    };
    if (timeline.awaited == 0 ||
        bridge.wait_regardless(lock, are_free,
                               BridgeState::Clock::now() + std::chrono::seconds(1))) {
        return;
    }
    const std::uint64_t awaited = std::exchange(timeline.awaited, 0);
    lock.unlock();
    try {
        if (awaited != 0) {
            timeline.for_streams->signal(awaited);
        }
    } catch (const Error& error) {
        bridge.fail(error);
    }
    lock.lock();
}

} // namespace

std::uint64_t SubmissionLog::last_read(const BridgeLock&, const Resource& resource) const noexcept {
    const auto found = std::find_if(reads_.rbegin(), reads_.rend(), [&](const Read& read) {
        return read.resource.get() == &resource;
    });
    return found == reads_.rend() ? 0 : found->submission;
}

void SubmissionLog::reserve_reads(const BridgeLock&, std::size_t reads) {
    reads_.reserve(std::bit_ceil(reads_.size() + reads));
}

void SubmissionLog::finish(const BridgeLock&, std::uint64_t submission) noexcept {
    finished_ = std::clamp(submission, finished_, submitted_);
    std::erase_if(reads_, [&](const Read& read) { return read.submission <= finished_; });
}

void SubmissionLog::drain(BridgeLock& lock, BridgeState& bridge) const noexcept {
    // These are copies, since closing can `take` the log while the mutex is unlocked.
    const std::shared_ptr<ConsumerTimeline> timeline = timeline_;
    const std::uint64_t submitted = submitted_;
    if (!timeline || submitted == 0) {
        return;
    }
    lock.unlock();
    const bool have_finished = await_on_host(bridge, *timeline, submitted);
    lock.lock();
    if (!have_finished) {
        free_streams(lock, bridge, *timeline);
    }
}

SubmissionLog SubmissionLog::take(const BridgeLock&) noexcept {
    SubmissionLog taken(std::move(timeline_));
    taken.submitted_ = submitted_;
    taken.reads_ = std::exchange(reads_, {});
    return taken;
}

} // namespace transom::interop
