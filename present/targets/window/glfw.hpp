// GLFW, loaded at the first window so that a server needs no X11, and the thread that calls it.
#pragma once

#include "present/targets/loading.hpp"

#include <vulkan/vulkan.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <functional>
#include <string>

namespace transom::present {

#define TRANSOM_GLFW_FUNCTIONS(X)                                                                  \
    X(glfwInit)                                                                                    \
    X(glfwInitHint)                                                                                \
    X(glfwGetVersion)                                                                              \
    X(glfwTerminate)                                                                               \
    X(glfwGetError)                                                                                \
    X(glfwPollEvents)                                                                              \
    X(glfwWaitEventsTimeout)                                                                       \
    X(glfwPostEmptyEvent)                                                                          \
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
    X(glfwSetCursorEnterCallback)                                                                  \
    X(glfwSetCursorPosCallback)                                                                    \
    X(glfwSetScrollCallback)

struct Glfw {
    TRANSOM_GLFW_FUNCTIONS(TRANSOM_DECLARE_FUNCTION)
    /// Null before GLFW 3.4.
    int (*glfwGetPlatform)() = nullptr;
    // Null unless it was built for X11. Their headers' macros suit nobody.
    void* (*glfwGetX11Display)() = nullptr;
    unsigned long (*glfwGetX11Window)(GLFWwindow*) = nullptr;
    char* (*XDisplayString)(void*) = nullptr;
    int (*XSync)(void*, int) = nullptr;
    using XErrorHandler = int (*)(void*, void*);
    XErrorHandler (*XSetErrorHandler)(XErrorHandler) = nullptr;
    // Null unless it was built for Wayland.
    void* (*glfwGetWaylandDisplay)() = nullptr;
    int (*wl_display_flush)(void*) = nullptr;
    int (*wl_display_roundtrip)(void*) = nullptr;

    /// Null unless GLFW is running on X11.
    [[nodiscard]] void* x_display() const;
    /// Null unless GLFW is running on Wayland.
    [[nodiscard]] void* wayland_display() const;

    /// Takes effect at once, even if no events are handled afterwards.
    void hide(GLFWwindow* window) const;
    /// Clear its callbacks first. It may handle events, so do not call it from a callback.
    void destroy(GLFWwindow* window) const;

    /// What the calling thread's last failed call said.
    [[nodiscard]] std::string last_error() const;

private:
    /// For a call on a window that another client may have destroyed, for which Xlib would end the
    /// process.
    void despite_errors(void (*call)(GLFWwindow*), GLFWwindow* window) const;
};

/// Throws, with the remedy, if there is no GLFW.
const Glfw& glfw();

/// Keeps GLFW started, and says where its calls are made: on the library's one thread, which runs
/// while any such session exists, or with `manual` on the application's own.
class GlfwSession {
public:
    /// Throws, with the remedy, if there is no display.
    explicit GlfwSession(bool manual);
    GlfwSession(const GlfwSession&) = delete;
    GlfwSession& operator=(const GlfwSession&) = delete;
    ~GlfwSession();

    /// Waits for `task` to run there, and passes on what it throws.
    void run(const std::function<void()>& task) const;
    /// Tasks run in order. It must not throw, and the session must not be manual.
    static void post(std::function<void()> task);

private:
    bool manual_;
};

} // namespace transom::present
