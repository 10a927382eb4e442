// Device memory that a simulation keeps for itself, and does not share with the viewer.
#pragma once

#include "kernels/backend.hpp"

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace kernels {

/// Enqueues zeroing.
template <class T>
void zero([[maybe_unused]] transom::Stream stream, T* memory, std::size_t count) {
#ifdef KERNELS_GPU
    check(KERNELS_API(MemsetAsync)(memory, 0, count * sizeof(T), native(stream)), "zeroing memory");
#else
    std::memset(static_cast<void*>(memory), 0, count * sizeof(T));
#endif
}

/// Copies in any direction, after the stream's earlier work, and waits for that.
template <class T>
void copy_now([[maybe_unused]] transom::Stream stream, T* to, const T* from, std::size_t count) {
#ifdef KERNELS_GPU
    check(KERNELS_API(MemcpyAsync)(to, from, count * sizeof(T), KERNELS_API(MemcpyDefault),
                                   native(stream)),
          "copying memory");
    check(KERNELS_API(StreamSynchronize)(native(stream)), "waiting for the GPU");
#else
    std::memcpy(static_cast<void*>(to), from, count * sizeof(T));
#endif
}

/// Waits for the stream.
template <class T>
std::vector<T> download(transom::Stream stream, const T* from, std::size_t count) {
    std::vector<T> values(count);
    copy_now(stream, values.data(), from, count);
    return values;
}

/// Owns device memory for at least one element.
template <class T>
class Buffer {
public:
    /// Zeroed.
    Buffer(transom::Stream stream, std::size_t count) : data_(allocate(count)), size_(count) {
        zero(stream, data(), count);
    }
    Buffer(transom::Stream stream, const std::vector<T>& values)
        : data_(allocate(values.size())), size_(values.size()) {
        copy_now(stream, data(), values.data(), size_);
    }

    [[nodiscard]] T* data() const { return data_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Waits for the stream.
    [[nodiscard]] std::vector<T> read(transom::Stream stream) const {
        return download(stream, data(), size_);
    }

private:
    struct Free {
        void operator()(T* memory) const {
#ifdef KERNELS_GPU
            static_cast<void>(KERNELS_API(Free)(memory));
#else
            std::free(memory);
#endif
        }
    };

    static T* allocate(std::size_t count) {
        constexpr std::size_t line = 64;
        const std::size_t bytes = (count * sizeof(T) + line - 1) / line * line;
        const std::string what = "allocating " + std::to_string(bytes) + " bytes";
        void* memory = nullptr;
#ifdef KERNELS_GPU
        check(KERNELS_API(Malloc)(&memory, bytes), what);
#else
        memory = std::aligned_alloc(line, bytes);
        if (memory == nullptr) {
            throw std::runtime_error(what + ": out of memory; ask for less");
        }
#endif
        return static_cast<T*>(memory);
    }

    std::unique_ptr<T, Free> data_;
    std::size_t size_;
};

} // namespace kernels
