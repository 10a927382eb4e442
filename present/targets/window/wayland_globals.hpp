// Asks a Wayland compositor what it offers, without GLFW or libwayland.
#pragma once

#include "base/file_descriptor.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <set>
#include <string>

namespace transom::present {

/// A connection that knows only the requests of the display object.
class WaylandSocket {
public:
    static constexpr std::uint32_t sync_request = 0;
    static constexpr std::uint32_t registry_request = 1;

    /// `display` is as in WAYLAND_DISPLAY. Throws, with the cause, if nothing listens there.
    explicit WaylandSocket(const std::string& display);

    /// Sends a request whose one argument is a new object. False if the compositor has hung up.
    [[nodiscard]] bool request(std::uint32_t opcode, std::uint32_t new_object) const;
    /// Throws, with the cause, unless so many bytes come in time.
    void receive(void* into, std::size_t bytes,
                 std::chrono::steady_clock::time_point deadline) const;
    /// Whether any had come. It does not wait.
    [[nodiscard]] bool discard_events() const;

private:
    base::FileDescriptor socket_;
};

using WaylandGlobals = std::set<std::string, std::less<>>;

/// The names of a compositor's interfaces, such as "wl_seat". `display` is as in WAYLAND_DISPLAY.
/// Throws, with the cause, if there is no whole answer in time.
WaylandGlobals list_wayland_globals(const std::string& display, std::chrono::milliseconds timeout);

} // namespace transom::present
