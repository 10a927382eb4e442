#include "base/cpu_time.hpp"

#include "base/thread.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <future>
#include <iterator>
#include <string>
#include <utility>

namespace transom::base {
namespace {

/// What pthread_getcpuclockid gives, for a thread of which only Linux's id is known.
clockid_t clock_of(pid_t thread) noexcept {
    constexpr unsigned one_threads_run_time = 6;
    return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | one_threads_run_time);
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

constexpr const char* opener_name = "transom-vulkan";

/// A thread inherits the name of the one that starts it, unless Mesa or SwiftShader renames it.
bool is_driver_thread(pid_t thread) {
    std::string name;
    std::ifstream("/proc/self/task/" + std::to_string(thread) + "/comm") >> name;
    return name == opener_name || name.starts_with("llvmpipe") || name.starts_with("Thread<");
}

} // namespace

Seconds read_clock(clockid_t clock) noexcept {
    timespec time = {};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::vector<pid_t> DriverThreads::started_by(const std::function<void()>& open) {
    const std::vector<pid_t> before = list_threads();
    std::packaged_task<void()> opening(open);
    start_thread(opener_name, std::ref(opening)).join();
    opening.get_future().get();
    std::vector<pid_t> threads;
    std::ranges::set_difference(list_threads(), before, std::back_inserter(threads));
    std::erase_if(threads, std::not_fn(is_driver_thread));
    return threads;
}

void DriverThreads::follow(std::vector<pid_t> threads) {
    const std::scoped_lock lock(mutex_);
    threads_ = std::move(threads);
}

Seconds DriverThreads::take_time() {
    const std::scoped_lock lock(mutex_);
    Seconds total = {};
    for (const pid_t thread : threads_) {
        total += read_clock(clock_of(thread));
    }
    return std::max(total - std::exchange(taken_, total), Seconds{});
}

} // namespace transom::base
