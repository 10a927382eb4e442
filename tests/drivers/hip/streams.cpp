#include "drivers/hip/entry.hpp"

using namespace rig::engine;
using namespace rig::hip;

int hipGetStreamDeviceId(hipStream_t stream) {
    int device = -1;
    const hipError_t result =
        entry(__func__, Role::query, [&](Call& call) { device = stream_device(call, stream); });
    return result == hipSuccess ? device : -1;
}

#if RIG_HIP_MAJOR >= 6
hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* device) {
    return entry(__func__, Role::query, [&](Call& call) { *device = stream_device(call, stream); });
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data) {
    return entry(__func__, Role::work, [&](Call& call) {
        const auto invoke = [=](int) { function(data); };
        launch_host_function(call, stream, invoke, false);
    });
}
#endif

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data,
                                unsigned flags) {
    return entry(__func__, Role::work, [&](Call& call) {
        require(call, flags == 0, "flags must be 0");
        const auto invoke = [=](int error) {
            callback(stream, static_cast<hipError_t>(error), data);
        };
        launch_host_function(call, stream, invoke, true);
    });
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
    return entry(__func__, Role::create, [&](Call& call) {
        require(call, flags <= hipStreamNonBlocking, "unknown flags");
        *stream = static_cast<hipStream_t>(create_stream(call, flags == hipStreamNonBlocking));
    });
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_stream(call, stream); });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    return entry(__func__, Role::work, [&](Call& call) { synchronize_stream(call, stream); });
}

hipError_t hipStreamQuery(hipStream_t stream) {
    return entry(__func__, Role::work, [&](Call& call) { query_stream(call, stream); });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
    return entry(__func__, Role::work, [&](Call& call) {
        *status = static_cast<hipStreamCaptureStatus>(capture_status(call, stream));
    });
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    return entry(__func__, Role::work,
                 [&](Call& call) { begin_capture(call, stream, static_cast<CaptureMode>(mode)); });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
    return entry(__func__, Role::work, [&](Call& call) {
        *graph = nullptr;
        end_capture(call, stream);
    });
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
    return entry(__func__, Role::query, [&](Call& call) {
        *mode = static_cast<hipStreamCaptureMode>(
            exchange_capture_mode(call, static_cast<CaptureMode>(*mode)));
    });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    return entry(__func__, Role::work, [&](Call& call) {
        require(call, flags == 0, "flags must be 0");
        wait_for_event(call, stream, event);
    });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
    return entry(__func__, Role::create, [&](Call& call) {
        constexpr unsigned scopes = hipEventReleaseToDevice | hipEventReleaseToSystem;
        constexpr unsigned known = scopes | hipEventBlockingSync | hipEventDisableTiming;
        require(call, (flags & ~known) == 0 && (flags & scopes) != scopes, "invalid flags");
        const bool visible_to_host = (flags & hipEventReleaseToSystem) != 0;
        *event = static_cast<hipEvent_t>(create_event(call, visible_to_host));
    });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    return entry(__func__, Role::work, [&](Call& call) { record_event(call, event, stream); });
}

hipError_t hipEventQuery(hipEvent_t event) {
    return entry(__func__, Role::work, [&](Call& call) { query_event(call, event); });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    return entry(__func__, Role::work, [&](Call& call) { synchronize_event(call, event); });
}

hipError_t hipEventDestroy(hipEvent_t event) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_event(call, event); });
}
