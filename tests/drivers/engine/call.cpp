// What every entry point has in common: counting, injected faults, handles and errors.
#include "drivers/engine/state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rig::engine {
namespace {

int inject(const char* entry_point, Role role) {
    const auto enter = [&](core::Makes makes, Status usual) {
        return core::enter(entry_point, makes, static_cast<int>(usual));
    };
    switch (role) {
    case Role::initialize:
        return enter(core::Makes::nothing, Status::no_device);
    case Role::create:
        return enter(core::Makes::object, Status::out_of_memory);
    case Role::allocate:
        return enter(core::Makes::allocation, Status::out_of_memory);
    default:
        return enter(core::Makes::nothing, Status::unknown);
    }
}

void check_initialized(Call& call) {
    if (call.role == Role::unconditional) {
        return;
    }
    if (call.role == Role::initialize || (call.hip() && call.role != Role::release)) {
        if (device_count() == 0) {
            fail(Status::no_device);
        }
        state().cuda_initialized = state().cuda_initialized || !call.hip();
    }
    require(call, call.hip() || state().cuda_initialized, "cuInit has not succeeded",
            Status::not_initialized);
}

constexpr auto errors = std::to_array<ErrorText>({
    {0, "CUDA_SUCCESS", "hipSuccess", "no error"},
    {1, "CUDA_ERROR_INVALID_VALUE", "hipErrorInvalidValue", "invalid argument"},
    {2, "CUDA_ERROR_OUT_OF_MEMORY", "hipErrorOutOfMemory", "out of memory"},
    {3, "CUDA_ERROR_NOT_INITIALIZED", "hipErrorNotInitialized", "initialization error"},
    {4, "CUDA_ERROR_DEINITIALIZED", "hipErrorDeinitialized", "driver shutting down"},
    {34, "CUDA_ERROR_STUB_LIBRARY", "hipErrorUnknown", "the driver is a stub library"},
    {100, "CUDA_ERROR_NO_DEVICE", "hipErrorNoDevice", "no capable device is detected"},
    {101, "CUDA_ERROR_INVALID_DEVICE", "hipErrorInvalidDevice", "invalid device ordinal"},
    {201, "CUDA_ERROR_INVALID_CONTEXT", "hipErrorInvalidContext", "invalid device context"},
    {226, "CUDA_ERROR_CONTAINED", "hipErrorUnknown", "the device contained an exception"},
    {304, "CUDA_ERROR_OPERATING_SYSTEM", "hipErrorOperatingSystem", "OS call failed"},
    {400, "CUDA_ERROR_INVALID_HANDLE", "hipErrorInvalidHandle", "invalid resource handle"},
    {401, "CUDA_ERROR_ILLEGAL_STATE", "hipErrorIllegalState", "not possible in the present state"},
    {600, "CUDA_ERROR_NOT_READY", "hipErrorNotReady", "device not ready"},
    {700, "CUDA_ERROR_ILLEGAL_ADDRESS", "hipErrorIllegalAddress",
     "an illegal memory access was encountered"},
    {712, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "hipErrorHostMemoryAlreadyRegistered",
     "part or all of the requested memory range is already mapped"},
    {713, "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", "hipErrorHostMemoryNotRegistered",
     "pointer does not correspond to a registered memory region"},
    {719, "CUDA_ERROR_LAUNCH_FAILED", "hipErrorLaunchFailure", "unspecified launch failure"},
    {721, "CUDA_ERROR_TENSOR_MEMORY_LEAK", "hipErrorUnknown", "tensor memory was not freed"},
    {800, "CUDA_ERROR_NOT_PERMITTED", "hipErrorUnknown", "operation not permitted"},
    {801, "CUDA_ERROR_NOT_SUPPORTED", "hipErrorNotSupported", "operation not supported"},
    {803, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "hipErrorUnknown",
     "system has unsupported display driver / cuda driver combination"},
    {810, "CUDA_ERROR_MPS_CLIENT_TERMINATED", "hipErrorUnknown", "the client was terminated"},
    {900, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", "hipErrorStreamCaptureUnsupported",
     "operation not permitted when stream is capturing"},
    {901, "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", "hipErrorStreamCaptureInvalidated",
     "operation failed due to a previous error during capture"},
    {906, "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", "hipErrorStreamCaptureImplicit",
     "operation would make the legacy stream depend on a capturing blocking stream"},
    {911, "CUDA_ERROR_EXTERNAL_DEVICE", "hipErrorUnknown", "an external device failed"},
    {999, "CUDA_ERROR_UNKNOWN", "hipErrorUnknown", "unknown error"},
});

} // namespace

Engine& state() {
    return core::immortal<Engine>();
}

int run(Api api, const char* entry_point, Role role, const std::function<void(Call&)>& body) {
    const int injected = inject(entry_point, role);
    if (injected != 0 && role != Role::release) {
        return injected;
    }
    try {
        Call call(api, entry_point, role);
        call.late_error = injected;
        require(call, !this_thread().runs_stream, "called from inside a host function",
                Status::not_permitted);
        check_initialized(call);
        body(call);
        return call.late_error;
    } catch (const Failure& failure) {
        return static_cast<int>(failure.status);
    }
}

void fail(Status status) {
    throw Failure{status};
}

void require(Call& call, bool holds, std::string_view otherwise, Status status) {
    if (!holds) {
        call.breach(otherwise);
        fail(status);
    }
}

const ErrorText* describe(int code) {
    const auto* found = std::ranges::find(errors, code, &ErrorText::code);
    return found == errors.end() ? nullptr : found;
}

Device& Call::device() {
    Device* current = find_current_device(hip());
    if (current == nullptr) {
        breach("no context is current");
        fail(Status::invalid_context);
    }
    require(*this, hip() || current->retains > 0, "the current context has been released",
            Status::invalid_context);
    return *current;
}

void Call::use(Device& owner) {
    // HIP finds the device from the object.
    if (!hip() && &device() != &owner) {
        breach(fmt::format("the object belongs to device {}, but device {} is current",
                           owner.ordinal, device().ordinal));
        fail(Status::invalid_context);
    }
    meet_fault(owner);
}

void Call::meet_fault(Device& owner) {
    if (!owner.faulted) {
        return;
    }
    if (role != Role::release) {
        fail(owner.fault);
    }
    // A real fault ends all work at once, so none of it may count as pending.
    wait(all_work(owner));
    late_error = static_cast<int>(owner.fault.load());
}

void Call::wait(const std::vector<Point>& points) {
    state().progress.wait(lock, [&] { return std::ranges::all_of(points, reached); });
}

Handle Call::add(const std::shared_ptr<Object>& object, const char* kind) {
    state().last_handle += 16;
    auto* handle = reinterpret_cast<Handle>(state().last_handle);
    if (object->device == nullptr) {
        object->device = &device();
    }
    object->kind = kind;
    state().objects[handle] = object;
    if (kind != nullptr) {
        core::track(kind, handle);
    }
    return handle;
}

void Call::remove(Handle handle) {
    const auto object = find<Object>(handle);
    state().objects.erase(handle);
    object->destroyed = true;
    if (object->kind != nullptr) {
        core::untrack(object->kind, handle);
    }
}

} // namespace rig::engine
