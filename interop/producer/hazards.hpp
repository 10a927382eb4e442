#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/consumer_timeline.hpp"
#include "interop/bridge/storage.hpp"
#include "interop/bridge/stream_tracker.hpp"

#include <memory>
#include <vector>

namespace transom::interop {

/// Keeps a frame's stream from racing for a slot with other streams and with consumers.
///
/// - A read comes after another stream's write, and a write after other streams' reads and writes.
///   The stream waits for the event that ends the other's step. `add_read` and `add_write` find
///   those events, and `enqueue_waits` enqueues the waits once the mutex has been unlocked.
/// - A write comes after consumers' reads. Under `latest` a slot has no such reads, unless it was
///   seized. Under `lockstep` the stream waits for them if it can, and otherwise the host does.
class Hazards {
public:
    /// It starts with room for the usual waits. Whether a frame has to wait is a matter of timing,
    /// which must not decide when it allocates.
    Hazards();

    void add_read(const BridgeLock& lock, BridgeState& bridge, const StreamTracker& stream,
                  const Storage& storage);
    /// The frame must have claimed the slot, so that no new lease takes it.
    void add_write(BridgeLock& lock, BridgeState& bridge, const StreamTracker& stream,
                   const Storage& storage);
    void enqueue_waits(const StreamTracker& stream);

    /// Keeps the consumers' timelines for which the stream waits until it has finished that step.
    void note_end(const BridgeLock& lock, const StreamTracker& stream, std::uint64_t step);
    void clear() noexcept;

private:
    /// A consumer's submission for which the frame waits.
    struct Submission {
        std::shared_ptr<ConsumerTimeline> timeline;
        std::uint64_t number;
    };

    void add_step(const BridgeLock& lock, const StreamTracker& stream, const StreamTracker& other,
                  std::uint64_t step);
    void await_lockstep_reads(BridgeLock& lock, BridgeState& bridge, const StreamTracker& stream,
                              const Storage& storage);

    std::vector<compute::Event*> events_;
    std::vector<Submission> submissions_;
};

} // namespace transom::interop
