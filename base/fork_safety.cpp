#include "base/fork_safety.hpp"

#include <pthread.h>

#include <atomic>

namespace transom::base {

// getpid() would be a system call in every call of a frame.
std::uint64_t fork_count() noexcept {
    static std::atomic<std::uint64_t> forks = 0;
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { ++forks; });
    return forks.load(std::memory_order_relaxed);
}

} // namespace transom::base
