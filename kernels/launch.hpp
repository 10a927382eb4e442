// What lets one kernel source compile under nvcc, hipcc and the host compiler.
//
// A kernel is a copyable struct of its arguments with a `KERNEL_FUNCTION operator()(x, y) const`.
// Transom itself asks for none of this: it takes a stream, and any kernel launched on it.
#pragma once

#include <transom/stream.hpp>

#include <stdexcept>
#include <string>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNEL_FUNCTION __host__ __device__
#else
#define KERNEL_FUNCTION
#endif

namespace kernels {

// `default_stream` is that of the back end which compiles this file. `check` throws if a call to
// its runtime failed.
#if defined(__HIP__)

constexpr transom::Stream default_stream = transom::hip;
using NativeStream = hipStream_t;

inline hipError_t last_error() {
    return hipGetLastError();
}

inline void check(hipError_t result, const char* what) {
    if (result != hipSuccess) {
        throw std::runtime_error(std::string(what) + ": " + hipGetErrorString(result));
    }
}

#elif defined(__CUDACC__)

constexpr transom::Stream default_stream = transom::cuda;
using NativeStream = cudaStream_t;

inline cudaError_t last_error() {
    return cudaGetLastError();
}

inline void check(cudaError_t result, const char* what) {
    if (result != cudaSuccess) {
        throw std::runtime_error(std::string(what) + ": " + cudaGetErrorString(result));
    }
}

#else

constexpr transom::Stream default_stream = transom::host;

#endif

#if defined(__HIP__) || defined(__CUDACC__)
template <class Kernel>
__global__ void each_cell(int width, int height, Kernel kernel) {
    const auto x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const auto y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x < width && y < height) {
        kernel(x, y);
    }
}
#endif

/// Enqueues `kernel(x, y)` for each cell of a grid, in no particular order. On the host it has run
/// by the time this returns. Throws if the launch fails.
template <class Kernel>
void launch([[maybe_unused]] transom::Stream stream, int width, int height, const Kernel& kernel) {
    if (width <= 0 || height <= 0) {
        return;
    }
#if defined(__HIP__) || defined(__CUDACC__)
    // A warp writes 32 neighbours of one row.
    const dim3 block(32, 8);
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    const auto native = static_cast<NativeStream>(stream.handle());
    // clang-format off
    each_cell<<<grid, block, 0, native>>>(width, height, kernel);
    // clang-format on
    check(last_error(), "launching a kernel");
#else
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            kernel(x, y);
        }
    }
#endif
}

} // namespace kernels
