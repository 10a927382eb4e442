#pragma once

#include "compute/cuda/api.hpp"

namespace transom::compute::cuda {

/// Makes a context current for one scope. If it cannot, the calls in the scope report why.
class Current {
public:
    explicit Current(Handle context) noexcept
        : pushed_(api().cuCtxPushCurrent_v2(context) == success) {}
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current() {
        Handle popped = nullptr;
        if (pushed_) {
            api().cuCtxPopCurrent_v2(&popped);
        }
    }

private:
    bool pushed_;
};

/// Puts the thread in the relaxed capture mode for one scope. In the default mode, allocating,
/// freeing, pinning or unpinning fails while any thread captures a graph, and ruins that capture.
class RelaxedCapture {
public:
    RelaxedCapture() noexcept
        : exchanged_(api().cuThreadExchangeStreamCaptureMode(&mode_) == success) {}
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() {
        if (exchanged_) {
            api().cuThreadExchangeStreamCaptureMode(&mode_);
        }
    }

private:
    int mode_ = capture_mode_relaxed;
    bool exchanged_;
};

/// The one owner of something in a context, which the Api member `Destroy` releases.
template <class Value, auto Destroy>
class Held {
public:
    /// `create` gets where to put the value, with the context current.
    template <class Create>
    Held(Handle context, std::string_view action, Create create) : context_(context) {
        const Current current(context_);
        const RelaxedCapture relaxed;
        check(create(&value_), action);
    }
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() {
        const Current current(context_);
        const RelaxedCapture relaxed;
        (api().*Destroy)(value_);
    }

    [[nodiscard]] const Value& get() const noexcept { return value_; }
    [[nodiscard]] Handle context() const noexcept { return context_; }

private:
    Handle context_;
    Value value_ = {};
};

} // namespace transom::compute::cuda
