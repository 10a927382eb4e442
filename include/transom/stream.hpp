#pragma once

#include <transom/api.hpp>

#include <cstddef>

// The two vendors' headers cannot share a file, and these are all that a stream needs of them.
struct CUstream_st;  // NOLINT(readability-identifier-naming)
struct ihipStream_t; // NOLINT(readability-identifier-naming)

namespace transom {

enum class Backend { host, cuda, hip };

/// "host", "cuda" or "hip".
TRANSOM_API const char* to_string(Backend backend) noexcept;

namespace detail {

// What a null stream means is a compiler flag of the file that names it.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
constexpr bool null_is_per_thread = true;
#else
constexpr bool null_is_per_thread = false;
#endif

} // namespace detail

/// A borrowed cudaStream_t or hipStream_t, or one of `host`, `cuda` and `hip` below.
class Stream {
public:
    constexpr Stream(CUstream_st* stream, bool per_thread = detail::null_is_per_thread) noexcept
        : Stream(Backend::cuda, stream, per_thread) {}
    constexpr Stream(ihipStream_t* stream, bool per_thread = detail::null_is_per_thread) noexcept
        : Stream(Backend::hip, stream, per_thread) {}
    Stream(std::nullptr_t) = delete; // A bare null names no vendor: use transom::cuda or ::hip.
    Stream(int) = delete;            // A bare 0 names no vendor: use transom::cuda or ::hip.

    /// For a handle that has lost its type. `per_thread` says which default stream null means.
    constexpr Stream(Backend backend, void* handle, bool per_thread = false) noexcept
        : backend_(backend), handle_(handle), per_thread_(per_thread && handle == nullptr) {}

    [[nodiscard]] constexpr Backend backend() const noexcept { return backend_; }

    /// The vendor's handle. Both vendors spell the per-thread default stream as 2.
    [[nodiscard]] void* handle() const noexcept {
        return per_thread_ ? reinterpret_cast<void*>(std::size_t{2}) : handle_;
    }

private:
    Backend backend_;
    void* handle_;
    bool per_thread_;
};

/// CPU code: the calling thread is the stream.
constexpr Stream host{Backend::host, nullptr};

/// The current device's default stream.
constexpr Stream cuda{Backend::cuda, nullptr, detail::null_is_per_thread};
constexpr Stream hip{Backend::hip, nullptr, detail::null_is_per_thread};

} // namespace transom
