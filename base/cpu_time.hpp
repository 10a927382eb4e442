// How much CPU time threads have used. A Vulkan driver that draws on the CPU does so on threads of
// its own, and their time is what its pictures cost.
#pragma once

#include "base/seconds.hpp"

#include <transom/api.hpp>

#include <sys/types.h>

#include <chrono>
#include <ctime>
#include <functional>
#include <mutex>
#include <vector>

namespace transom::base {

/// Zero for the clock of a thread or a process that has ended.
TRANSOM_API Seconds read_clock(clockid_t clock) noexcept;

/// The threads that a driver started while it was opened. Thread-safe.
class TRANSOM_API DriverThreads {
public:
    /// Runs `open`, and returns the ids of the driver's threads that it started. The program can be
    /// starting threads of its own meanwhile. None where /proc is not mounted.
    static std::vector<pid_t> started_by(const std::function<void()>& open);

    void follow(std::vector<pid_t> threads);
    /// Their CPU time since the last call. Several viewers can call it, and none is counted twice.
    Seconds take_time();

private:
    std::mutex mutex_;
    std::vector<pid_t> threads_;
    Seconds taken_ = {};
};

} // namespace transom::base
