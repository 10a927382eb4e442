// The CPU as a compute device: the calling thread is the stream, so work is done once enqueued.
#include "compute/runtime.hpp"

#include <cstring>
#include <fstream>
#include <new>

namespace transom::compute::host {
namespace {

std::string processor_name() {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    return "CPU";
}

class HostMemory final : public Memory {
public:
    explicit HostMemory(std::size_t bytes) : data_(::operator new(bytes, alignment, std::nothrow)) {
        if (data_ == nullptr) {
            throw Error("the host is out of memory");
        }
    }
    ~HostMemory() override { ::operator delete(data_, alignment); }

    [[nodiscard]] void* data() const noexcept override { return data_; }

private:
    static constexpr std::align_val_t alignment{256};
    void* data_;
};

class HostEvent final : public Event {
public:
    void record(StreamHandle /*stream*/) override {}
    void enqueue_wait(StreamHandle /*stream*/) override {}
    void synchronize() override {}
};

class HostStream final : public OwnStream {
public:
    [[nodiscard]] StreamHandle handle() const noexcept override { return nullptr; }
};

class HostDevice final : public Device {
public:
    HostDevice() {
        static const std::string name = processor_name();
        info_ = {.backend = Backend::host,
                 .name = name,
                 .is_cpu = true,
                 .no_timelines = "CPU code has no stream that could signal a semaphore"};
    }

    void check_owns(StreamHandle /*stream*/) override {}
    bool is_capturing(StreamHandle /*stream*/) override { return false; }
    void adopt_thread() noexcept override {}

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        return std::make_unique<HostMemory>(bytes);
    }
    std::unique_ptr<Object> pin(void* /*data*/, std::size_t /*bytes*/) override { return nullptr; }
    std::unique_ptr<Event> make_event() override { return std::make_unique<HostEvent>(); }
    std::unique_ptr<OwnStream> make_stream() override { return std::make_unique<HostStream>(); }

    void enqueue_copy(StreamHandle /*stream*/, void* to, const void* from,
                      std::size_t bytes) override {
        std::memmove(to, from, bytes);
    }
    void enqueue_zero(StreamHandle /*stream*/, void* to, std::size_t bytes) override {
        std::memset(to, 0, bytes);
    }
};

} // namespace

const Runtime runtime = {
    .version = [] { return std::string(); },
    .device_count = [] { return 1; },
    .device_of = [](StreamHandle) { return 0; },
    .describe = [](int) { return HostDevice().info(); },
    .open = [](int) -> std::unique_ptr<Device> { return std::make_unique<HostDevice>(); },
};

} // namespace transom::compute::host
