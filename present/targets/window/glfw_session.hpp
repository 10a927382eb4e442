// A window's share in GLFW.
//
// GLFW has one connection to the display for the whole process (glfw_connection.hpp). Each window
// holds a session: the first makes the connection, and the last stops it. When the display is lost,
// the sessions that used it stay lost, and the next new session restarts GLFW on a new connection.
// Where the application uses GLFW too, the connection is never cut and GLFW is not restarted.
#pragma once

#include "present/targets/window/display_watch.hpp"
#include "present/targets/window/glfw.hpp"

#include <functional>
#include <memory>
#include <string>

namespace transom::present {

class GlfwConnection;

/// Keeps GLFW started, and takes calls to GLFW's thread. That is a thread of the library's, or with
/// `manual` the application's own. In a forked child it runs nothing.
class GlfwSession {
public:
    /// Throws, with the remedy, if there is no display.
    explicit GlfwSession(bool manual);
    GlfwSession(const GlfwSession&) = delete;
    GlfwSession& operator=(const GlfwSession&) = delete;
    ~GlfwSession();

    /// Waits for `task` to run on GLFW's thread, and rethrows what it throws. It does nothing once
    /// GLFW has been stopped, which destroys every window.
    void run(const std::function<void()>& task) const;
    /// For a session that is not manual. Tasks run in order, as by `attempt`, and must not throw.
    void post(std::function<void()> task) const;

    // ---- On GLFW's thread ----

    /// For every call that reaches the display. If that is lost, they are skipped or cut short.
    void attempt(const std::function<void()>& calls) const;
    /// Handles events, after waiting up to that long for one.
    void handle_events(double seconds) const;
    /// Keeps errors about an X window from ending the process.
    void ignore_errors_about(std::uint32_t x_window) const;
    /// Whether the connection itself has failed, and not just been silent.
    [[nodiscard]] bool has_hung_up() const;
    /// Whether it is safe to wait for the display, as a frozen one will be cut off.
    [[nodiscard]] bool can_wait() const;

    // ---- On any thread ----

    /// As `DisplayWatch::add` and `remove`.
    void watch(std::uint32_t x_window, DisplayWatch::Lost lost);
    void stop_watching();
    /// Why the display is lost; empty if it is not.
    [[nodiscard]] std::string loss() const;
    /// As in DISPLAY or WAYLAND_DISPLAY.
    [[nodiscard]] const std::string& display_name() const noexcept;
    /// GLFW is not restarted while the result lives. A Vulkan surface uses its connection.
    [[nodiscard]] static std::shared_ptr<void> pin();

private:
    std::shared_ptr<GlfwConnection> connection_;
};

} // namespace transom::present
