// The few names that differ between nvcc, hipcc and the host compiler.
// Transom itself asks for none of this: it takes a stream, and any kernel launched on it.
#pragma once

#include <transom/stream.hpp>

#include <stdexcept>
#include <string>

// KERNELS_GPU: a vendor's compiler builds this file. KERNELS_API(Malloc) is then its cudaMalloc or
// hipMalloc. KERNELS_ON_DEVICE: and this pass makes the GPU's code.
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
// and the host vectorises it. KERNEL_UNROLL goes before a loop of a few, fixed turns.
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

// The standard library's own are host functions to nvcc.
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

/// Adds to an int, an unsigned or an unsigned long long in global or shared memory, and gives what
/// was there. Integers add up to the same in any order, which keeps a run repeatable.
template <class T>
KERNEL_FUNCTION T atomic_add(T* address, T value) {
#ifdef KERNELS_ON_DEVICE
    return atomicAdd(address, value);
#else
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#endif
}

} // namespace kernels
