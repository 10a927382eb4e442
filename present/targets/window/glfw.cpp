#include "present/targets/window/glfw.hpp"

namespace transom::present {
namespace {

// From GLFW 3.4's header, which need not be the one that this is compiled against.
constexpr int platform_hint = 0x00050003;
constexpr int any_platform = 0x00060000;
constexpr int wayland_platform = 0x00060003;
constexpr int x11_platform = 0x00060004;

Glfw load() {
    constexpr const char* file = "libglfw.so.3";
    Glfw loaded;
    loaded.is_shared = base::Library::find_loaded({file}).has_value();
    const auto library = base::Library::load(file, "libglfw3, version 3.3 or later");
    TRANSOM_GLFW_FUNCTIONS(TRANSOM_LOAD_FUNCTION)
    library.find("glfwGetPlatform", loaded.glfwGetPlatform);
    loaded.has_xlib = library.find("glfwGetX11Display", loaded.glfwGetX11Display) &&
                      library.find("glfwGetX11Window", loaded.glfwGetX11Window) && load_xlib();
    if (library.find("glfwGetWaylandDisplay", loaded.glfwGetWaylandDisplay)) {
        // GLFW 3.4 needs a window system's library only when it starts on that system, and then
        // says itself if that is missing.
        std::string ignored;
        if (const auto client = base::Library::open("libwayland-client.so.0", ignored)) {
            client->require("wl_display_flush", loaded.wl_display_flush);
            client->require("wl_display_roundtrip", loaded.wl_display_roundtrip);
            client->require("wl_display_get_fd", loaded.wl_display_get_fd);
            client->require("wl_display_get_error", loaded.wl_display_get_error);
        }
    }
    return loaded;
}

} // namespace

GlfwBuild Glfw::build() const {
    GlfwBuild build = {.has_x11 = glfwGetX11Display != nullptr,
                       .has_wayland = glfwGetWaylandDisplay != nullptr};
    glfwGetVersion(&build.major, &build.minor, nullptr);
    return build;
}

std::string Glfw::start(WindowSystem system) const {
    const auto ask_for = [&](int platform) {
        if (glfwGetPlatform != nullptr) {
            glfwInitHint(platform_hint, platform);
        }
    };
    ask_for(system == WindowSystem::x11 ? x11_platform : wayland_platform);
    std::string failure = glfwInit() == GLFW_TRUE ? "" : last_error();
    ask_for(any_platform);
    return failure;
}

// GLFW has no such query, but any call fails before glfwInit. The application's error callback
// should not see that failure.
bool Glfw::is_started() const {
    const GLFWerrorfun callback = glfwSetErrorCallback(nullptr);
    const bool has_timer = glfwGetTimerFrequency() != 0;
    if (!has_timer) {
        glfwGetError(nullptr);
    }
    glfwSetErrorCallback(callback);
    return has_timer;
}

std::string Glfw::last_error() const {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "GLFW gives no reason";
}

XDisplay* Glfw::x_display() const {
    const bool is_current = glfwGetPlatform == nullptr || glfwGetPlatform() == x11_platform;
    return has_xlib && is_current ? glfwGetX11Display() : nullptr;
}

void* Glfw::wayland_display() const {
    const bool is_current = glfwGetPlatform == nullptr || glfwGetPlatform() == wayland_platform;
    return wl_display_flush != nullptr && is_current ? glfwGetWaylandDisplay() : nullptr;
}

base::DisplaySocket Glfw::socket() const {
    if (const XDisplay* display = x_display()) {
        return base::DisplaySocket(display->fd);
    }
    void* display = wayland_display();
    return base::DisplaySocket(display != nullptr ? wl_display_get_fd(display) : -1);
}

void Glfw::hide(GLFWwindow* window) const {
    glfwHideWindow(window);
    if (void* display = wayland_display()) {
        wl_display_flush(display);
    }
}

void Glfw::destroy(GLFWwindow* window) const {
    // GLFW 3.4 goes on repeating a held key for a destroyed window, and crashes, unless it has
    // first heard that the window lost the keyboard. Not every compositor takes that from a hidden
    // window, which is then left for `glfwTerminate`.
    if (void* display = wayland_display()) {
        glfwHideWindow(window);
        wl_display_roundtrip(display);
        if (glfwGetWindowAttrib(window, GLFW_FOCUSED) == GLFW_TRUE) {
            return;
        }
    }
    glfwDestroyWindow(window);
}

const Glfw& glfw() {
    static const Glfw loaded = load();
    return loaded;
}

} // namespace transom::present
