#pragma once

#include "interop/bridge/bridge_lock.hpp"

#include <cstdint>

namespace transom::interop {

class FrameCursor;
class SubmissionLog;

/// What a viewer needs of `wants_frame` to keep its captures recent.
struct CaptureNeeds {
    /// The share of the device that such frames may take. Zero if it cannot be captured.
    double budget = 0;
    int recordings = 0;
};

/// What the bridge and its producers see of a consumer. consumer/consumer.hpp implements it.
class AttachedConsumer {
public:
    /// Which frame it is on, and which it wants.
    [[nodiscard]] virtual const FrameCursor& cursor() const noexcept = 0;
    /// What Vulkan may still be reading for it.
    [[nodiscard]] virtual const SubmissionLog& submissions() const noexcept = 0;
    [[nodiscard]] virtual CaptureNeeds capture_needs(const BridgeLock& lock) const noexcept = 0;
    /// Whether its open lease reads that array. Only the lease's own thread may ask.
    [[nodiscard]] virtual bool leases(const BridgeLock& lock,
                                      std::uint64_t array) const noexcept = 0;

    /// Wakes it, if it is waiting and has something to do.
    virtual void notify(const BridgeLock& lock) noexcept = 0;
    /// Tells it that its submissions up to that one have finished.
    virtual void finish_reads(const BridgeLock& lock, std::uint64_t submission) = 0;
    /// Tells it that an array is being destroyed.
    virtual void forget(const BridgeLock& lock, std::uint64_t array) noexcept = 0;
    virtual void deactivate(const BridgeLock& lock) noexcept = 0;
    /// Makes it give up all that it has on the device. `drain` the result before dropping it.
    virtual SubmissionLog release(const BridgeLock& lock) noexcept = 0;

protected:
    ~AttachedConsumer() = default;
};

} // namespace transom::interop
