// Launches one kernel source on a GPU or on the host's cores.
//
// A kernel is a copyable struct of its arguments. A plain one has `operator()(x, y) const`. A tiled
// one has a number of `threads`, a struct `Shared` for shared memory, and
// `operator()(Block<threads>, Shared&) const`, which does all of its work in phases. A phase is the
// code between two barriers: a GPU ends it with __syncthreads, and the host loops over the threads.
#pragma once

#include "kernels/backend.hpp"

#include <cstring>

// The host compiles each kernel for AVX2 as well, and picks when the program loads.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define KERNELS_VECTORISED __attribute__((flatten, target_clones("avx2", "default")))
#else
#define KERNELS_VECTORISED __attribute__((flatten))
#endif

#ifdef KERNELS_GPU
#define KERNELS_LANES
#else
#define KERNELS_LANES KERNELS_PRAGMA(omp simd)
#endif

namespace kernels {

/// Neighbouring threads that take the same branches: whole warps, or the host's vector lanes.
template <int Size>
struct Team {
    /// Its place in the block.
    int index;

    /// Runs `work(thread)` for each of its threads.
    template <class Work>
    KERNEL_FUNCTION void each(const Work& work) const {
#ifdef KERNELS_ON_DEVICE
        work(static_cast<int>(threadIdx.x));
#else
        KERNELS_LANES
        for (int thread = index * Size; thread < (index + 1) * Size; ++thread) {
            work(thread);
        }
#endif
    }
};

/// One block of a tiled kernel. Code outside a phase must do the same in all of its threads. If
/// such code reads shared memory, put a phase, as a barrier, before any phase that overwrites it.
template <int Threads>
struct Block {
    /// Its place in the grid.
    int x;
    int y;

    /// Runs `work(thread)` for each thread, and then waits for all of them. So a thread may read
    /// what another wrote in an earlier phase, but not in this one.
    template <class Work>
    KERNEL_FUNCTION void phase(const Work& work) const {
#if defined(KERNELS_ON_DEVICE)
        work(static_cast<int>(threadIdx.x));
        __syncthreads();
#elif defined(KERNELS_SCRAMBLED)
        // For tests: a scrambled order exposes a phase that reads what another thread writes in it.
        for (int turn = 0; turn < Threads; ++turn) {
            work((turn * 1031 + 17 + x + y) % Threads);
        }
#else
        for (int thread = 0; thread < Threads; ++thread) {
            work(thread);
        }
#endif
    }

    /// A phase that runs `work(Team<Size>)` for each team.
    template <int Size, class Work>
    KERNEL_FUNCTION void phase_in_teams(const Work& work) const {
        static_assert(Threads % Size == 0);
#ifdef KERNELS_ON_DEVICE
        phase([&](int thread) { work(Team<Size>{thread / Size}); });
#else
        Block<Threads / Size>{x, y}.phase([&](int team) { work(Team<Size>{team}); });
#endif
    }
};

/// A value that each thread keeps from phase to phase: a register on a GPU. Index it by the thread.
template <class T, int Threads>
class PerThread {
public:
#ifdef KERNELS_ON_DEVICE
    KERNEL_FUNCTION T& operator[](int /*thread*/) { return values_[0]; }

private:
    T values_[1];
#else
    KERNEL_FUNCTION T& operator[](int thread) { return values_[thread]; }

private:
    T values_[Threads];
#endif
};

/// Leaves the sum of one value for each thread in `values[0]`, added in a fixed order.
template <int Threads, class T>
KERNEL_FUNCTION void sum_block(Block<Threads> block, T (&values)[Threads]) {
    static_assert((Threads & (Threads - 1)) == 0, "the threads must be a power of two");
    for (int half = Threads / 2; half > 0; half /= 2) {
        block.phase([&](int thread) {
            if (thread < half) {
                values[thread] += values[thread + half];
            }
        });
    }
}

namespace detail {

#ifdef KERNELS_GPU

template <class Kernel>
__global__ void each_cell(int width, int height, Kernel kernel) {
    const auto x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const auto y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x < width && y < height) {
        kernel(x, y);
    }
}

template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads) each_block(Kernel kernel) {
    __shared__ typename Kernel::Shared shared;
    kernel(Block<Kernel::threads>{static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)},
           shared);
}

#else

// The kernel is copied, so that the compiler knows that no store changes its arguments.
template <class Kernel>
KERNELS_VECTORISED void run_cells(const Kernel& arguments, int first, int end, int y) {
    const Kernel kernel = arguments;
#pragma omp simd
    for (int x = first; x < end; ++x) {
        kernel(x, y);
    }
}

template <class Kernel>
KERNELS_VECTORISED void run_block(const Kernel& arguments, int x, int y) {
    const Kernel kernel = arguments;
    typename Kernel::Shared shared;
#ifdef KERNELS_SCRAMBLED
    std::memset(static_cast<void*>(&shared), 0xff, sizeof(shared));
#endif
    kernel(Block<Kernel::threads>{x, y}, shared);
}

#endif

} // namespace detail

/// Enqueues `kernel(x, y)` for each cell of a grid, in no particular order. On the host it has run
/// by the time this returns. Throws if the launch fails.
template <class Kernel>
void launch([[maybe_unused]] transom::Stream stream, int width, int height, const Kernel& kernel) {
    if (width <= 0 || height <= 0) {
        return;
    }
#ifdef KERNELS_GPU
    // A warp takes 32 neighbours of one row.
    const dim3 block = height == 1 ? dim3(256) : dim3(32, 8);
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    // clang-format off
    detail::each_cell<<<grid, block, 0, native(stream)>>>(width, height, kernel);
    // clang-format on
    check(KERNELS_API(GetLastError)(), "launching a kernel");
#else
    constexpr int run = 1024;
    const int runs = groups_for(width, run);
#pragma omp parallel for collapse(2) schedule(guided) if (runs > 1 || height > 1)
    for (int y = 0; y < height; ++y) {
        for (int part = 0; part < runs; ++part) {
            detail::run_cells(kernel, part * run, least(width, (part + 1) * run), y);
        }
    }
#endif
}

/// The same for a tiled kernel, with a grid of blocks that is at most 65,535 high.
template <class Kernel>
void launch_blocks([[maybe_unused]] transom::Stream stream, int columns, int rows,
                   const Kernel& kernel) {
    static_assert(sizeof(typename Kernel::Shared) <= std::size_t{48} * 1024,
                  "no GPU promises more");
    static_assert(Kernel::threads % 32 == 0 && Kernel::threads <= 1024);
    if (columns <= 0 || rows <= 0) {
        return;
    }
#ifdef KERNELS_GPU
    // clang-format off
    detail::each_block<<<dim3(columns, rows), Kernel::threads, 0, native(stream)>>>(kernel);
    // clang-format on
    check(KERNELS_API(GetLastError)(), "launching a kernel");
#else
#pragma omp parallel for collapse(2) schedule(dynamic) if (columns > 1 || rows > 1)
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            detail::run_block(kernel, x, y);
        }
    }
#endif
}

} // namespace kernels
