// A Vulkan timeline semaphore as the layer and the CUDA stand-in both see it. lavapipe holds the
// value; this holds the signals that have been promised, by a submit or on a stream.
#pragma once

#include "drivers/core/exports.hpp"

#include <mutex>
#include <set>

#pragma GCC visibility push(default)
namespace rig::core {

class Timeline : public Export {
public:
    /// lavapipe's semaphore.
    struct Backing {
        std::function<std::uint64_t()> value;
        std::function<void(std::uint64_t)> signal;
        /// Gives up after a few milliseconds.
        std::function<bool(std::uint64_t)> wait;
    };

    Timeline(Backing backing, std::uint64_t initial);

    void promise(std::string_view entry_point, std::uint64_t value);
    void withdraw(std::uint64_t value);

    /// Reports a breach, and returns false, if no signal that satisfies the wait is enqueued.
    bool check_wait(std::string_view entry_point, std::uint64_t value);

    /// Signals now, or reports why that is not allowed. `promised` if this keeps a promise.
    void signal(std::string_view entry_point, std::uint64_t value, bool promised);

    /// For a lost device, whose owner cannot learn the value and so cannot keep the rules.
    void force(std::uint64_t value);

    /// Waits a few milliseconds at most. True once the value is reached or the semaphore is gone.
    bool poll(std::uint64_t value);

    /// The VkSemaphore is about to be destroyed.
    void detach();

private:
    /// The value, after forgetting the promises that it has kept.
    std::uint64_t refresh();

    std::mutex mutex_;
    Backing backing_;
    bool detached_ = false;
    std::atomic<int> waiters_ = 0;
    std::uint64_t highest_promise_;
    std::set<std::uint64_t> pending_;
};

} // namespace rig::core
#pragma GCC visibility pop
