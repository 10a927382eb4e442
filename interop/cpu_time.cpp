#include "interop/cpu_time.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>
#include <utility>

namespace transom::interop {
namespace {

/// What pthread_getcpuclockid gives, for a thread of which only Linux's id is known.
clockid_t clock_of(pid_t thread) noexcept {
    constexpr unsigned one_threads_run_time = 6;
    return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | one_threads_run_time);
}

} // namespace

Seconds read_clock(clockid_t clock) noexcept {
    timespec time = {};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::vector<pid_t> list_threads() {
    std::vector<pid_t> threads;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", unreadable)) {
        threads.push_back(std::stoi(entry.path().filename()));
    }
    std::ranges::sort(threads);
    return threads;
}

void DriverThreads::find(const std::vector<pid_t>& before) {
    const std::scoped_lock lock(mutex_);
    std::ranges::set_difference(list_threads(), before, std::back_inserter(threads_));
}

Seconds DriverThreads::take_time() {
    const std::scoped_lock lock(mutex_);
    Seconds total = {};
    for (const pid_t thread : threads_) {
        total += read_clock(clock_of(thread));
    }
    return std::max(total - std::exchange(taken_, total), Seconds{});
}

} // namespace transom::interop
