#pragma once

#include "compute/cuda/api.hpp"

namespace transom::compute::cuda {

/// Makes a context current for one scope. If it cannot, the calls in the scope report why.
class ScopedContext {
public:
    explicit ScopedContext(Handle context) noexcept
        : pushed_(api().cuCtxPushCurrent_v2(context) == success) {}
    ScopedContext(const ScopedContext&) = delete;
    ScopedContext& operator=(const ScopedContext&) = delete;
    ~ScopedContext() {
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

/// Owns a CUDA object in a context, which the Api member `Destroy` releases.
template <class Value, auto Destroy>
class UniqueHandle {
public:
    /// `create` gets where to put the value, with the context current.
    template <class Create>
    UniqueHandle(Handle context, std::string_view action, Create create) : context_(context) {
        const ScopedContext current(context_);
        const RelaxedCapture relaxed;
        check(create(&value_), action);
    }
    UniqueHandle(const UniqueHandle&) = delete;
    UniqueHandle& operator=(const UniqueHandle&) = delete;
    ~UniqueHandle() {
        const ScopedContext current(context_);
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
