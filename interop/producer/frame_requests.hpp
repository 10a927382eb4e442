#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/stream_tracker.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace transom::interop {

/// Whether anyone has use for a frame from a stream, which is what `wants_frame` answers under
/// `latest`. Each stream owes one frame after each draw, or a fast stream would starve the others,
/// and one after each request. Both are counted, and a stream remembers the counts that it has
/// answered.
class FrameRequests {
public:
    explicit FrameRequests(BridgeState& bridge) noexcept : bridge_(bridge) {}

    /// Call it before the other functions see that tracker.
    void add_stream(const BridgeLock& lock, const StreamTracker& stream);
    /// A viewer has opened, or is being captured.
    void request(const BridgeLock&) noexcept { ++requests_; }

    /// What a frame from that stream would be for. Empty if nobody has use for one.
    [[nodiscard]] std::optional<Purpose> purpose_of_frame(const BridgeLock& lock,
                                                          const StreamTracker& stream) const;
    /// `wants_frame` is about to be true, so the stream's next frame answers the draws so far.
    void note_wanted(const BridgeLock& lock, const StreamTracker& stream) noexcept;
    void note_published(const BridgeLock& lock, const StreamTracker& stream) noexcept;

private:
    struct Answered {
        std::uint64_t draws = 0;
        /// What `draws` becomes once the stream has published.
        std::optional<std::uint64_t> next_draws;
        std::uint64_t requests = 0;
    };

    BridgeState& bridge_;
    std::uint64_t requests_ = 0;
    /// By the trackers' indices.
    std::vector<Answered> answered_;
};

} // namespace transom::interop
