#pragma once

#include "interop/api/subscription.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace transom::present {

/// The stages of a viewer's life: open, then closed (no window or page, but captures still work),
/// then stopping (the handle is being destroyed), then ended (the render loop has returned). The
/// window system can block the loop at any stage, so no wait for the loop is without a limit.
/// Thread-safe.
class Lifetime {
public:
    using Clock = std::chrono::steady_clock;

    /// A guest's failure is not logged, because `transom attach` reports it.
    Lifetime(interop::Subscription& subscription, bool is_guest)
        : subscription_(subscription), is_guest_(is_guest) {}

    [[nodiscard]] bool is_open() const noexcept { return open_ && !subscription_.has_ended(); }
    [[nodiscard]] bool is_stopping() const noexcept { return stopping_; }
    [[nodiscard]] bool has_ended() const noexcept { return ended_; }
    /// Whether the loop has been inside one `Blocking` scope for longer than `patience`.
    [[nodiscard]] bool is_stuck(Clock::duration patience) const noexcept {
        return blocked_since_.load() < Clock::now() - patience;
    }

    /// Throws if the viewer has failed. `Bridge::close` is no failure of the viewer's.
    void check() const;
    /// The same, and throws for a closed bridge too.
    void check_can_draw() const;

    enum class By { program, user };
    /// Does nothing once the viewer has closed, since nobody could resume then. A user's pause is
    /// logged. A pause by the program replaces a user's.
    void pause(bool paused, By by);
    [[nodiscard]] bool is_paused_by_user() const noexcept { return is_paused_by_user_; }
    /// Ends a user's pause, and logs why.
    void end_users_pause(const char* why) noexcept;
    /// Ends this viewer's pause and stops it holding producers back, without waiting for the loop.
    /// False if it was closed already.
    bool close() noexcept;
    /// False if the time ran out.
    bool await_closing(Clock::duration timeout);
    /// Tells the loop to end, and waits for it. False if it is stuck in the window system.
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

    /// An active subscription has frames kept for it. It is made active if captures need frames, or
    /// if targets do and the viewer is open. True if this call activated it.
    bool set_active(bool for_targets, bool for_captures);
    /// Keeps `close` from deactivating the subscription while a lease is open. The result owns no
    /// lock if the subscription is inactive.
    [[nodiscard]] std::unique_lock<std::timed_mutex> hold_active();

    /// Keeps the error for `check`, and logs it.
    void fail(const std::exception& error, bool is_logged = true) noexcept;
    void end() noexcept;

private:
    [[nodiscard]] std::string describe_resuming() const;

    interop::Subscription& subscription_;
    const bool is_guest_;
    std::atomic<bool> is_paused_by_user_ = false;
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
