#include "present/targets/window/window_system.hpp"

#include "present/targets/window/wayland_globals.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

namespace transom::present {
namespace {

std::string display_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

/// Why GLFW must not be started on that compositor; empty if it may.
std::string compositor_problem(const GlfwBuild& glfw, const std::string& display) {
    WaylandGlobals offered;
    try {
        offered = list_wayland_globals(display, std::chrono::seconds(5));
    } catch (const Error& error) {
        return error.what();
    }
    const std::pair<const char*, bool> needs[] = {
        {"wl_compositor", true},
        {"wl_shm", true},
        {"xdg_wm_base", true},
        // A compositor with no keyboard or mouse has no seat. GLFW 3.3 and 3.5 allow for that.
        {"wl_seat", glfw.major == 3 && glfw.minor == 4},
        // GLFW scales by fractions with a viewport, and draws its own borders as subsurfaces.
        {"wp_viewporter", offered.contains("wp_fractional_scale_manager_v1")},
        {"wl_subcompositor", offered.contains("wp_viewporter")}};
    for (const auto& [name, is_needed] : needs) {
        if (is_needed && !offered.contains(name)) {
            return fmt::format("the compositor has no {}, which GLFW {}.{} needs", name, glfw.major,
                               glfw.minor);
        }
    }
    return "";
}

} // namespace

void require_display() {
    if (display_in("DISPLAY").empty() && display_in("WAYLAND_DISPLAY").empty()) {
        throw Error("there is no display, as DISPLAY is not set; run on a desktop, or under "
                    "xvfb-run");
    }
}

void start_window_system(const GlfwBuild& glfw,
                         const std::function<std::string(WindowSystem)>& start) {
    const std::string x11 = !glfw.has_x11                   ? "this GLFW was built without X11"
                            : display_in("DISPLAY").empty() ? "DISPLAY is not set"
                                                            : start(WindowSystem::x11);
    if (x11.empty()) {
        return;
    }
    const std::string display = display_in("WAYLAND_DISPLAY");
    if (display.empty()) {
        throw Error(fmt::format("the display cannot be opened ({}); {}", x11,
                                glfw.has_x11 ? "check DISPLAY" : "install libglfw3"));
    }
    std::string wayland = glfw.has_wayland ? compositor_problem(glfw, display)
                                           : "this GLFW was built without Wayland";
    if (wayland.empty()) {
        wayland = start(WindowSystem::wayland);
    }
    if (!wayland.empty()) {
        throw Error(fmt::format("neither X11 ({}) nor Wayland ({}) can be used; {}", x11, wayland,
                                glfw.has_x11
                                    ? "set DISPLAY to an X server, such as XWayland or xvfb-run's"
                                    : "check WAYLAND_DISPLAY, or install libglfw3 for X11"));
    }
}

} // namespace transom::present
