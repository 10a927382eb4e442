#pragma once

#include "interop/gpu.hpp"
#include "present/targets/glfw.hpp"
#include "present/targets/presenter.hpp"
#include "present/targets/x_link.hpp"
#include "present/ui/input.hpp"

#include <transom/viewer.hpp>

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace transom::present {

/// A GLFW window and its Vulkan surface. Thread-safe, but with `manual_events` it is made, polled
/// and destroyed on the application's thread.
class Window {
public:
    struct State {
        /// In pixels.
        VkExtent2D extent = {};
        float scale = 1;
        bool minimised = false;
        /// Since the last `take_state`.
        bool resized = false;
        bool damaged = false;
        std::vector<Event> events = {};
    };

    /// Both are called on the thread that handles events.
    struct Listener {
        std::function<void()> changed;
        std::function<void()> closed;
    };

    /// Throws, with the remedy, if there is no display.
    Window(const interop::Gpu& gpu, const ViewerOptions& options, Listener listener);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// The fastest way to it, which the window must outlive. Unless `paced`, pictures may tear.
    /// Throws, with the remedy, if there is none.
    [[nodiscard]] std::unique_ptr<Presenter> make_presenter(interop::Gpu& gpu, bool paced) const;
    State take_state();
    [[nodiscard]] VkExtent2D extent();

    /// Call after presenting, when the driver may have read the window's events and left them.
    void look_for_events() const;
    /// Takes the window off the screen for good. It waits for no other thread.
    void hide();
    /// With `manual_events`, handles events, after waiting up to that long for one.
    void poll(double seconds);

private:
    void open(const interop::Gpu& gpu, const ViewerOptions& options);
    /// Returns why the device cannot present to it; empty if it can.
    std::string make_surface(const interop::Gpu& gpu);
    void listen();
    void stop_listening() noexcept;
    void destroy() noexcept;
    void note_size(int width, int height);
    void note_cursor(double x, double y);
    void note(const Event& event);

    template <class Change>
    void change(Change apply) {
        {
            const std::scoped_lock lock(mutex_);
            apply(state_);
        }
        listener_.changed();
    }

    const bool manual_;
    const std::thread::id maker_ = std::this_thread::get_id();
    GlfwSession session_;
    VkInstance instance_;
    Listener listener_;
    GLFWwindow* handle_ = nullptr;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    std::string no_swapchain_;
    std::optional<XWindow> x_window_;
    std::atomic<bool> must_hide_ = false;

    std::mutex mutex_;
    State state_;
};

} // namespace transom::present
