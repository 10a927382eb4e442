#include "drivers/cuda/entry.hpp"

using namespace rig::cuda;
using namespace rig::engine;

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
    return entry(__func__, Role::query, [&](Call& call) {
        *context = static_cast<CUcontext>(stream_context(call, stream));
    });
}

#if CUDA_VERSION >= 12040
CUresult cuStreamGetGreenCtx(CUstream stream, CUgreenCtx* green) {
    return entry(__func__, Role::query, [&](Call& call) {
        *green = static_cast<CUgreenCtx>(stream_green_context(call, stream));
    });
}
#endif

CUresult cuStreamGetId(CUstream stream, unsigned long long* id) {
    return entry(__func__, Role::query, [&](Call& call) { *id = stream_id(call, stream); });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    return entry(__func__, Role::create, [&](Call& call) {
        require(call, flags <= CU_STREAM_NON_BLOCKING, "unknown flags");
        *stream = static_cast<CUstream>(create_stream(call, flags == CU_STREAM_NON_BLOCKING));
    });
}

CUresult cuStreamDestroy(CUstream stream) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_stream(call, stream); });
}

CUresult cuStreamSynchronize(CUstream stream) {
    return entry(__func__, Role::work, [&](Call& call) { synchronize_stream(call, stream); });
}

CUresult cuStreamQuery(CUstream stream) {
    return entry(__func__, Role::work, [&](Call& call) { query_stream(call, stream); });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
    return entry(__func__, Role::work, [&](Call& call) {
        *status = static_cast<CUstreamCaptureStatus>(capture_status(call, stream));
    });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    return entry(__func__, Role::work,
                 [&](Call& call) { begin_capture(call, stream, static_cast<CaptureMode>(mode)); });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
    return entry(__func__, Role::work, [&](Call& call) {
        *graph = nullptr;
        end_capture(call, stream);
    });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
    return entry(__func__, Role::query, [&](Call& call) {
        *mode = static_cast<CUstreamCaptureMode>(
            exchange_capture_mode(call, static_cast<CaptureMode>(*mode)));
    });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return entry(__func__, Role::work, [&](Call& call) {
        require(call, flags == 0, "flags must be 0");
        wait_for_event(call, stream, event);
    });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
    return entry(__func__, Role::work, [&](Call& call) {
        const auto invoke = [=](int) { function(data); };
        launch_host_function(call, stream, invoke, false);
    });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
    return entry(__func__, Role::create, [&](Call& call) {
        require(call, flags <= (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING), "unknown flags");
        *event = static_cast<CUevent>(create_event(call, true));
    });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return entry(__func__, Role::work, [&](Call& call) { record_event(call, event, stream); });
}

CUresult cuEventQuery(CUevent event) {
    return entry(__func__, Role::work, [&](Call& call) { query_event(call, event); });
}

CUresult cuEventSynchronize(CUevent event) {
    return entry(__func__, Role::work, [&](Call& call) { synchronize_event(call, event); });
}

CUresult cuEventDestroy(CUevent event) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_event(call, event); });
}
