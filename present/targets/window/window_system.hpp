// Chooses between X11 and Wayland. Left alone, GLFW 3.4 takes any compositor that it can connect
// to, crashes on some, and never falls back to X11.
//
// X11 comes first, which on a Wayland desktop is XWayland. DISPLAY is what `ssh -X` and `xvfb-run`
// set. Only there does a window learn that it is minimised, and only there can a device that cannot
// present still show pictures. Wayland is next, once the compositor is seen to have all that GLFW
// uses unchecked.
#pragma once

#include <functional>
#include <string>

namespace transom::present {

enum class WindowSystem { x11, wayland };

/// The GLFW that was loaded. A build of 3.3 has one window system, and later ones may have both.
struct GlfwBuild {
    int major = 0;
    int minor = 0;
    bool has_x11 = false;
    bool has_wayland = false;
};

/// Throws, with the remedy, unless the environment names a display of either kind.
void require_display();

/// Calls `start` for each window system that is safe to try, until one works. It returns why it
/// failed, or nothing. Throws, with each cause and the remedy, if none works.
void start_window_system(const GlfwBuild& glfw,
                         const std::function<std::string(WindowSystem)>& start);

} // namespace transom::present
