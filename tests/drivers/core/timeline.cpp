#include "drivers/core/timeline.hpp"

#include "drivers/core/core.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace rig::core {

Timeline::Timeline(Backing backing, std::uint64_t initial)
    : backing_(std::move(backing)), highest_promise_(initial) {}

std::uint64_t Timeline::refresh() {
    const std::uint64_t value = backing_.value();
    pending_.erase(pending_.begin(), pending_.upper_bound(value));
    return value;
}

void Timeline::promise(std::string_view entry_point, std::uint64_t value) {
    const std::lock_guard lock(mutex_);
    if (detached_) {
        return;
    }
    if (const std::uint64_t now = refresh(); value <= now) {
        breach(entry_point, fmt::format("signal of {} does not exceed the value {}", value, now));
    } else if (!pending_.insert(value).second) {
        breach(entry_point, fmt::format("a signal of {} is already pending", value));
    }
    highest_promise_ = std::max(highest_promise_, value);
}

void Timeline::withdraw(std::uint64_t value) {
    const std::lock_guard lock(mutex_);
    pending_.erase(value);
}

bool Timeline::check_wait(std::string_view entry_point, std::uint64_t value) {
    const std::lock_guard lock(mutex_);
    if (value > highest_promise_) {
        breach(entry_point, fmt::format("wait for {} enqueued before its signal; the highest "
                                        "signal so far is {}",
                                        value, highest_promise_));
    }
    return value <= highest_promise_;
}

void Timeline::signal(std::string_view entry_point, std::uint64_t value, bool promised) {
    const std::lock_guard lock(mutex_);
    if (detached_ || (promised && pending_.erase(value) == 0)) {
        return; // Already reported, or withdrawn.
    }
    if (const std::uint64_t now = refresh(); value <= now) {
        breach(entry_point, fmt::format("signal of {} does not exceed the value {}", value, now));
    } else if (!pending_.empty() && value >= *pending_.begin()) {
        breach(entry_point, fmt::format("signal of {} is not below the pending signal of {}", value,
                                        *pending_.begin()));
    } else {
        highest_promise_ = std::max(highest_promise_, value);
        backing_.signal(value);
        return;
    }
    // The signal is dropped, since lavapipe's timeline would otherwise run backwards.
}

void Timeline::force(std::uint64_t value) {
    const auto deadline = Clock::now() + std::chrono::seconds(1);
    std::unique_lock lock(mutex_);
    while (refresh() < value) {
        if (pending_.empty() || *pending_.begin() > value || Clock::now() > deadline) {
            highest_promise_ = std::max(highest_promise_, value);
            backing_.signal(value);
            continue;
        }
        lock.unlock();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        lock.lock();
    }
}

bool Timeline::poll(std::uint64_t value) {
    {
        const std::lock_guard lock(mutex_);
        if (detached_) {
            return true;
        }
        ++waiters_;
    }
    const bool reached = backing_.wait(value);
    --waiters_;
    return reached;
}

void Timeline::detach() {
    {
        const std::lock_guard lock(mutex_);
        detached_ = true;
    }
    while (waiters_ > 0) {
        std::this_thread::yield();
    }
}

} // namespace rig::core
