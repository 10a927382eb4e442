// Graph capture, as far as it forbids other calls. Captured work is dropped.
#include "drivers/engine/state.hpp"

#include <algorithm>
#include <utility>

namespace rig::engine {
namespace {

CaptureMode& thread_mode(const Call& call) {
    return this_thread().capture_modes.at(call.hip() ? 1 : 0);
}

bool forbids(const Stream& stream, CaptureMode mode) {
    if (stream.capture == CaptureStatus::none || mode == CaptureMode::relaxed) {
        return false;
    }
    if (stream.capture_thread == std::this_thread::get_id()) {
        return stream.capture_mode != CaptureMode::relaxed;
    }
    return mode == CaptureMode::global && stream.capture_mode == CaptureMode::global;
}

[[noreturn]] void invalidate(Call& call, Stream& stream, std::string_view what) {
    stream.capture = CaptureStatus::invalidated;
    call.breach(what);
    fail(Status::capture_unsupported);
}

} // namespace

void refuse_if_capturing(Call& call, Stream& stream) {
    if (stream.capture != CaptureStatus::none) {
        invalidate(call, stream, "the stream is capturing a graph");
    }
}

void refuse_during_capture(Call& call) {
    for (const auto& [key, device] : state().devices) {
        for (const auto& stream : device.streams) {
            if (device.hip == call.hip() && forbids(*stream, thread_mode(call))) {
                invalidate(call, *stream,
                           "called during a graph capture without the relaxed capture mode");
            }
        }
    }
}

bool legacy_blocked_by_capture(const Stream& stream) {
    return &stream == stream.device->legacy_stream.get() &&
           std::ranges::any_of(stream.device->streams, [](const auto& other) {
               return other->blocking && other->capture != CaptureStatus::none;
           });
}

void begin_capture(Call& call, Handle stream, CaptureMode mode) {
    const auto found = use_stream(call, stream);
    if (found == found->device->legacy_stream) {
        fail(Status::capture_unsupported);
    }
    if (found->capture != CaptureStatus::none) {
        fail(Status::illegal_state);
    }
    found->capture = CaptureStatus::active;
    found->capture_mode = mode;
    found->capture_thread = std::this_thread::get_id();
}

void end_capture(Call& call, Handle stream) {
    const auto status = std::exchange(use_stream(call, stream)->capture, CaptureStatus::none);
    if (status != CaptureStatus::active) {
        fail(status == CaptureStatus::none ? Status::illegal_state : Status::capture_invalidated);
    }
}

CaptureStatus capture_status(Call& call, Handle stream) {
    const auto found = find_stream(call, stream);
    call.meet_fault(*found->device);
    if (legacy_blocked_by_capture(*found)) {
        fail(Status::capture_implicit);
    }
    return found->capture;
}

CaptureMode exchange_capture_mode(Call& call, CaptureMode mode) {
    return std::exchange(thread_mode(call), mode);
}

} // namespace rig::engine
