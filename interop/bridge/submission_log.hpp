#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/consumer_timeline.hpp"

#include <cstdint>
#include <memory>
#include <vector>

namespace transom::interop {

/// One consumer's submissions to Vulkan, numbered from 1: how many there have been, how many are
/// known to have finished, and what the others read. It keeps those resources alive.
class SubmissionLog {
public:
    /// `timeline` is null if viewing is off.
    explicit SubmissionLog(std::shared_ptr<ConsumerTimeline> timeline) noexcept
        : timeline_(std::move(timeline)) {}

    /// Null after `take`.
    [[nodiscard]] const std::shared_ptr<ConsumerTimeline>&
    timeline(const BridgeLock&) const noexcept {
        return timeline_;
    }
    [[nodiscard]] std::uint64_t submitted(const BridgeLock&) const noexcept { return submitted_; }
    [[nodiscard]] std::uint64_t finished(const BridgeLock&) const noexcept { return finished_; }
    [[nodiscard]] bool is_idle(const BridgeLock&) const noexcept { return finished_ == submitted_; }
    /// The last submission that reads it and is not known to have finished, or zero.
    [[nodiscard]] std::uint64_t last_read(const BridgeLock& lock,
                                          const Resource& resource) const noexcept;

    /// Makes room for that many calls of `add_read`, which then cannot fail.
    void reserve_reads(const BridgeLock& lock, std::size_t reads);
    /// Returns the new submission's number.
    std::uint64_t add_submission(const BridgeLock&) noexcept { return ++submitted_; }
    /// The last submission reads this.
    void add_read(const BridgeLock&, std::shared_ptr<Resource> resource) {
        reads_.push_back({std::move(resource), submitted_});
    }
    /// The submissions up to that one have finished.
    void finish(const BridgeLock& lock, std::uint64_t submission) noexcept;

    /// Waits for all submissions so far. If the device is lost, it also frees the streams that wait
    /// for them. It does not count them as finished.
    void drain(BridgeLock& lock, BridgeState& bridge) const noexcept;
    /// Moves the timeline and the resources into a log of their own.
    SubmissionLog take(const BridgeLock& lock) noexcept;

private:
    struct Read {
        std::shared_ptr<Resource> resource;
        std::uint64_t submission;
    };

    std::shared_ptr<ConsumerTimeline> timeline_;
    std::uint64_t submitted_ = 0;
    std::uint64_t finished_ = 0;
    std::vector<Read> reads_;
};

} // namespace transom::interop
