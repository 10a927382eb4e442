// What a producer waits for before a step, and whether a frame is wanted.
#pragma once

#include "interop/core.hpp"

namespace transom::interop {

/// One use of a stream's lane, which keeps that lane from serving another stream.
class LaneUse {
public:
    /// Without the bridge's mutex, as is destruction. Throws if the stream is not of the bridge's
    /// device (checked unless `trusted`) or is capturing.
    LaneUse(Core& core, Stream stream, bool trusted);
    LaneUse(const LaneUse&) = delete;
    LaneUse& operator=(const LaneUse&) = delete;
    ~LaneUse();

    [[nodiscard]] Lane& lane() const noexcept { return *lane_; }

private:
    Core& core_;
    Core::Visit visit_;
    Lane* lane_ = nullptr;
};

/// Without the mutex. The first throws for a stream that is capturing, or of another device
/// (checked unless `trusted`).
void check_stream(Core& core, Stream stream, bool trusted);
void refuse_capture(Core& core, compute::StreamHandle stream);
bool wants_frame(Core& core, Stream stream, bool trusted);

/// Waits until the lane may start a frame, and under `lockstep` until the last one is drawn.
void await_turn(Core& core, Core::Lock& lock, Lane& lane, const FrameOptions& options);

} // namespace transom::interop
