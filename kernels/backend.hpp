// The few names that differ between nvcc, hipcc and the host compiler.
// Only the examples need this. Transom works with any kernel that is launched on its stream.
#pragma once

#include <transom/stream.hpp>

#include <stdexcept>
#include <string>

// KERNELS_GPU is defined when nvcc or hipcc builds this file, and KERNELS_API(Malloc) is then
// cudaMalloc or hipMalloc. KERNELS_ON_DEVICE is defined only in their pass that makes device code.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define KERNELS_GPU
#define KERNELS_API(name) hip##name
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#define KERNELS_GPU
#define KERNELS_API(name) cuda##name
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KERNELS_ON_DEVICE
#endif

#define KERNELS_PRAGMA(...) _Pragma(#__VA_ARGS__)

// KERNEL_SUM(a, b) goes before a thread's inner loop that adds to a and b. A GPU unrolls the loop,
// and the host vectorises it. KERNEL_UNROLL goes before a loop with a small, fixed trip count.
#ifdef KERNELS_GPU
#define KERNEL_FUNCTION __host__ __device__
#else
#define KERNEL_FUNCTION
#endif
#if defined(KERNELS_ON_DEVICE)
#define KERNEL_SUM(...) KERNELS_PRAGMA(unroll 8)
#define KERNEL_UNROLL KERNELS_PRAGMA(unroll)
#elif defined(KERNELS_GPU)
#define KERNEL_SUM(...)
#define KERNEL_UNROLL
#else
#define KERNEL_SUM(...) KERNELS_PRAGMA(omp simd reduction(+ : __VA_ARGS__))
#define KERNEL_UNROLL KERNELS_PRAGMA(GCC unroll 32)
#endif

namespace kernels {

/// The default stream of the back end that compiles this file.
#if defined(__HIP__)
constexpr transom::Stream default_stream = transom::hip;
#elif defined(__CUDACC__)
constexpr transom::Stream default_stream = transom::cuda;
#else
constexpr transom::Stream default_stream = transom::host;
#endif

#ifdef KERNELS_GPU
inline KERNELS_API(Stream_t) native(transom::Stream stream) {
    return static_cast<KERNELS_API(Stream_t)>(stream.handle());
}

/// Throws if a call to the vendor's runtime failed.
inline void check(KERNELS_API(Error_t) result, const std::string& what) {
    if (result != KERNELS_API(Success)) {
        throw std::runtime_error(what + ": " + KERNELS_API(GetErrorString)(result));
    }
}
#endif

/// How many groups of `size` cover `count`.
KERNEL_FUNCTION constexpr int groups_for(int count, int size) {
    return (count + size - 1) / size;
}

// In place of std::min, std::max and std::clamp, which nvcc does not allow in device code.
template <class T>
KERNEL_FUNCTION constexpr T least(T a, T b) {
    return b < a ? b : a;
}
template <class T>
KERNEL_FUNCTION constexpr T most(T a, T b) {
    return a < b ? b : a;
}
template <class T>
KERNEL_FUNCTION constexpr T clamped(T value, T low, T high) {
    return least(most(value, low), high);
}

/// Adds to an int, an unsigned or an unsigned long long in global or shared memory, and returns the
/// old value. There is no float version, since its sum would depend on the threads' order.
template <class T>
KERNEL_FUNCTION T atomic_add(T* address, T value) {
#ifdef KERNELS_ON_DEVICE
    return atomicAdd(address, value);
#else
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#endif
}

} // namespace kernels
