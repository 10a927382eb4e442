#include "present/targets/window.hpp"

#include "present/targets/swapchain.hpp"
#include "present/targets/x_presenter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace transom::present {
namespace {

Window& owner(GLFWwindow* handle) {
    return *static_cast<Window*>(glfw().glfwGetWindowUserPointer(handle));
}

unsigned key_of(int key) {
    constexpr std::tuple<int, int, std::string_view> runs[] = {{GLFW_KEY_A, 26, "a"},
                                                               {GLFW_KEY_0, 10, "0"},
                                                               {GLFW_KEY_F1, 12, "f1"},
                                                               {GLFW_KEY_SPACE, 1, "space"},
                                                               {GLFW_KEY_ENTER, 1, "enter"},
                                                               {GLFW_KEY_ESCAPE, 1, "escape"},
                                                               {GLFW_KEY_TAB, 2, "tab"},
                                                               {GLFW_KEY_LEFT, 1, "left"},
                                                               {GLFW_KEY_RIGHT, 1, "right"},
                                                               {GLFW_KEY_UP, 1, "up"},
                                                               {GLFW_KEY_DOWN, 1, "down"},
                                                               {GLFW_KEY_LEFT_SHIFT, 3, "shift"},
                                                               {GLFW_KEY_RIGHT_SHIFT, 3, "shift"}};
    for (const auto& [first, count, name] : runs) {
        if (key >= first && key < first + count) {
            return key_named(name) + static_cast<unsigned>(key - first);
        }
    }
    return key_names.size();
}

} // namespace

Window::Window(const interop::Gpu& gpu, const ViewerOptions& options, Listener listener)
    : manual_(options.manual_events), session_(manual_), instance_(gpu.instance()),
      listener_(std::move(listener)) {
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
    no_swapchain_ = make_surface(gpu);
    if (void* display = api.x_display()) {
        x_window_ = {api.XDisplayString(display),
                     static_cast<std::uint32_t>(api.glfwGetX11Window(handle_))};
    }
    api.glfwShowWindow(handle_);
    int width = 0;
    int height = 0;
    api.glfwGetFramebufferSize(handle_, &width, &height);
    state_.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    api.glfwGetWindowContentScale(handle_, &state_.scale, nullptr);
    listen();
}

std::string Window::make_surface(const interop::Gpu& gpu) {
    if (!gpu.has_swapchain()) {
        return "it lacks VK_KHR_swapchain";
    }
    if (glfw().glfwCreateWindowSurface(instance_, handle_, nullptr, &surface_) != VK_SUCCESS) {
        return "there is no surface: " + glfw().last_error();
    }
    VkBool32 supported = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical(), gpu.queue_family(), surface_, &supported);
    return supported == VK_TRUE ? "" : "its queue has no present support";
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
    // Under Wayland a window learns its scale only once it is on a screen.
    api.glfwSetWindowContentScaleCallback(handle_, [](GLFWwindow* at, float scale, float) {
        owner(at).change([&](State& state) { state.scale = scale; });
    });
    api.glfwSetMouseButtonCallback(handle_, [](GLFWwindow* at, int button, int action, int) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE) {
            owner(at).note(
                {.kind = action == GLFW_PRESS ? Event::Kind::press : Event::Kind::release,
                 .code = static_cast<unsigned>(button)});
        }
    });
    api.glfwSetCursorEnterCallback(handle_, [](GLFWwindow* at, int entered) {
        if (entered == GLFW_FALSE) {
            owner(at).note({Event::Kind::leave});
        }
    });
    api.glfwSetKeyCallback(handle_, [](GLFWwindow* at, int key, int, int action, int) {
        if (const unsigned code = key_of(key); code < key_names.size() && action != GLFW_REPEAT) {
            owner(at).note(
                {.kind = action == GLFW_PRESS ? Event::Kind::key_press : Event::Kind::key_release,
                 .code = code});
        }
    });
    double x = 0;
    double y = 0;
    api.glfwGetCursorPos(handle_, &x, &y);
    note_cursor(x, y);
    api.glfwSetCursorPosCallback(handle_, [](GLFWwindow* at, double right, double down) {
        owner(at).note_cursor(right, down);
    });
    api.glfwSetScrollCallback(handle_, [](GLFWwindow* at, double, double notches) {
        owner(at).note({.kind = Event::Kind::scroll, .y = notches});
    });
}

void Window::stop_listening() noexcept {
    const Glfw& api = glfw();
    api.glfwSetWindowCloseCallback(handle_, nullptr);
    api.glfwSetWindowIconifyCallback(handle_, nullptr);
    api.glfwSetWindowRefreshCallback(handle_, nullptr);
    api.glfwSetFramebufferSizeCallback(handle_, nullptr);
    api.glfwSetWindowContentScaleCallback(handle_, nullptr);
    api.glfwSetMouseButtonCallback(handle_, nullptr);
    api.glfwSetCursorEnterCallback(handle_, nullptr);
    api.glfwSetKeyCallback(handle_, nullptr);
    api.glfwSetCursorPosCallback(handle_, nullptr);
    api.glfwSetScrollCallback(handle_, nullptr);
}

void Window::note_size(int width, int height) {
    change([&](State& state) {
        state.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
        state.resized = true;
    });
}

void Window::note_cursor(double x, double y) {
    // The cursor is in the window's own units, which are not pixels on every system.
    int units = 0;
    int pixels = 0;
    glfw().glfwGetWindowSize(handle_, nullptr, &units);
    glfw().glfwGetFramebufferSize(handle_, nullptr, &pixels);
    const double scale = static_cast<double>(pixels) / std::max(units, 1);
    note({Event::Kind::move, x * scale, y * scale});
}

void Window::note(const Event& event) {
    change([&](State& state) { add_event(state.events, event); });
}

void Window::destroy() noexcept {
    if (surface_ != VK_NULL_HANDLE) {
        vkDestroySurfaceKHR(instance_, surface_, nullptr);
    }
    if (handle_ != nullptr) {
        stop_listening();
        glfw().destroy(handle_);
    }
}

std::unique_ptr<Presenter> Window::make_presenter(interop::Gpu& gpu, bool paced) const {
    const char* asked = std::getenv("TRANSOM_SWAPCHAIN");
    if (x_window_ && (asked == nullptr || std::string_view(asked) != "1")) {
        try {
            if (XLink link(*x_window_); !no_swapchain_.empty() || !link.takes_gpu_images()) {
                return std::make_unique<XPresenter>(gpu, std::move(link));
            }
        } catch (const Error&) {
            if (!no_swapchain_.empty()) {
                throw;
            }
        }
    }
    if (!no_swapchain_.empty()) {
        throw Error(fmt::format("{} cannot present to this display ({}); choose another "
                                "vulkan_device from `transom info`",
                                gpu.name(), no_swapchain_));
    }
    return std::make_unique<Swapchain>(gpu, surface_, paced);
}

Window::State Window::take_state() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(
        state_, {.extent = state_.extent, .scale = state_.scale, .minimised = state_.minimised});
}

VkExtent2D Window::extent() {
    const std::scoped_lock lock(mutex_);
    return state_.extent;
}

void Window::look_for_events() const {
    // Wayland's drivers have event queues of their own, and there GLFW 3.4 leaks at each wake-up.
    if (!manual_ && x_window_) {
        GlfwSession::post([] {});
    }
}

void Window::hide() {
    if (!manual_) {
        GlfwSession::post([handle = handle_] { glfw().hide(handle); });
    } else if (std::this_thread::get_id() == maker_) {
        glfw().hide(handle_);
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
