// Notices when a display hangs up or stops answering, neither of which GLFW or a driver reports.
//
// A thread, "transom-watch", polls GLFW's socket for a hang-up. Twice a second, or more often with
// a short timeout, it also looks for the answer to a small request on a connection of its own (a
// Heartbeat), and sends the next. After TRANSOM_DISPLAY_TIMEOUT without an answer the display
// counts as lost. The thread then shuts down all of our sockets to it, which frees every thread
// that is blocked on one, and calls each window's callback. On X11 the request also shows whether
// another program has destroyed a window.
//
// `clients_mutex_` is held during the callbacks, which may take `mutex_`: never the other way
// round.
#pragma once

#include "base/display_socket.hpp"
#include "base/poll_wakeup.hpp"
#include "present/targets/window/heartbeat.hpp"

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace transom::present {

/// Thread-safe.
class DisplayWatch {
public:
    using Lost = std::function<void(const std::string& why)>;

    /// Blocks until the display answers, refuses or is lost. `display` is as in DISPLAY or
    /// WAYLAND_DISPLAY. One that refuses is asked again from `follow` on.
    DisplayWatch(WindowSystem system, const std::string& display);
    DisplayWatch(const DisplayWatch&) = delete;
    DisplayWatch& operator=(const DisplayWatch&) = delete;
    ~DisplayWatch() { stop(); }

    /// The display is lost too if this socket hangs up.
    void follow(const base::DisplaySocket& socket);
    /// Declares the display lost. Only the first reason is kept.
    void lose(const std::string& why);
    /// Why it is lost; empty if it is not.
    [[nodiscard]] std::string loss();

    /// `lost` is called on the watch's thread if the display is lost later, or if that X window is
    /// destroyed, and perhaps more than once. Zero is no window.
    void add(const void* key, std::uint32_t x_window, Lost lost);
    /// Waits for any callback that is running.
    void remove(const void* key);

    /// Ends the thread, once it has dealt with any loss. For one caller.
    void stop() noexcept;

private:
    struct Client {
        std::uint32_t x_window;
        Lost lost;
    };

    void run();
    /// Takes the last answer and asks again. False if the display has yet to answer.
    bool beat();
    /// Tries for a new heartbeat now and then, on a thread of its own, as a frozen display blocks
    /// the attempt. One that refuses is not frozen. Call it with `mutex_` held.
    void reconnect();
    [[nodiscard]] bool has_work() const noexcept { return !is_stopping_ || is_reconnecting_; }

    const WindowSystem system_;
    const std::string display_;
    const std::chrono::milliseconds timeout_ = base::display_timeout();
    base::PollWakeup wakeup_;
    std::atomic<bool> is_stopping_ = false;
    bool has_asked_ = false;
    std::atomic<bool> is_reconnecting_ = false;
    /// Beats between attempts to reconnect, and beats until the next attempt.
    int backoff_ = 0;
    int backoff_left_ = 0;
    std::thread reconnector_;

    std::mutex mutex_;
    bool is_connecting_ = true;
    std::unique_ptr<Heartbeat> heartbeat_;
    std::optional<base::DisplaySocket> main_socket_;
    std::string loss_;

    std::mutex clients_mutex_;
    std::map<const void*, Client> clients_;

    std::thread thread_;
};

} // namespace transom::present
