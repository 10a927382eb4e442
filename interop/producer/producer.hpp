// The producers' side of a bridge: when a step may begin, and whether its frame is wanted.
//
// A step begins with `wants_frame`, or else with a frame that does not continue a step. There the
// calling thread waits, in this order:
//
//  1. while its stream is far ahead, so that the picture stays recent;
//  2. while a viewer has paused the simulation;
//  3. under `lockstep`, before each frame, until every consumer has drawn the last one.
//
// One Producer serves all the threads and streams of a bridge. It keeps the transactions that have
// ended for the next frames, so that a frame allocates nothing.
#pragma once

#include "interop/bridge/bridge_state.hpp"
#include "interop/producer/frame_requests.hpp"
#include "interop/producer/pause_gate.hpp"
#include "interop/producer/step_hook.hpp"

#include <atomic>
#include <memory>
#include <vector>

namespace transom::interop {

class Transaction;

/// Thread-safe.
class Producer : public std::enable_shared_from_this<Producer> {
public:
    explicit Producer(std::shared_ptr<BridgeState> bridge);
    Producer(const Producer&) = delete;
    Producer& operator=(const Producer&) = delete;
    ~Producer();

    [[nodiscard]] const std::shared_ptr<BridgeState>& bridge() const noexcept { return bridge_; }

    /// As `Bridge` has them. `is_own` is as for `check_stream`.
    bool wants_frame(Stream stream, bool is_own);
    /// The transaction owns itself until it ends, and then calls `recycle`.
    Transaction& begin_frame(Stream stream, bool is_own, const FrameOptions& options);
    void recycle(Transaction& ended) noexcept;

    // ---- For viewers ----

    void set_pausing(PauseGate::Holder& holder, bool is_pausing) noexcept;
    void allow_step(const PauseGate::Holder& holder) noexcept;
    [[nodiscard]] bool is_pausing(const PauseGate::Holder& holder) const noexcept;
    bool try_to_pass() noexcept;
    bool set_step_hook(std::shared_ptr<const StepHook> hook) noexcept;
    /// See `Subscription::request_frames`.
    void request_frames() noexcept;
    [[nodiscard]] Activity activity() const noexcept;

private:
    /// Where a stream's steps begin.
    struct StepStart {
        /// The tracker's last step when `wants_frame` was last called.
        std::uint64_t last_step = 0;
        /// Whether it has been called since the last frame began, and so has begun the next step.
        bool was_asked = false;
    };

    /// Null if there is none, or if the call begins no step. `options` are null for `wants_frame`.
    [[nodiscard]] std::shared_ptr<const StepHook> hook_for(const FrameOptions* options);
    [[nodiscard]] StreamTracker::Key identify(Stream stream, bool is_own) const;
    void add_stream(const BridgeLock& lock, const StreamTracker& stream);
    void pass_step_unseen(Stream stream, bool is_own);
    [[nodiscard]] std::unique_lock<std::mutex> enqueue_step(BridgeLock& lock,
                                                            StreamTracker& stream) const;
    Transaction& open_transaction(Stream stream, bool is_own, const FrameOptions& options);
    void await_frame_start(BridgeLock& lock, StreamTracker& stream, const FrameOptions& options);
    void await_stream(BridgeLock& lock, const StreamTracker& stream) const;
    void await_pause_gate(BridgeLock& lock) const;
    void await_lockstep(BridgeLock& lock) const;

    const std::shared_ptr<BridgeState> bridge_;
    std::atomic<bool> has_hook_ = false;
    // Guarded by the bridge's mutex.
    std::shared_ptr<const StepHook> hook_;
    /// Whether it has been called for `wants_frame` since the last frame began, on any stream.
    bool was_hook_asked_ = false;
    PauseGate pause_gate_;
    FrameRequests requests_;
    /// By the trackers' indices.
    std::vector<StepStart> step_starts_;
    std::vector<std::unique_ptr<Transaction>> spare_transactions_;
};

} // namespace transom::interop
