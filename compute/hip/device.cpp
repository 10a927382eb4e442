// A HIP device. On Linux it imports memory only: merely trying a semaphore can abort the process.
#include "compute/hip/api.hpp"
#include "compute/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

namespace transom::compute::hip {
namespace {

/// Makes a device current for one scope. If it cannot, the calls in the scope report why.
class ScopedDevice {
public:
    explicit ScopedDevice(int device) noexcept
        : switched_(succeeded(api().hipGetDevice(&before_)) && before_ != device &&
                    succeeded(api().hipSetDevice(device))) {}
    ScopedDevice(const ScopedDevice&) = delete;
    ScopedDevice& operator=(const ScopedDevice&) = delete;
    ~ScopedDevice() {
        if (switched_) {
            succeeded(api().hipSetDevice(before_));
        }
    }

private:
    int before_ = 0;
    bool switched_;
};

/// Puts the thread in the relaxed capture mode for one scope. In the default mode, allocating,
/// freeing, pinning or unpinning fails while any thread captures a graph, and ruins that capture.
class RelaxedCapture {
public:
    RelaxedCapture() noexcept
        : exchanged_(succeeded(api().hipThreadExchangeStreamCaptureMode(&mode_))) {}
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() {
        if (exchanged_) {
            succeeded(api().hipThreadExchangeStreamCaptureMode(&mode_));
        }
    }

private:
    int mode_ = capture_mode_relaxed;
    bool exchanged_;
};

/// Owns a HIP object on a device.
class UniqueHandle {
public:
    using Destroy = Result (*)(void*);

    /// `create` gets where to put the value, with the device current. `destroy` may be null.
    template <class Create>
    UniqueHandle(int device, std::string_view action, Destroy destroy, Create create)
        : device_(device), destroy_(destroy) {
        const ScopedDevice current(device_);
        const RelaxedCapture relaxed;
        check(create(&value_), action);
    }
    UniqueHandle(const UniqueHandle&) = delete;
    UniqueHandle& operator=(const UniqueHandle&) = delete;
    ~UniqueHandle() {
        if (destroy_ != nullptr) {
            const ScopedDevice current(device_);
            const RelaxedCapture relaxed;
            succeeded(destroy_(value_));
        }
    }

    [[nodiscard]] void* get() const noexcept { return value_; }
    [[nodiscard]] int device() const noexcept { return device_; }

private:
    int device_;
    Destroy destroy_;
    void* value_ = nullptr;
};

int device_count() {
    int count = 0;
    const Result result = api().hipGetDeviceCount(&count);
    if (result != error_no_device && result != error_invalid_device) {
        check(result, "count its devices");
    }
    if (!succeeded(result) || count == 0) {
        throw Error("the HIP runtime finds no AMD GPU; check rocminfo, your access to /dev/kfd and "
                    "HIP_VISIBLE_DEVICES, or run on the CPU with the host back end");
    }
    return count;
}

int ordinal_of(StreamHandle stream) {
    int device = -1;
    if (stream == nullptr || is_per_thread(stream)) {
        check(api().hipGetDevice(&device), "find the current device");
    } else {
        device = api().hipGetStreamDeviceId(stream);
    }
    if (device < 0) {
        throw Error("HIP does not know the stream; pass one that is alive, from the HIP runtime "
                    "that this process loaded first");
    }
    return device;
}

int device_of(StreamHandle stream) {
    device_count();
    return ordinal_of(stream);
}

/// major * 10'000'000 + minor * 100'000 + patch.
int version_number() {
    int number = 0;
    check(api().hipRuntimeGetVersion(&number), "tell its version");
    return number;
}

std::string version() {
    const int number = version_number();
    return fmt::format("{}.{}", number / 10'000'000, number / 100'000 % 100);
}

class DeviceMemory final : public Memory {
public:
    DeviceMemory(int device, std::size_t bytes)
        : memory_(device, "allocate memory", api().hipFree,
                  [&](void** out) { return api().hipMalloc(out, bytes); }) {}

    [[nodiscard]] void* data() const noexcept override { return memory_.get(); }

private:
    UniqueHandle memory_;
};

class ImportedMemory final : public Memory {
public:
    // HIP never takes the descriptor over, and it reports every failed import as out of memory.
    // Before 5.5 the mapping goes with the import, and freeing it too would release it twice.
    ImportedMemory(int device, const ExportedMemory& memory)
        : import_(device, "import Vulkan memory", api().hipDestroyExternalMemory,
                  [&](Handle* out) {
                      MemoryHandleDesc desc = {};
                      desc.type = memory_handle_opaque_fd;
                      desc.handle.fd = memory.handle.get();
                      desc.size = memory.bytes;
                      desc.flags = memory.dedicated ? external_memory_dedicated : 0;
                      return api().hipImportExternalMemory(out, &desc);
                  }),
          mapping_(device, "map Vulkan memory",
                   version_number() >= 50'500'000 ? api().hipFree : nullptr, [&](void** out) {
                       const BufferDesc desc = {.offset = 0, .size = memory.bytes};
                       return api().hipExternalMemoryGetMappedBuffer(out, import_.get(), &desc);
                   }) {}

    [[nodiscard]] void* data() const noexcept override { return mapping_.get(); }

private:
    UniqueHandle import_;
    UniqueHandle mapping_;
};

class Pin final : public Object {
public:
    Pin(int device, void* data, std::size_t bytes)
        : pinned_(device, "pin host memory", api().hipHostUnregister, [&](void** out) {
              *out = data;
              return api().hipHostRegister(data, bytes, 0);
          }) {}

private:
    UniqueHandle pinned_;
};

class HipEvent final : public Event {
public:
    explicit HipEvent(int device)
        : event_(device, "create an event", api().hipEventDestroy, [](Handle* out) {
              return api().hipEventCreateWithFlags(out,
                                                   event_disable_timing | event_release_to_system);
          }) {}

    void record(StreamHandle stream) override {
        const ScopedDevice current(event_.device());
        check(api().hipEventRecord(event_.get(), stream), "record an event");
    }

    void enqueue_wait(StreamHandle stream) override {
        const ScopedDevice current(event_.device());
        check(api().hipStreamWaitEvent(stream, event_.get(), 0), "order two streams");
    }

    // hipEventSynchronize spins a core, and holds the event's lock, so that a hipStreamWaitEvent on
    // the user's thread would block until the work is done. This polls instead. Each sleep is a
    // fraction of the wait so far, so short work is noticed soon and long work costs few wake-ups.
    void synchronize() override {
        const ScopedDevice current(event_.device());
        const Clock::time_point start = Clock::now();
        Result result = api().hipEventQuery(event_.get());
        while (result == error_not_ready) {
            std::this_thread::sleep_for(
                std::clamp((Clock::now() - start) / 16, shortest_sleep, max_sleep));
            result = api().hipEventQuery(event_.get());
        }
        check(result, "finish the stream's work");
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr Clock::duration shortest_sleep = std::chrono::microseconds(20);
    static constexpr Clock::duration max_sleep = std::chrono::microseconds(500);

    UniqueHandle event_;
};

class HipStream final : public OwnStream {
public:
    explicit HipStream(int device)
        : stream_(device, "create a stream", api().hipStreamDestroy, [](Handle* out) {
              return api().hipStreamCreateWithFlags(out, stream_non_blocking);
          }) {}

    [[nodiscard]] StreamHandle handle() const noexcept override { return stream_.get(); }

private:
    UniqueHandle stream_;
};

class HipDevice final : public Device {
public:
    explicit HipDevice(int ordinal) : device_(ordinal) {
        char name[256] = {};
        check(api().hipDeviceGetName(name, sizeof name - 1, device_), "name the device");
        char bus[64] = {};
        check(api().hipDeviceGetPCIBusId(bus, sizeof bus - 1, device_), "identify the device");
        info_ = {.backend = Backend::hip,
                 .ordinal = ordinal,
                 .name = name[0] != '\0' ? name : "AMD GPU",
                 .events_need_their_stream = true,
                 .no_timelines = "HIP on Linux cannot import semaphores"};
        // HIP's UUID is not Vulkan's, so the bus address is what pairs them.
        PciAddress pci;
        if (std::sscanf(bus, "%x:%x:%x.%x", &pci.domain, &pci.bus, &pci.device, &pci.function) >=
            3) {
            info_.pci = pci;
        }
    }

    void check_owns(StreamHandle stream) override {
        if (const int ordinal = ordinal_of(stream); ordinal != device_) {
            throw Error(fmt::format("the stream is on HIP device {} and the bridge on device {}; "
                                    "make one bridge for each device",
                                    ordinal, device_));
        }
    }

    bool is_capturing(StreamHandle stream) override {
        const ScopedDevice current(device_);
        int status = capture_status_none;
        const Result result = api().hipStreamIsCapturing(stream, &status);
        if (result == error_stream_capture_implicit) {
            return !succeeded(result);
        }
        check(result, "use the stream");
        return status != capture_status_none;
    }

    void adopt_thread() noexcept override {
        int mode = capture_mode_relaxed;
        api().hipSetDevice(device_);
        api().hipThreadExchangeStreamCaptureMode(&mode);
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        return std::make_unique<DeviceMemory>(device_, bytes);
    }

    std::unique_ptr<Object> pin(void* data, std::size_t bytes) override {
        try {
            return std::make_unique<Pin>(device_, data, bytes);
        } catch (const Error&) {
            return nullptr;
        }
    }

    std::unique_ptr<Event> make_event() override { return std::make_unique<HipEvent>(device_); }

    std::unique_ptr<OwnStream> make_stream() override {
        return std::make_unique<HipStream>(device_);
    }

    void enqueue_copy(StreamHandle stream, void* to, const void* from, std::size_t bytes) override {
        const ScopedDevice current(device_);
        check(api().hipMemcpyAsync(to, from, bytes, memcpy_default, stream), "copy memory");
    }

    void enqueue_zero(StreamHandle stream, void* to, std::size_t bytes) override {
        const ScopedDevice current(device_);
        check(api().hipMemsetAsync(to, 0, bytes, stream), "zero memory");
    }

    std::unique_ptr<Memory> import_memory(ExportedMemory memory) override {
        return std::make_unique<ImportedMemory>(device_, memory);
    }

private:
    int device_;
};

} // namespace

const Runtime runtime = {
    .version = version,
    .device_count = device_count,
    .device_of = device_of,
    // Opening a HIP device makes no context, so `describe` can open it.
    .describe = [](int ordinal) { return HipDevice(ordinal).info(); },
    .open = [](int ordinal) -> std::unique_ptr<Device> {
        return std::make_unique<HipDevice>(ordinal);
    },
};

} // namespace transom::compute::hip
