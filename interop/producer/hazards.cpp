#include "interop/producer/hazards.hpp"

#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/submission_log.hpp"

#include <algorithm>

namespace transom::interop {

Hazards::Hazards() {
    events_.reserve(16);
    submissions_.reserve(16);
}

void Hazards::add_read(const BridgeLock& lock, BridgeState& bridge, const StreamTracker& stream,
                       const Storage& storage) {
    add_step(lock, stream, bridge.streams().at(lock, storage.write_stream), storage.write_step);
}

void Hazards::add_write(BridgeLock& lock, BridgeState& bridge, const StreamTracker& stream,
                        const Storage& storage) {
    if (bridge.pacing() == Pacing::lockstep) {
        await_lockstep_reads(lock, bridge, stream, storage);
    } else if (storage.pins > 0) {
        bridge.shortage().await_reads(lock, storage);
    }
    const auto uses = storage.last_uses(lock);
    for (std::size_t index = 0; index < uses.size(); ++index) {
        add_step(lock, stream, bridge.streams().at(lock, index), uses[index]);
    }
}

void Hazards::add_step(const BridgeLock& lock, const StreamTracker& stream,
                       const StreamTracker& other, std::uint64_t step) {
    // A stream's own work is in order already.
    if (&other == &stream) {
        return;
    }
    if (compute::Event* event = other.pending_event(lock, step)) {
        events_.push_back(event);
    }
}

// If an event has been recorded again meanwhile, the stream only waits for a later step.
void Hazards::enqueue_waits(const StreamTracker& stream) {
    for (; !events_.empty(); events_.pop_back()) {
        events_.back()->enqueue_wait(stream.key().stream);
    }
}

void Hazards::await_lockstep_reads(BridgeLock& lock, BridgeState& bridge,
                                   const StreamTracker& stream, const Storage& storage) {
    // An open lease pins the slot. Once it has ended, its read is in its consumer's log.
    bridge.wait_interruptibly(lock, WaitAccount::consumer, [&] { return storage.pins == 0; });
    const std::size_t first = submissions_.size();
    for (const AttachedConsumer* consumer : bridge.consumers(lock)) {
        const SubmissionLog& log = consumer->submissions();
        if (const std::uint64_t number = log.last_read(lock, storage); number != 0) {
            submissions_.push_back({log.timeline(lock), number});
        }
    }
    for (std::size_t index = first; index < submissions_.size(); ++index) {
        ConsumerTimeline& timeline = *submissions_[index].timeline;
        const std::uint64_t number = submissions_[index].number;
        if (timeline.for_streams) {
            timeline.awaited = std::max(timeline.awaited, number);
            lock.unlock();
            timeline.for_streams->imported()->enqueue_wait(stream.key().stream, number);
            lock.lock();
        } else {
            const auto start = BridgeState::Clock::now();
            bridge.await_submission(lock, timeline, number);
            bridge.costs(lock).note_wait(WaitAccount::consumer, BridgeState::Clock::now() - start);
        }
    }
}

void Hazards::note_end(const BridgeLock& lock, const StreamTracker& stream, std::uint64_t step) {
    for (const Submission& submission : submissions_) {
        submission.timeline->note_use(lock, stream.index(), step);
    }
}

void Hazards::clear() noexcept {
    submissions_.clear();
    events_.clear();
}

} // namespace transom::interop
