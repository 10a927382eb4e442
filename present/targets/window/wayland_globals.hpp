// Asks a Wayland compositor what it offers, without GLFW or libwayland.
#pragma once

#include <chrono>
#include <functional>
#include <set>
#include <string>

namespace transom::present {

using WaylandGlobals = std::set<std::string, std::less<>>;

/// The names of a compositor's interfaces, such as "wl_seat". `display` is as in WAYLAND_DISPLAY.
/// Throws, with the cause, if there is no whole answer in time.
WaylandGlobals list_wayland_globals(const std::string& display, std::chrono::milliseconds timeout);

} // namespace transom::present
