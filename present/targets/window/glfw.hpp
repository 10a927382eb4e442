// GLFW, loaded at the first window so that a server needs no X11.
#pragma once

#include "base/display_socket.hpp"
#include "base/library.hpp"
#include "present/targets/window/window_system.hpp"
#include "present/targets/window/xlib.hpp"

#include <vulkan/vulkan.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <string>

namespace transom::present {

#define TRANSOM_GLFW_FUNCTIONS(X)                                                                  \
    X(glfwInit)                                                                                    \
    X(glfwInitHint)                                                                                \
    X(glfwGetVersion)                                                                              \
    X(glfwTerminate)                                                                               \
    X(glfwGetError)                                                                                \
    X(glfwPollEvents)                                                                              \
    X(glfwSetErrorCallback)                                                                        \
    X(glfwGetTimerFrequency)                                                                       \
    X(glfwDefaultWindowHints)                                                                      \
    X(glfwWindowHint)                                                                              \
    X(glfwCreateWindow)                                                                            \
    X(glfwDestroyWindow)                                                                           \
    X(glfwShowWindow)                                                                              \
    X(glfwHideWindow)                                                                              \
    X(glfwCreateWindowSurface)                                                                     \
    X(glfwGetWindowSize)                                                                           \
    X(glfwGetFramebufferSize)                                                                      \
    X(glfwGetWindowContentScale)                                                                   \
    X(glfwGetWindowAttrib)                                                                         \
    X(glfwGetCursorPos)                                                                            \
    X(glfwSetWindowUserPointer)                                                                    \
    X(glfwGetWindowUserPointer)                                                                    \
    X(glfwSetWindowCloseCallback)                                                                  \
    X(glfwSetWindowIconifyCallback)                                                                \
    X(glfwSetWindowRefreshCallback)                                                                \
    X(glfwSetFramebufferSizeCallback)                                                              \
    X(glfwSetWindowContentScaleCallback)                                                           \
    X(glfwSetMouseButtonCallback)                                                                  \
    X(glfwSetKeyCallback)                                                                          \
    X(glfwSetCharCallback)                                                                         \
    X(glfwSetCursorEnterCallback)                                                                  \
    X(glfwSetCursorPosCallback)                                                                    \
    X(glfwSetScrollCallback)

struct Glfw {
    TRANSOM_GLFW_FUNCTIONS(TRANSOM_DECLARE_FUNCTION)
    /// Null before GLFW 3.4.
    int (*glfwGetPlatform)() = nullptr;
    // Null unless it was built for X11. They are declared here to keep Xlib's macros out.
    XDisplay* (*glfwGetX11Display)() = nullptr;
    unsigned long (*glfwGetX11Window)(GLFWwindow*) = nullptr;
    bool has_xlib = false;
    // Null unless it was built for Wayland.
    void* (*glfwGetWaylandDisplay)() = nullptr;
    int (*wl_display_flush)(void*) = nullptr;
    int (*wl_display_roundtrip)(void*) = nullptr;
    int (*wl_display_get_fd)(void*) = nullptr;
    int (*wl_display_get_error)(void*) = nullptr;
    /// Whether the application had loaded it first.
    bool is_shared = false;

    [[nodiscard]] GlfwBuild build() const;
    /// Returns why it failed, or nothing.
    [[nodiscard]] std::string start(WindowSystem system) const;
    [[nodiscard]] bool is_started() const;

    // These need GLFW to have been started.
    /// Null unless GLFW is running on X11.
    [[nodiscard]] XDisplay* x_display() const;
    /// Null unless GLFW is running on Wayland.
    [[nodiscard]] void* wayland_display() const;
    [[nodiscard]] base::DisplaySocket socket() const;

    /// Takes effect at once, even if no events are handled afterwards.
    void hide(GLFWwindow* window) const;
    /// Clear its callbacks first. It may handle events, so do not call it from a callback.
    void destroy(GLFWwindow* window) const;

    /// What the calling thread's last failed call said.
    [[nodiscard]] std::string last_error() const;
};

/// Throws, with the remedy, if there is no GLFW.
const Glfw& glfw();

} // namespace transom::present
