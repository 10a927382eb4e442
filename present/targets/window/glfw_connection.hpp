// One run of GLFW: from glfwInit until it is stopped or loses its display.
//
// Every GLFW call must be made on one thread. Normally that is "transom-window", which this class
// starts: it alternates between handling events and running the tasks that other threads post. With
// `manual_events` it is the application's own thread, and none is started.
//
// The application may use the same GLFW. A connection is "ours" when it does not. Only ours may be
// cut off when the display freezes, have all of its X errors ignored, and be terminated.
//
// A DisplayWatch decides when the display is lost. From then on `attempt` skips its calls, and the
// next connection terminates the old GLFW before it starts a new one.
#pragma once

#include "base/fork_safety.hpp"
#include "base/poll_wakeup.hpp"
#include "present/targets/window/display_watch.hpp"
#include "present/targets/window/glfw.hpp"

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace transom::present {

/// Only one is being made or stopped at a time, which GlfwSession's mutex ensures.
class GlfwConnection {
public:
    /// Starts GLFW unless it is running. Throws, with the remedy, if it cannot.
    explicit GlfwConnection(bool manual);
    /// Ends the threads. Call it before destruction.
    void stop();

    /// Queues a task for GLFW's thread. False if that has been told to end.
    bool post(std::function<void()> task, bool is_last = false);

    /// Whether this process is a forked child of the one that made it.
    [[nodiscard]] bool is_inherited() const noexcept { return forks_ != base::fork_count(); }
    /// False once GLFW has been terminated, which an application may do itself.
    [[nodiscard]] bool has_windows() const noexcept { return !is_finished_ && socket_.is_open(); }

    // On GLFW's thread. GlfwSession describes these.
    void attempt(const std::function<void()>& calls);
    [[nodiscard]] bool has_hung_up() { return notice_wayland_error() || !socket_.is_connected(); }
    void handle_events(int milliseconds);

    /// Whether a GLFW that is ours alone has yet to be terminated.
    [[nodiscard]] static bool is_our_glfw_running();
    /// GLFW is not terminated while the result lives.
    [[nodiscard]] static std::shared_ptr<void> pin();

    const bool is_manual;
    // The constructor sets these.
    bool is_ours = false;
    /// As in DISPLAY or WAYLAND_DISPLAY.
    std::string name;
    /// Null under Wayland.
    XDisplay* x_display = nullptr;
    std::optional<DisplayWatch> watch;

private:
    [[nodiscard]] bool can_call();
    bool notice_wayland_error();
    void start();
    /// Returns why it failed, or nothing.
    std::string open(WindowSystem system);
    void run_event_loop(std::promise<void>& started);

    const std::uint64_t forks_ = base::fork_count();
    void* wayland_display_ = nullptr;
    base::DisplaySocket socket_;
    std::atomic<bool> is_finished_ = false;

    base::PollWakeup wakeup_;
    std::mutex tasks_mutex_;
    std::vector<std::function<void()>> tasks_;
    bool has_last_task_ = false;
    std::thread thread_;
};

} // namespace transom::present
