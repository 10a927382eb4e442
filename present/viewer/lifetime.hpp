#pragma once

#include "interop/subscription.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace transom::present {

/// How far a viewer has got: open, closed but still taking captures, stopping, and ended. The
/// render loop can be stuck in the window system at any of them, so nothing waits for it without
/// limit. Thread-safe.
class Lifetime {
public:
    using Clock = std::chrono::steady_clock;

    explicit Lifetime(interop::Subscription& subscription) : subscription_(subscription) {}

    [[nodiscard]] bool is_open() const noexcept { return open_ && !subscription_.has_ended(); }
    [[nodiscard]] bool is_stopping() const noexcept { return stopping_; }
    [[nodiscard]] bool has_ended() const noexcept { return ended_; }
    /// Whether the window system has held the loop for so long.
    [[nodiscard]] bool is_stuck(Clock::duration patience) const noexcept {
        return blocked_since_.load() < Clock::now() - patience;
    }

    /// Throws if the viewer has failed. `Bridge::close` is no failure of the viewer's.
    void check() const;
    /// The same, and throws for a closed bridge too.
    void check_can_draw() const;

    /// A viewer that has closed can resume nobody, so it pauses nobody either.
    void pause(bool paused);
    /// Lets the producers go on, without waiting for the loop. False if it was closed already.
    bool close() noexcept;
    /// False if the time ran out.
    bool await_closing(Clock::duration timeout);
    /// Has the loop end, and waits for that. False if it is stuck.
    bool stop() noexcept;

    // ---- For the render loop ----

    /// Marks a call that the window system can block.
    class Blocking {
    public:
        explicit Blocking(Lifetime& lifetime) noexcept : since_(lifetime.blocked_since_) {
            since_ = Clock::now();
        }
        Blocking(const Blocking&) = delete;
        Blocking& operator=(const Blocking&) = delete;
        ~Blocking() { since_ = Clock::time_point::max(); }

    private:
        std::atomic<Clock::time_point>& since_;
    };

    /// Makes the subscription active if captures need that, or if targets do and the viewer is
    /// open. True if it was not before.
    bool set_active(bool for_targets, bool for_captures);
    /// Keeps it active for the length of a lease. The result holds nothing if it is not.
    [[nodiscard]] std::unique_lock<std::timed_mutex> hold_active();

    /// Keeps the error for `check`, and prints it.
    void fail(const std::exception& error) noexcept;
    void end() noexcept;

private:
    interop::Subscription& subscription_;
    std::atomic<bool> open_ = true;
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> ended_ = false;
    std::atomic<Clock::time_point> blocked_since_ = Clock::time_point::max();

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Error> error_;

    std::timed_mutex lease_mutex_;
    bool active_ = true;
};

} // namespace transom::present
