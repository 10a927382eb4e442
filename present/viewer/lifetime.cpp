#include "present/viewer/lifetime.hpp"

#include <cstdio>

namespace transom::present {

using namespace std::chrono_literals;

void Lifetime::check() const {
    const std::scoped_lock lock(mutex_);
    if (error_) {
        throw Error(error_->what());
    }
    if (!subscription_.bridge_closed()) {
        subscription_.check();
    }
}

void Lifetime::check_can_draw() const {
    check();
    subscription_.check();
}

void Lifetime::pause(bool paused) {
    const std::scoped_lock lock(mutex_);
    subscription_.pause(paused && open_);
}

bool Lifetime::close() noexcept {
    {
        const std::scoped_lock lock(mutex_);
        if (!open_.exchange(false)) {
            return false;
        }
        subscription_.pause(false);
        changed_.notify_all();
    }
    // ThreadSanitizer follows a timed lock on the system clock only.
    if (const std::unique_lock no_lease(lease_mutex_, std::chrono::system_clock::now() + 1s);
        no_lease) {
        subscription_.set_active(false);
        active_ = false;
    }
    subscription_.wake();
    return true;
}

bool Lifetime::await_closing(Clock::duration timeout) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, timeout, [&] { return !is_open(); });
}

bool Lifetime::stop() noexcept {
    stopping_ = true;
    subscription_.wake();
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, 100ms, [&] { return has_ended(); })) {
        if (is_stuck(2s)) {
            return false;
        }
    }
    return true;
}

bool Lifetime::set_active(bool for_targets, bool for_captures) {
    const std::scoped_lock no_lease(lease_mutex_);
    const bool wanted = (for_targets && open_) || for_captures;
    if (std::exchange(active_, wanted) == wanted) {
        return false;
    }
    subscription_.set_active(wanted);
    return wanted;
}

std::unique_lock<std::timed_mutex> Lifetime::hold_active() {
    std::unique_lock lock(lease_mutex_);
    if (!active_) {
        lock.unlock();
    }
    return lock;
}

void Lifetime::fail(const std::exception& error) noexcept {
    if (const auto* known = dynamic_cast<const Error*>(&error)) {
        subscription_.report(*known);
    }
    if (subscription_.bridge_closed()) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    try {
        // Everyone gets the same words for the same trouble.
        subscription_.check();
        error_.emplace(error.what());
    } catch (const Error& lasting) {
        error_.emplace(lasting.what());
    }
    std::fprintf(stderr, "transom: the viewer has closed: %s\n", error_->what());
}

void Lifetime::end() noexcept {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
}

} // namespace transom::present
