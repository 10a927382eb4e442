// Three threads meet in a Window. GLFW's thread (glfw_session.hpp) makes every GLFW call, and its
// callbacks queue events and sizes in `state_`. The render thread collects those with `take_state`,
// and presents through a Presenter: a swapchain, or images sent to the X server where the GPU
// cannot present to it. The display's watch calls `lose` if the display dies or freezes. A loss is
// final, and releases every key and button that was down.
#include "present/targets/window/window.hpp"

#include "base/write_signal_guard.hpp"
#include "present/targets/window/swapchain.hpp"
#include "present/targets/window/x_presenter.hpp"

#include <fmt/format.h>

#include <xcb/xcb.h>
// It needs the header above.
#include <vulkan/vulkan_xcb.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <utility>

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
                                                               {GLFW_KEY_KP_ENTER, 1, "enter"},
                                                               {GLFW_KEY_DELETE, 1, "delete"},
                                                               {GLFW_KEY_HOME, 2, "home"},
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

Window::Window(const interop::VulkanDevice&, const ViewerOptions& options, Listener listener)
    : manual_(options.manual_events), session_(manual_), listener_(std::move(listener)) {
    try {
        session_.run([&] { session_.attempt([&] { open(options); }); });
        session_.watch(x_window_ ? x_window_->id : 0,
                       [this](const std::string& why) { lose(why); });
        throw_if_lost();
    } catch (...) {
        session_.stop_watching();
        session_.run([this] { destroy(); });
        throw;
    }
}

Window::~Window() {
    session_.stop_watching();
    // A viewer that was stuck in its driver is destroyed on its render thread, which must not call
    // GLFW.
    if (!manual_ || std::this_thread::get_id() == creator_thread_) {
        session_.run([this] { destroy(); });
    }
}

void Window::throw_if_lost() {
    std::string why = session_.loss();
    if (why.empty()) {
        const std::scoped_lock lock(mutex_);
        why = loss_;
    }
    if (!why.empty()) {
        throw Error(fmt::format("the window cannot be opened ({}); check the display", why));
    }
}

void Window::open(const ViewerOptions& options) {
    const Glfw& api = glfw();
    const XErrorsIgnored ignored;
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
    if (api.x_display() != nullptr) {
        x_window_ = {session_.display_name(),
                     static_cast<std::uint32_t>(api.glfwGetX11Window(handle_))};
        session_.ignore_errors_about(x_window_->id);
    }
    api.glfwSetWindowUserPointer(handle_, this);
    api.glfwSetWindowCloseCallback(handle_, [](GLFWwindow* at) { owner(at).on_close_request(); });
    is_being_shown_ = true;
    api.glfwShowWindow(handle_);
    is_being_shown_ = false;
    int width = 0;
    int height = 0;
    api.glfwGetFramebufferSize(handle_, &width, &height);
    state_.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    api.glfwGetWindowContentScale(handle_, &state_.scale, nullptr);
    set_callbacks();
}

std::string Window::make_surface(const interop::VulkanDevice& gpu,
                                 std::shared_ptr<VkSurfaceKHR_T>& kept) {
    if (!gpu.has_swapchain()) {
        return "it lacks VK_KHR_swapchain";
    }
    const XlibTrap trap;
    VkInstance instance = gpu.instance();
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    // The driver gets a connection to itself. On GLFW's, its errors would reach Xlib, and Mesa's
    // CPU driver spins if another thread finds the connection broken while it presents.
    const auto create_for_xcb = reinterpret_cast<PFN_vkCreateXcbSurfaceKHR>(
        x_window_ && gpu.has_instance_extension(VK_KHR_XCB_SURFACE_EXTENSION_NAME)
            ? vkGetInstanceProcAddr(instance, "vkCreateXcbSurfaceKHR")
            : nullptr);
    std::shared_ptr<void> connection;
    if (const XConnection own =
            create_for_xcb ? connect_to_x_server(x_window_->display) : nullptr) {
        const VkXcbSurfaceCreateInfoKHR info = {.sType =
                                                    VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                                .connection = own.get(),
                                                .window = x_window_->id};
        if (create_for_xcb(instance, &info, nullptr, &surface) != VK_SUCCESS) {
            return "there is no surface";
        }
        connection = own;
    } else if (glfw().glfwCreateWindowSurface(instance, handle_, nullptr, &surface) == VK_SUCCESS) {
        connection = GlfwSession::pin();
        shares_connection_ = true;
    } else {
        return "there is no surface: " + glfw().last_error();
    }
    kept = {surface, [instance, connection](VkSurfaceKHR made) {
                vkDestroySurfaceKHR(instance, made, nullptr);
            }};
    VkBool32 supported = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical(), gpu.queue_family(), surface, &supported);
    return supported == VK_TRUE ? "" : "its queue has no present support";
}

void Window::set_callbacks() {
    const Glfw& api = glfw();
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
        handle_, [](GLFWwindow* at, int width, int height) { owner(at).on_resize(width, height); });
    // Under Wayland a window learns its scale only once it is on a screen.
    api.glfwSetWindowContentScaleCallback(handle_, [](GLFWwindow* at, float scale, float) {
        owner(at).change([&](State& state) { state.scale = scale; });
    });
    api.glfwSetMouseButtonCallback(handle_, [](GLFWwindow* at, int button, int action, int) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE) {
            owner(at).queue_event(
                {.kind = action == GLFW_PRESS ? Event::Kind::press : Event::Kind::release,
                 .code = static_cast<unsigned>(button)});
        }
    });
    api.glfwSetCursorEnterCallback(handle_, [](GLFWwindow* at, int entered) {
        if (entered == GLFW_FALSE) {
            owner(at).queue_event({Event::Kind::leave});
        }
    });
    api.glfwSetKeyCallback(handle_, [](GLFWwindow* at, int key, int, int action, int) {
        if (const unsigned code = key_of(key); code < key_names.size()) {
            owner(at).queue_event({.kind = action == GLFW_PRESS    ? Event::Kind::key_press
                                           : action == GLFW_REPEAT ? Event::Kind::key_repeat
                                                                   : Event::Kind::key_release,
                                   .code = code});
        }
    });
    api.glfwSetCharCallback(handle_, [](GLFWwindow* at, unsigned character) {
        owner(at).queue_event({.kind = Event::Kind::text, .code = character});
    });
    double x = 0;
    double y = 0;
    api.glfwGetCursorPos(handle_, &x, &y);
    on_cursor(x, y);
    api.glfwSetCursorPosCallback(handle_, [](GLFWwindow* at, double right, double down) {
        owner(at).on_cursor(right, down);
    });
    api.glfwSetScrollCallback(handle_, [](GLFWwindow* at, double, double notches) {
        owner(at).queue_event({.kind = Event::Kind::scroll, .y = notches});
    });
}

// NOLINTNEXTLINE(bugprone-exception-escape): glfw() throws only until it has been loaded
void Window::clear_callbacks() noexcept {
    const Glfw& api = glfw();
    api.glfwSetWindowCloseCallback(handle_, nullptr);
    api.glfwSetWindowIconifyCallback(handle_, nullptr);
    api.glfwSetWindowRefreshCallback(handle_, nullptr);
    api.glfwSetFramebufferSizeCallback(handle_, nullptr);
    api.glfwSetWindowContentScaleCallback(handle_, nullptr);
    api.glfwSetMouseButtonCallback(handle_, nullptr);
    api.glfwSetCursorEnterCallback(handle_, nullptr);
    api.glfwSetKeyCallback(handle_, nullptr);
    api.glfwSetCharCallback(handle_, nullptr);
    api.glfwSetCursorPosCallback(handle_, nullptr);
    api.glfwSetScrollCallback(handle_, nullptr);
}

// GLFW asks every window to close when it has lost its compositor.
void Window::on_close_request() {
    if (!session_.has_hung_up()) {
        listener_.closed();
    } else if (is_being_shown_) {
        // GLFW would wait for ever for libdecor to hear from it.
        throw_if_lost();
    }
}

void Window::on_resize(int width, int height) {
    change([&](State& state) {
        state.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
        state.resized = true;
    });
}

void Window::on_cursor(double x, double y) {
    // The cursor is in the window's own units, which are not pixels on every system.
    int units = 0;
    int pixels = 0;
    glfw().glfwGetWindowSize(handle_, nullptr, &units);
    glfw().glfwGetFramebufferSize(handle_, nullptr, &pixels);
    const double scale = static_cast<double>(pixels) / std::max(units, 1);
    queue_event({Event::Kind::move, x * scale, y * scale});
}

void Window::queue_event(const Event& event) {
    change([&](State& state) {
        add_event(state.events, event);
        if (event.kind == Event::Kind::press || event.kind == Event::Kind::key_press) {
            const bool is_key = event.kind == Event::Kind::key_press;
            releases_.push_back({.kind = is_key ? Event::Kind::key_release : Event::Kind::release,
                                 .code = event.code});
        } else if (const auto done = std::ranges::find_if(releases_,
                                                          [&](const Event& release) {
                                                              return release.kind == event.kind &&
                                                                     release.code == event.code;
                                                          });
                   done != releases_.end()) {
            releases_.erase(done);
        }
    });
}

void Window::lose(const std::string& why) {
    // Where the whole display has gone, that says more than the first call to fail does.
    const std::string display_loss = session_.loss();
    std::unique_lock lock(mutex_);
    if (std::exchange(state_.is_lost, true)) {
        return;
    }
    loss_ = display_loss.empty() ? why : display_loss;
    add_event(state_.events, {Event::Kind::leave});
    for (const Event& release : releases_) {
        add_event(state_.events, release);
    }
    const bool is_in_use = has_presenter_;
    lock.unlock();
    if (is_in_use) {
        hide();
        listener_.lost(loss_);
        listener_.changed();
    }
}

// NOLINTNEXTLINE(bugprone-exception-escape): glfw() throws only until it has been loaded
void Window::destroy() noexcept {
    if (handle_ == nullptr) {
        return;
    }
    clear_callbacks();
    session_.attempt([this] {
        glfw().destroy(handle_);
        if (x_window_ && session_.can_wait()) {
            sync_x_display(glfw().x_display());
        }
    });
}

std::unique_ptr<Presenter> Window::make_presenter(interop::VulkanDevice& gpu, bool paced) {
    const base::WriteSignalGuard no_sigpipe;
    const XlibTrap trap;
    // A driver may make a connection of its own.
    const base::ConnectingToDisplay connecting(session_.display_name());
    try {
        std::unique_ptr<Presenter> presenter = choose_presenter(gpu, paced);
        const std::scoped_lock lock(mutex_);
        if (state_.is_lost) {
            throw Error(loss_);
        }
        has_presenter_ = true;
        return presenter;
    } catch (const Error&) {
        throw_if_lost();
        throw;
    }
}

std::unique_ptr<Presenter> Window::choose_presenter(interop::VulkanDevice& gpu, bool paced) {
    const char* asked = std::getenv("TRANSOM_SWAPCHAIN");
    std::optional<XImageSender> sender;
    std::exception_ptr sender_failure;
    if (x_window_ && (asked == nullptr || std::string_view(asked) != "1")) {
        try {
            sender.emplace(*x_window_);
        } catch (const Error&) {
            sender_failure = std::current_exception();
        }
    }
    // The driver is not shown a server that it cannot present to, as Mesa crashes if the connection
    // breaks during its first requests.
    if (sender && !sender->takes_gpu_images()) {
        return std::make_unique<XPresenter>(gpu, std::move(*sender));
    }
    std::shared_ptr<VkSurfaceKHR_T> surface;
    std::string problem = "the window has gone";
    session_.run([&] { session_.attempt([&] { problem = make_surface(gpu, surface); }); });
    if (problem.empty()) {
        return std::make_unique<Swapchain>(gpu, std::move(surface), paced);
    }
    if (sender) {
        return std::make_unique<XPresenter>(gpu, std::move(*sender));
    }
    if (sender_failure) {
        std::rethrow_exception(sender_failure);
    }
    throw Error(fmt::format("{} cannot present to this display ({}); choose another vulkan_device "
                            "from `transom info`",
                            gpu.name(), problem));
}

Window::State Window::take_state() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(state_, {.extent = state_.extent,
                                  .scale = state_.scale,
                                  .minimised = state_.minimised,
                                  .is_lost = state_.is_lost});
}

VkExtent2D Window::extent() {
    const std::scoped_lock lock(mutex_);
    return state_.extent;
}

void Window::look_for_events() const {
    if (!manual_ && shares_connection_) {
        session_.post([] {});
    }
}

void Window::hide() {
    const auto take_down = [handle = handle_] { glfw().hide(handle); };
    if (!manual_) {
        session_.post(take_down);
    } else if (std::this_thread::get_id() == creator_thread_) {
        session_.attempt(take_down);
    } else {
        must_hide_ = true;
    }
}

void Window::poll(double seconds) {
    if (!manual_) {
        return;
    }
    if (std::this_thread::get_id() != creator_thread_) {
        throw Error(
            "with manual_events, call poll() and wait() on the thread that made the viewer");
    }
    session_.handle_events(seconds);
    if (must_hide_.exchange(false)) {
        hide();
    }
}

} // namespace transom::present
