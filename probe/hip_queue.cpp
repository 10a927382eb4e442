#include "probe/vendor.hpp"

#include <tuple>

namespace probe {
namespace {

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

    Memory pin(void* data, std::size_t bytes) override {
        if (runtime_.attempt("hipHostRegister", data, bytes, 0U) != 0) {
            return nullptr;
        }
        return {data, [this](void* old) { runtime_.attempt("hipHostUnregister", old); }};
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
        const std::shared_ptr<void> restore(
            nullptr, [&](void*) { runtime_.attempt("hipSetDevice", before); });
        runtime_(name, arguments...);
    }

    VendorApi runtime_ = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                          "/opt/rocm/lib/libamdhip64.so", "libamdhip64.so"};
    int device_;
    void* stream_ = nullptr;
};

} // namespace

std::unique_ptr<Queue> open_hip_queue(int ordinal) {
    return std::make_unique<HipQueue>(ordinal);
}

} // namespace probe
