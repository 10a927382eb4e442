#include "present/viewer/lifetime.hpp"

#include "base/log.hpp"
#include "present/viewer/pause_timer.hpp"

#include <fmt/format.h>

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

std::string Lifetime::describe_resuming() const {
    return subscription_.activity().is_paused ? "still paused elsewhere, but one pause has ended"
                                              : "resumed";
}

void Lifetime::pause(bool paused, By by) {
    std::unique_lock lock(mutex_);
    if (!open_) {
        return;
    }
    subscription_.pause(paused);
    is_paused_by_user_ = paused && by == By::user;
    lock.unlock();
    if (by == By::user) {
        base::log(
            LogLevel::info,
            paused ? fmt::format("paused from a page or a window; the program goes on when it is "
                                 "resumed there, or {} s after the last of them has gone",
                                 PauseTimer::patience.count())
                   : describe_resuming() + " from a page or a window");
    }
}

void Lifetime::end_users_pause(const char* why) noexcept {
    std::unique_lock lock(mutex_);
    if (is_paused_by_user_.exchange(false)) {
        subscription_.pause(false);
        lock.unlock();
        base::log(LogLevel::info, describe_resuming() + ", as " + why);
    }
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
    end_users_pause("the page or the window has closed");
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

void Lifetime::fail(const std::exception& error, bool is_logged) noexcept {
    if (const auto* known = dynamic_cast<const Error*>(&error)) {
        subscription_.report(*known);
    }
    if (subscription_.bridge_closed()) {
        return;
    }
    std::unique_lock lock(mutex_);
    try {
        // Everyone gets the same words for the same trouble.
        subscription_.check();
        error_.emplace(error.what());
    } catch (const Error& fatal) {
        error_.emplace(fatal.what());
    }
    const std::string message = std::string("the viewer has closed: ") + error_->what();
    lock.unlock();
    if (!is_guest_ && is_logged) {
        base::log(LogLevel::error, message);
    }
}

void Lifetime::end() noexcept {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
}

} // namespace transom::present
