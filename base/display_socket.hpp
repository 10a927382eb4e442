// The sockets through which Xlib, xcb and libwayland reach the display. None of those libraries has
// a timeout or knows about `fork`, so both are dealt with underneath them.
//
// A registry lists the sockets that are ours, which excludes the application's own. Shutting one
// down ends any call that is blocked on it, and a fork handler disconnects them in the child. A
// library can block before it gives out its socket, so that one is found in /proc/self/fd by its
// peer's address. Each is known by its inode too, as its library may close it at any time.
#pragma once

#include <transom/api.hpp>

#include <sys/types.h>

#include <chrono>
#include <future>
#include <string>
#include <thread>

namespace transom::base {

/// How long a display may stay silent before it counts as lost: TRANSOM_DISPLAY_TIMEOUT, in
/// seconds, or 15.
TRANSOM_API std::chrono::milliseconds display_timeout();

/// Names a socket that a library owns, and may close at any time. It is never mistaken for a later
/// file that has the same number.
class TRANSOM_API DisplaySocket {
public:
    DisplaySocket() = default;
    explicit DisplaySocket(int number) noexcept;

    [[nodiscard]] int number() const noexcept { return number_; }
    [[nodiscard]] bool is_open() const noexcept;
    /// Whether it is open, and neither end has hung up.
    [[nodiscard]] bool is_connected() const noexcept;

    bool operator==(const DisplaySocket&) const = default;

private:
    int number_ = -1;
    ino_t inode_ = 0;
};

/// Makes a socket one of ours until it is closed: `cut_display_sockets` reaches it, and a forked
/// child has an unconnected one in its place.
TRANSOM_API void adopt_display_socket(const DisplaySocket& socket);

/// Shuts down all of our sockets. Calls that are blocked on them return, as if the server had gone.
TRANSOM_API void cut_display_sockets();

/// Around a call that connects to a display, and may block before it gives out its socket. Sockets
/// to that display that appear meanwhile count as ours.
class TRANSOM_API ConnectingToDisplay {
public:
    /// `display` is as in DISPLAY or WAYLAND_DISPLAY.
    explicit ConnectingToDisplay(const std::string& display);
    ConnectingToDisplay(const ConnectingToDisplay&) = delete;
    ConnectingToDisplay& operator=(const ConnectingToDisplay&) = delete;
    ~ConnectingToDisplay();
};

/// Around listing Vulkan's devices, for which Mesa's device-select layer asks the display, and
/// would wait for ever for a frozen one. Sockets to the display that appear in this scope and stay
/// for `display_timeout` are cut, unless they are adopted.
class DisplayDeadline {
public:
    DisplayDeadline();
    DisplayDeadline(const DisplayDeadline&) = delete;
    DisplayDeadline& operator=(const DisplayDeadline&) = delete;
    ~DisplayDeadline();

private:
    std::promise<void> ended_;
    std::thread thread_;
};

} // namespace transom::base
