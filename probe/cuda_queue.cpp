#include "probe/vendor.hpp"

#include <atomic>
#include <list>
#include <mutex>

namespace probe {
namespace {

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

    Memory pin(void* data, std::size_t bytes) override {
        if (attempt("cuMemHostRegister_v2", data, bytes, 0U) != 0) {
            return nullptr;
        }
        return {data, [this](void* old) { attempt("cuMemHostUnregister", old); }};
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

    VendorApi driver_ = {"libcuda.so.1"};
    int device_ = 0;
    void* context_ = nullptr;
    void* stream_ = nullptr;
    std::mutex works_mutex_;
    std::list<Pending> works_;
};

} // namespace

std::unique_ptr<Queue> open_cuda_queue(int ordinal) {
    return std::make_unique<CudaQueue>(ordinal);
}

} // namespace probe
