// One consumer of a bridge's frames: a Viewer, or an embedder's renderer.
//
// A consumer goes round a loop: `wait` for something new, `acquire` a lease, submit commands that
// read it, and `end_lease`. Its parts do the bookkeeping:
//
//     FrameCursor      which frame it is on, and whether there is a newer one
//     LeaseResources   the slots, semaphores and barriers of the open lease
//     SubmissionLog    what Vulkan may still be reading
//     DeviceCopies     its own copies of what it cannot read in place
//
// This class takes the bridge's mutex for them, waits, and calls the driver in between. Nothing
// announces that Vulkan has finished a submission, so `acquire`, `poll` and `wait` each read the
// consumer's timeline, and that is when slots go back to the producers.
#pragma once

#include "interop/bridge/attached_consumer.hpp"
#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/frame_cursor.hpp"
#include "interop/bridge/submission_log.hpp"
#include "interop/consumer/device_copies.hpp"
#include "interop/consumer/lease_resources.hpp"

#include <chrono>
#include <condition_variable>
#include <memory>

namespace transom::interop {

/// api/subscription.hpp and <transom/vulkan.hpp> describe the behaviour of its functions.
class Consumer final : private AttachedConsumer {
public:
    using Clock = std::chrono::steady_clock;

    /// An embedder's consumer watches every array, and turns active when it first asks for a frame.
    Consumer(std::shared_ptr<BridgeState> bridge, std::uint32_t frames_in_flight,
             bool rereads = false);
    Consumer(const Consumer&) = delete;
    Consumer& operator=(const Consumer&) = delete;
    ~Consumer();

    [[nodiscard]] const std::shared_ptr<BridgeState>& bridge() const noexcept { return bridge_; }
    [[nodiscard]] const FrameCursor& cursor() const noexcept override { return cursor_; }

    void watch(const ArrayState& array);
    void unwatch(const ArrayState& array) noexcept;
    void set_active(bool active) noexcept;
    std::uint64_t pin_last();
    void ask_for_frame();
    void keep_recent(double budget) noexcept;
    void count_recordings(int more) noexcept;

    bool poll();
    bool wait(Clock::time_point deadline);
    void sleep(Clock::time_point deadline);
    void wake() noexcept;

    /// Opens the lease, and returns its frame.
    std::uint64_t acquire(bool then_holds = false);
    [[nodiscard]] LeaseResources& lease() noexcept { return lease_; }
    [[nodiscard]] vulkan::Leased get(const ArrayState& array) const;
    void end_lease(bool submitted) noexcept;

private:
    [[nodiscard]] const SubmissionLog& submissions() const noexcept override {
        return submissions_;
    }
    [[nodiscard]] CaptureNeeds capture_needs(const BridgeLock&) const noexcept override {
        return capture_needs_;
    }
    [[nodiscard]] bool leases(const BridgeLock& lock, std::uint64_t array) const noexcept override {
        return cursor_.has_lease(lock) && lease_.reads(array);
    }
    void notify(const BridgeLock& lock) noexcept override;
    void finish_reads(const BridgeLock& lock, std::uint64_t submission) override;
    void forget(const BridgeLock& lock, std::uint64_t array) noexcept override {
        copies_.forget(lock, array);
    }
    void deactivate(const BridgeLock& lock) noexcept override { cursor_.set_active(lock, false); }
    SubmissionLog release(const BridgeLock& lock) noexcept override;

    void begin_request(const BridgeLock& lock);
    void read_timeline(BridgeLock& lock, std::chrono::nanoseconds timeout = {});

    /// It comes first, since the members below hand their resources to the bridge.
    const std::shared_ptr<BridgeState> bridge_;
    FrameCursor cursor_;
    SubmissionLog submissions_{nullptr};
    DeviceCopies copies_;
    LeaseResources lease_;

    // Guarded by the bridge's mutex.
    CaptureNeeds capture_needs_;
    /// Threads in `wait`, as opposed to `sleep`.
    int waiters_ = 0;
    bool is_woken_ = false;
    std::condition_variable changed_;
};

} // namespace transom::interop
