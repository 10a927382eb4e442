#include "bench/probe/queue.hpp"

#include <transom/error.hpp>

#include <fmt/core.h>

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <list>
#include <mutex>
#include <thread>

namespace probe {
namespace {

using Work = std::function<void()>;

/// A vendor's library. Its functions all return an error code, and take integers and pointers.
class Library {
public:
    /// One that the process has loaded already comes first, as it does for the bridge.
    Library(std::initializer_list<const char*> names) {
        for (const int mode : {RTLD_NOW | RTLD_NOLOAD, RTLD_NOW}) {
            for (const char* name : names) {
                handle_ = handle_ != nullptr ? handle_ : dlopen(name, mode);
            }
        }
        if (handle_ == nullptr) {
            throw transom::Error(fmt::format("{} cannot be loaded", *names.begin()));
        }
    }

    template <class... Arguments>
    int attempt(const char* name, Arguments... arguments) const noexcept {
        void* function = dlsym(handle_, name);
        return function == nullptr ? -1
                                   : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
    }

    template <class... Arguments>
    void operator()(const char* name, Arguments... arguments) const {
        if (const int result = attempt(name, arguments...); result != 0) {
            throw transom::Error(fmt::format("{} failed with error {}", name, result));
        }
    }

private:
    void* handle_ = nullptr;
};

class HostQueue final : public Queue {
public:
    [[nodiscard]] transom::Stream stream() const override { return transom::host; }
    Memory allocate(std::size_t bytes) override { return std::shared_ptr<char[]>(new char[bytes]); }
    Memory allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
    void fill(void* to, std::uint32_t word, std::size_t words) override {
        std::fill_n(static_cast<std::uint32_t*>(to), words, word);
    }
    void copy(void* to, const void* from, std::size_t bytes) override {
        std::memcpy(to, from, bytes);
    }
    void call(Work work) override { work(); }
    void synchronize() override {}
};

class CudaQueue final : public Queue {
public:
    explicit CudaQueue(int ordinal) {
        driver_("cuInit", 0U);
        driver_("cuDeviceGet", &device_, ordinal);
        driver_("cuDevicePrimaryCtxRetain", &context_, device_);
        run("cuStreamCreate", &stream_, 1U);
    }

    ~CudaQueue() override {
        attempt("cuStreamSynchronize", stream_);
        attempt("cuStreamDestroy_v2", stream_);
        driver_.attempt("cuDevicePrimaryCtxRelease_v2", device_);
    }

    [[nodiscard]] transom::Stream stream() const override {
        return {transom::Backend::cuda, stream_};
    }

    Memory allocate(std::size_t bytes) override {
        void* data = nullptr;
        run("cuMemAlloc_v2", &data, bytes);
        return {data, [this](void* old) { attempt("cuMemFree_v2", old); }};
    }

    Memory allocate_pinned(std::size_t bytes) override {
        void* data = nullptr;
        run("cuMemHostAlloc", &data, bytes, 0U);
        return {data, [this](void* old) { attempt("cuMemFreeHost", old); }};
    }

    void fill(void* to, std::uint32_t word, std::size_t words) override {
        run("cuMemsetD32Async", to, word, words, stream_);
    }

    void copy(void* to, const void* from, std::size_t bytes) override {
        run("cuMemcpyAsync", to, from, bytes, stream_);
    }

    void call(Work work) override {
        // The driver skips a host function after a fault, so the queue has to own the work.
        const std::scoped_lock lock(works_mutex_);
        works_.remove_if([](const Pending& each) { return each.done.load(); });
        const auto invoke = [](void* data) {
            auto& pending = *static_cast<Pending*>(data);
            pending.work();
            pending.done = true;
        };
        run("cuLaunchHostFunc", stream_, +invoke, &works_.emplace_back(std::move(work)));
    }

    void synchronize() override { run("cuStreamSynchronize", stream_); }

private:
    struct Pending {
        Work work;
        std::atomic<bool> done = false;
    };

    void copy_rows(const Rows& to, const void* from) override {
        if (to.surface == 0) {
            Queue::copy_rows(to, from);
            return;
        }
        // CUDA_RESOURCE_DESC, and each end of a CUDA_MEMCPY2D.
        struct Resource {
            int type;
            void* array;
            int rest[31];
        } resource = {};
        struct End {
            std::size_t x, y;
            int type;
            const void* host;
            void* device;
            void* array;
            std::size_t pitch;
        };
        constexpr int in_host = 1;
        constexpr int in_array = 3;
        run("cuSurfObjectGetResourceDesc", &resource, to.surface);
        const struct {
            End from, to;
            std::size_t row_bytes, rows;
        } request = {{.type = in_host, .host = from, .pitch = to.row_bytes},
                     {.type = in_array, .array = resource.array},
                     to.row_bytes,
                     static_cast<std::size_t>(to.count)};
        run("cuMemcpy2DAsync_v2", &request, stream_);
    }

    template <class... Arguments>
    int attempt(const char* name, Arguments... arguments) const noexcept {
        driver_.attempt("cuCtxPushCurrent_v2", context_);
        const int result = driver_.attempt(name, arguments...);
        void* popped = nullptr;
        driver_.attempt("cuCtxPopCurrent_v2", &popped);
        return result;
    }

    template <class... Arguments>
    void run(const char* name, Arguments... arguments) const {
        if (const int result = attempt(name, arguments...); result != 0) {
            throw transom::Error(fmt::format("{} failed with error {}", name, result));
        }
    }

    Library driver_ = {"libcuda.so.1"};
    int device_ = 0;
    void* context_ = nullptr;
    void* stream_ = nullptr;
    std::mutex works_mutex_;
    std::list<Pending> works_;
};

class HipQueue final : public Queue {
public:
    explicit HipQueue(int ordinal) : device_(ordinal) {
        on_device("hipStreamCreateWithFlags", &stream_, 1U);
    }

    ~HipQueue() override {
        runtime_.attempt("hipStreamSynchronize", stream_);
        runtime_.attempt("hipStreamDestroy", stream_);
    }

    [[nodiscard]] transom::Stream stream() const override {
        return {transom::Backend::hip, stream_};
    }

    Memory allocate(std::size_t bytes) override {
        void* data = nullptr;
        on_device("hipMalloc", &data, bytes);
        return {data, [this](void* old) { runtime_.attempt("hipFree", old); }};
    }

    Memory allocate_pinned(std::size_t bytes) override {
        void* data = nullptr;
        on_device("hipHostMalloc", &data, bytes, 0U);
        return {data, [this](void* old) { runtime_.attempt("hipHostFree", old); }};
    }

    void fill(void* to, std::uint32_t word, std::size_t words) override {
        runtime_("hipMemsetD32Async", to, static_cast<int>(word), words, stream_);
    }

    void copy(void* to, const void* from, std::size_t bytes) override {
        constexpr int either_way = 4;
        runtime_("hipMemcpyAsync", to, from, bytes, either_way, stream_);
    }

    // hipLaunchHostFunc came with 5.4. A callback runs even after a fault.
    void call(Work work) override {
        auto owned = std::make_unique<Work>(std::move(work));
        const auto invoke = [](void* /*stream*/, int error, void* data) {
            const std::unique_ptr<Work> due(static_cast<Work*>(data));
            if (error == 0) {
                (*due)();
            }
        };
        runtime_("hipStreamAddCallback", stream_, +invoke, owned.get(), 0U);
        std::ignore = owned.release();
    }

    void synchronize() override { runtime_("hipStreamSynchronize", stream_); }

private:
    template <class... Arguments>
    void on_device(const char* name, Arguments... arguments) const {
        int before = 0;
        runtime_("hipGetDevice", &before);
        runtime_("hipSetDevice", device_);
        const std::shared_ptr<void> restore(nullptr,
                                            [&](void*) { runtime_.attempt("hipSetDevice", before); });
        runtime_(name, arguments...);
    }

    Library runtime_ = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                        "/opt/rocm/lib/libamdhip64.so", "libamdhip64.so"};
    int device_;
    void* stream_ = nullptr;
};

} // namespace

std::unique_ptr<Queue> Queue::open(transom::Backend backend, int ordinal) {
    switch (backend) {
    case transom::Backend::cuda:
        return std::make_unique<CudaQueue>(ordinal);
    case transom::Backend::hip:
        return std::make_unique<HipQueue>(ordinal);
    default:
        return std::make_unique<HostQueue>();
    }
}

void Queue::pause(std::chrono::microseconds duration) {
    call([duration] { std::this_thread::sleep_for(duration); });
}

void Queue::copy_rows(const Rows& to, const void* from) {
    for (std::size_t row = 0; row < static_cast<std::size_t>(to.count); ++row) {
        copy(static_cast<char*>(to.data) + row * to.pitch,
             static_cast<const char*>(from) + row * to.row_bytes, to.row_bytes);
    }
}

} // namespace probe
