// A CUDA device, through its primary context: the one that the runtime API and PyTorch use.
#include "compute/cuda/context.hpp"
#include "compute/cuda/imports.hpp"
#include "compute/runtime.hpp"

#include <fmt/format.h>

#include <cstring>

namespace transom::compute::cuda {
namespace {

Pointer address(const void* pointer) {
    return reinterpret_cast<Pointer>(pointer);
}

int device_count() {
    const Result started = api().cuInit(0);
    int count = 0;
    if (started != error_no_device) {
        try {
            check(started, "start");
            check(api().cuDeviceGetCount(&count), "count its devices");
        } catch (const Error& error) {
            throw Error(fmt::format("{}; check that nvidia-smi works", error.what()));
        }
    }
    if (count == 0) {
        throw Error("the NVIDIA driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES, or "
                    "run on the CPU with the host back end");
    }
    return count;
}

/// An event can be recorded only on a stream of its own context, and ours are the primary one's.
void refuse_green_context(StreamHandle stream) {
    Handle green = nullptr;
    if (api().cuStreamGetGreenCtx != nullptr &&
        api().cuStreamGetGreenCtx(is_per_thread(stream) ? nullptr : stream, &green) == success &&
        green != nullptr) {
        throw Error("the stream belongs to a green context; give frames a stream of the device's "
                    "primary context, and order the two streams with events");
    }
}

/// Null for a default stream on a thread that has no context yet.
Handle context_of(StreamHandle stream) {
    Handle context = nullptr;
    if (stream == nullptr || is_per_thread(stream)) {
        check(api().cuCtxGetCurrent(&context), "find the current context");
    } else {
        check(api().cuStreamGetCtx(stream, &context), "find the stream's context");
    }
    return context;
}

int ordinal_of(Handle context) {
    const ScopedContext current(context);
    int device = 0;
    check(api().cuCtxGetDevice(&device), "find the stream's device");
    return device;
}

int device_of(StreamHandle stream) {
    device_count();
    Handle context = context_of(stream);
    // With no context, the runtime API would start on device 0.
    return context == nullptr ? 0 : ordinal_of(context);
}

std::string version() {
    int number = 0;
    check(api().cuDriverGetVersion(&number), "tell its version");
    return fmt::format("{}.{}", number / 1000, number % 1000 / 10);
}

class DeviceMemory final : public Memory {
public:
    DeviceMemory(Handle context, std::size_t bytes)
        : memory_(context, "allocate memory",
                  [&](Pointer* out) { return api().cuMemAlloc_v2(out, bytes); }) {}

    [[nodiscard]] void* data() const noexcept override {
        return reinterpret_cast<void*>(memory_.get());
    }

private:
    UniqueHandle<Pointer, &Api::cuMemFree_v2> memory_;
};

class Pin final : public Object {
public:
    Pin(Handle context, void* data, std::size_t bytes)
        : pinned_(context, "pin host memory", [&](void** out) {
              *out = data;
              return api().cuMemHostRegister_v2(data, bytes, 0);
          }) {}

private:
    UniqueHandle<void*, &Api::cuMemHostUnregister> pinned_;
};

class CudaEvent final : public Event {
public:
    explicit CudaEvent(Handle context)
        : event_(context, "create an event", [](Handle* out) {
              return api().cuEventCreate(out, event_blocking_sync | event_disable_timing);
          }) {}

    void record(StreamHandle stream) override {
        const ScopedContext current(event_.context());
        check(api().cuEventRecord(event_.get(), stream), "record an event");
    }

    void enqueue_wait(StreamHandle stream) override {
        const ScopedContext current(event_.context());
        check(api().cuStreamWaitEvent(stream, event_.get(), 0), "order two streams");
    }

    void synchronize() override {
        const ScopedContext current(event_.context());
        check(api().cuEventSynchronize(event_.get()), "finish the stream's work");
    }

private:
    UniqueHandle<Handle, &Api::cuEventDestroy_v2> event_;
};

class CudaStream final : public OwnStream {
public:
    explicit CudaStream(Handle context)
        : stream_(context, "create a stream",
                  [](Handle* out) { return api().cuStreamCreate(out, stream_non_blocking); }) {}

    [[nodiscard]] StreamHandle handle() const noexcept override { return stream_.get(); }

private:
    UniqueHandle<Handle, &Api::cuStreamDestroy_v2> stream_;
};

DeviceInfo describe(int ordinal) {
    device_count();
    int device = 0;
    check(api().cuDeviceGet(&device, ordinal), "open the device");
    char name[256] = {};
    check(api().cuDeviceGetName(name, sizeof name - 1, device), "name the device");
    DeviceUuid uuid = {};
    check(api().cuDeviceGetUuid_v2(&uuid, device), "identify the device");
    int timelines = 0;
    api().cuDeviceGetAttribute(&timelines, attribute_timeline_semaphore_interop, device);

    DeviceInfo info = {.backend = Backend::cuda, .ordinal = ordinal, .name = name, .uuid = Uuid{}};
    std::memcpy(info.uuid->data(), uuid.bytes, sizeof uuid.bytes);
    info.imports_images = true;
    if (timelines == 0) {
        info.no_timelines = "this CUDA device imports no timeline semaphores";
    }
    return info;
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int ordinal) {
        info_ = describe(ordinal);
        check(api().cuDeviceGet(&device_, ordinal), "open the device");
        check(api().cuDevicePrimaryCtxRetain(&context_, device_), "open the device's context");
    }

    ~CudaDevice() override { api().cuDevicePrimaryCtxRelease_v2(device_); }

    void check_owns(StreamHandle stream) override {
        Handle context = context_of(stream);
        if (context == context_) {
            return;
        }
        const int ordinal = context == nullptr ? 0 : ordinal_of(context);
        if (ordinal != device_) {
            throw Error(fmt::format("the stream is on CUDA device {} and the bridge on device {}; "
                                    "make one bridge for each device",
                                    ordinal, device_));
        }
        if (context != nullptr) {
            refuse_green_context(stream);
            throw Error("the stream belongs to a context from cuCtxCreate; use the device's "
                        "primary context, as the runtime API does");
        }
    }

    void check_default_streams() override {
        Handle context = context_of(nullptr);
        if (context != nullptr && context != context_ && ordinal_of(context) == device_) {
            check_owns(nullptr);
        }
    }

    bool is_capturing(StreamHandle stream) override {
        const ScopedContext current(context_);
        int status = capture_status_none;
        const Result result = api().cuStreamIsCapturing(stream, &status);
        if (result == error_stream_capture_implicit) {
            return true;
        }
        check(result, "use the stream");
        return status != capture_status_none;
    }

    std::uint64_t stream_id(StreamHandle stream) override {
        unsigned long long id = 0;
        if (api().cuStreamGetId != nullptr) {
            const ScopedContext current(context_);
            check(api().cuStreamGetId(stream, &id), "identify the stream");
        }
        return id;
    }

    void adopt_thread() noexcept override {
        const ScopedContext current(context_);
        int mode = capture_mode_relaxed;
        api().cuThreadExchangeStreamCaptureMode(&mode);
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        return std::make_unique<DeviceMemory>(context_, bytes);
    }

    std::unique_ptr<Object> pin(void* data, std::size_t bytes) override {
        try {
            return std::make_unique<Pin>(context_, data, bytes);
        } catch (const Error&) {
            return nullptr;
        }
    }

    std::unique_ptr<Event> make_event() override { return std::make_unique<CudaEvent>(context_); }

    std::unique_ptr<OwnStream> make_stream() override {
        return std::make_unique<CudaStream>(context_);
    }

    void enqueue_copy(StreamHandle stream, void* to, const void* from, std::size_t bytes) override {
        const ScopedContext current(context_);
        check(api().cuMemcpyAsync(address(to), address(from), bytes, stream), "copy memory");
    }

    void enqueue_zero(StreamHandle stream, void* to, std::size_t bytes) override {
        const ScopedContext current(context_);
        check(api().cuMemsetD8Async(address(to), 0, bytes, stream), "zero memory");
    }

    std::unique_ptr<Memory> import_memory(ExportedMemory memory) override {
        return cuda::import_memory(context_, memory);
    }

    std::unique_ptr<Image> import_image(ExportedMemory memory, const ImageInfo& image) override {
        return cuda::import_image(context_, memory, image);
    }

    std::unique_ptr<Timeline> import_timeline(base::FileDescriptor semaphore) override {
        return cuda::import_timeline(context_, semaphore);
    }

private:
    int device_ = 0;
    Handle context_ = nullptr;
};

} // namespace

const Runtime runtime = {
    .version = version,
    .device_count = device_count,
    .device_of = device_of,
    .describe = describe,
    .open = [](int ordinal) -> std::unique_ptr<Device> {
        return std::make_unique<CudaDevice>(ordinal);
    },
};

} // namespace transom::compute::cuda
