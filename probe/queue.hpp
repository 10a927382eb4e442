// Work on a CUDA, HIP or host stream with no compiler: the driver's own memset, memcpy and host
// functions stand in for kernels. The selftest, the benchmarks and the tests all write this way.
#pragma once

#include <transom/stream.hpp>
#include <transom/texels.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace probe {

/// A stream of its own on one device. On the host, work is done before each call returns.
/// Failures throw transom::Error. The caller's current device and context stay as they were.
class Queue {
public:
    using Memory = std::shared_ptr<void>;
    using Work = std::function<void()>;

    static std::unique_ptr<Queue> open(transom::Backend backend, int ordinal = 0);

    Queue() = default;
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    /// Waits for the stream.
    virtual ~Queue() = default;

    [[nodiscard]] virtual transom::Stream stream() const = 0;

    /// Free it before the queue, once its work has finished.
    virtual Memory allocate(std::size_t bytes) = 0;
    virtual Memory allocate_pinned(std::size_t bytes) = 0;
    /// Page-locks host memory until the result is gone. Null where the driver cannot.
    virtual Memory pin(void* data, std::size_t bytes) = 0;

    virtual void fill(void* to, std::uint32_t word, std::size_t words) = 0;
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
    /// Holds the stream while `work` runs on a thread of the driver's.
    virtual void call(Work work) = 0;
    virtual void synchronize() = 0;

    void pause(std::chrono::microseconds duration);

    /// Copies packed rows from host memory into one level of a texture.
    template <class T>
    void copy_level(const transom::Texels<T>& level, const T* from) {
        copy_rows({level.surface, level.data, level.pitch, sizeof(T) * level.width, level.height},
                  from);
    }

protected:
    struct Rows {
        unsigned long long surface;
        void* data;
        std::size_t pitch;
        std::size_t row_bytes;
        int count;
    };
    virtual void copy_rows(const Rows& to, const void* from);
};

} // namespace probe
