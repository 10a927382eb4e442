#include "present/targets/window.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace transom::present {
namespace {

Window& owner(GLFWwindow* handle) {
    return *static_cast<Window*>(glfw().glfwGetWindowUserPointer(handle));
}

Error cannot_present(const interop::Gpu& gpu, std::string_view why) {
    return Error{fmt::format("{} cannot present to this display ({}); choose another "
                             "vulkan_device from `transom info`",
                             gpu.name(), why)};
}

} // namespace

Window::Window(const interop::Gpu& gpu, const ViewerOptions& options, Listener listener)
    : manual_(options.manual_events), session_(manual_), instance_(gpu.instance()),
      listener_(std::move(listener)) {
    if (!gpu.has_swapchain()) {
        throw cannot_present(gpu, "it lacks VK_KHR_swapchain");
    }
    session_.run([&] {
        try {
            open(gpu, options);
        } catch (...) {
            destroy();
            throw;
        }
    });
}

Window::~Window() {
    // A display that was stuck in its driver ends on its own thread, which must not call GLFW.
    if (!manual_ || std::this_thread::get_id() == maker_) {
        session_.run([this] { destroy(); });
    }
}

void Window::open(const interop::Gpu& gpu, const ViewerOptions& options) {
    const Glfw& api = glfw();
    api.glfwDefaultWindowHints();
    api.glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    api.glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    api.glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    handle_ = api.glfwCreateWindow(options.width, options.height, options.title.c_str(), nullptr,
                                   nullptr);
    const std::string failure = handle_ == nullptr ? api.last_error() : "";
    api.glfwDefaultWindowHints();
    if (handle_ == nullptr) {
        throw Error(fmt::format("the window cannot be opened ({}); check the display", failure));
    }
    if (api.glfwCreateWindowSurface(instance_, handle_, nullptr, &surface_) != VK_SUCCESS) {
        throw cannot_present(gpu, api.last_error());
    }
    VkBool32 supported = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical(), gpu.queue_family(), surface_, &supported);
    if (supported != VK_TRUE) {
        throw cannot_present(gpu, "its queue has no present support");
    }
    api.glfwShowWindow(handle_);
    int width = 0;
    int height = 0;
    api.glfwGetFramebufferSize(handle_, &width, &height);
    state_.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    listen();
}

void Window::listen() {
    const Glfw& api = glfw();
    api.glfwSetWindowUserPointer(handle_, this);
    api.glfwSetWindowCloseCallback(handle_, [](GLFWwindow* at) { owner(at).listener_.closed(); });
    api.glfwSetWindowIconifyCallback(handle_, [](GLFWwindow* at, int minimised) {
        owner(at).change([&](State& state) {
            state.minimised = minimised == GLFW_TRUE;
            state.damaged = true;
        });
    });
    api.glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* at) {
        owner(at).change([](State& state) { state.damaged = true; });
    });
    api.glfwSetFramebufferSizeCallback(
        handle_, [](GLFWwindow* at, int width, int height) { owner(at).note_size(width, height); });
    api.glfwSetMouseButtonCallback(handle_, [](GLFWwindow* at, int button, int action, int) {
        if (button == GLFW_MOUSE_BUTTON_LEFT) {
            owner(at).dragging_ = action == GLFW_PRESS;
        }
    });
    api.glfwGetCursorPos(handle_, &cursor_x_, &cursor_y_);
    api.glfwSetCursorPosCallback(
        handle_, [](GLFWwindow* at, double x, double y) { owner(at).note_cursor(x, y); });
    api.glfwSetScrollCallback(handle_, [](GLFWwindow* at, double, double notches) {
        owner(at).change([&](State& state) { state.gesture.scroll += notches; });
    });
}

void Window::note_size(int width, int height) {
    change([&](State& state) {
        state.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
        state.resized = true;
    });
}

void Window::note_cursor(double x, double y) {
    const double right = x - std::exchange(cursor_x_, x);
    const double down = y - std::exchange(cursor_y_, y);
    if (dragging_) {
        // The cursor is in the window's own units, which are not pixels on every system.
        int height = 0;
        glfw().glfwGetWindowSize(handle_, nullptr, &height);
        change([&](State& state) {
            state.gesture.drag_x += right / std::max(height, 1);
            state.gesture.drag_y += down / std::max(height, 1);
        });
    }
}

void Window::destroy() noexcept {
    if (surface_ != VK_NULL_HANDLE) {
        vkDestroySurfaceKHR(instance_, surface_, nullptr);
    }
    if (handle_ != nullptr) {
        glfw().glfwDestroyWindow(handle_);
    }
}

Window::State Window::take_state() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(state_, {.extent = state_.extent, .minimised = state_.minimised});
}

void Window::look_for_events() const {
    if (!manual_) {
        GlfwSession::post([] {});
    }
}

void Window::hide() {
    if (!manual_) {
        GlfwSession::post([handle = handle_] { glfw().glfwHideWindow(handle); });
    } else if (std::this_thread::get_id() == maker_) {
        glfw().glfwHideWindow(handle_);
    } else {
        must_hide_ = true;
    }
}

void Window::poll(double seconds) {
    if (!manual_) {
        return;
    }
    if (std::this_thread::get_id() != maker_) {
        throw Error(
            "with manual_events, call poll() and wait() on the thread that made the viewer");
    }
    if (seconds > 0) {
        glfw().glfwWaitEventsTimeout(seconds);
    } else {
        glfw().glfwPollEvents();
    }
    if (must_hide_.exchange(false)) {
        hide();
    }
}

} // namespace transom::present
