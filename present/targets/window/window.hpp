#pragma once

#include "interop/vulkan/device.hpp"
#include "present/camera/input.hpp"
#include "present/targets/window/glfw_session.hpp"
#include "present/targets/window/presenter.hpp"
#include "present/targets/window/x_image_sender.hpp"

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
        /// A loss is final. The presenter must then be freed.
        bool is_lost = false;
        /// Since the last `take_state`.
        bool resized = false;
        bool damaged = false;
        std::vector<Event> events = {};
    };

    /// The first two are called on the thread that handles events.
    struct Listener {
        std::function<void()> changed;
        std::function<void()> closed;
        /// The display has gone, for this reason. It is called once, on any thread, and not
        /// before there is a presenter.
        std::function<void(const std::string&)> lost;
    };

    /// Throws, with the remedy, if there is no display.
    Window(const interop::VulkanDevice& gpu, const ViewerOptions& options, Listener listener);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Makes the fastest presenter that works here, which the window must outlive. Unless `paced`,
    /// pictures may tear. Call it once. Throws, with the remedy, if there is none.
    [[nodiscard]] std::unique_ptr<Presenter> make_presenter(interop::VulkanDevice& gpu, bool paced);
    State take_state();
    [[nodiscard]] VkExtent2D extent();

    /// Call after presenting, when the driver may have read the window's events and left them.
    void look_for_events() const;
    /// Takes the window off the screen for good. It waits for no other thread.
    void hide();
    /// Gives the window up, and lets go of the keys and buttons that were down in it.
    void lose(const std::string& why);
    /// With `manual_events`, handles events, after waiting up to that long for one.
    void poll(double seconds);

private:
    void open(const ViewerOptions& options);
    /// Returns why the device cannot present to it; empty if it can.
    std::string make_surface(const interop::VulkanDevice& gpu,
                             std::shared_ptr<VkSurfaceKHR_T>& kept);
    [[nodiscard]] std::unique_ptr<Presenter> choose_presenter(interop::VulkanDevice& gpu,
                                                              bool paced);
    void throw_if_lost();
    void set_callbacks();
    void clear_callbacks() noexcept; // NOLINT(bugprone-exception-escape)
    void destroy() noexcept;         // NOLINT(bugprone-exception-escape)
    void on_close_request();
    void on_resize(int width, int height);
    void on_cursor(double x, double y);
    void queue_event(const Event& event);

    template <class Change>
    void change(Change apply) {
        {
            const std::scoped_lock lock(mutex_);
            if (state_.is_lost) {
                return;
            }
            apply(state_);
        }
        listener_.changed();
    }

    const bool manual_;
    const std::thread::id creator_thread_ = std::this_thread::get_id();
    GlfwSession session_;
    Listener listener_;
    GLFWwindow* handle_ = nullptr;
    /// Whether the driver uses GLFW's connection.
    bool shares_connection_ = false;
    bool is_being_shown_ = false;
    std::optional<XWindow> x_window_;
    std::atomic<bool> must_hide_ = false;

    std::mutex mutex_;
    State state_;
    /// A release for each key and button that is down, to be sent if the window is lost.
    std::vector<Event> releases_;
    std::string loss_;
    bool has_presenter_ = false;
};

} // namespace transom::present
