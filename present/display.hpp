// A Viewer's insides. display.cpp has what other threads call, and display_thread.cpp the thread
// that draws. That thread can be stuck in the window system, so nothing waits for it without limit.
#pragma once

#include "interop/subscription.hpp"
#include "present/program/reloader.hpp"
#include "present/renderer.hpp"
#include "present/targets/swapchain.hpp"
#include "present/targets/window.hpp"
#include "present/ui/ui.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

namespace transom::present {

class Display {
public:
    /// Makes the display and starts its thread. Call `stop` before letting go of it.
    static std::shared_ptr<Display> start(const Bridge& bridge, const ViewerOptions& options);
    void stop() noexcept;

    Display(const Bridge& bridge, ViewerOptions options);

    /// Returns the new layer's id.
    std::uint64_t add(const std::shared_ptr<const Recipe>& recipe);
    /// A null recipe removes the layer. Nothing happens if it is gone.
    void replace(std::uint64_t id, const std::shared_ptr<const Recipe>& recipe);
    /// Null if it is gone. Let go of it before the display.
    [[nodiscard]] std::shared_ptr<const Placed> find(std::uint64_t id);

    [[nodiscard]] bool is_open() const noexcept { return open_ && !subscription_.has_ended(); }
    [[nodiscard]] bool is_headless() const noexcept { return headless_; }
    void close() noexcept;
    void wait();
    Picture capture();
    void poll(double seconds);

private:
    using Clock = std::chrono::steady_clock;
    using Lock = std::unique_lock<std::mutex>;

    struct Capture {
        /// The oldest frame that will do.
        std::uint64_t frame;
        Clock::time_point asked = Clock::now();
        /// Set once the thread has seen the layers as they were at the request.
        bool noticed = false;
        std::optional<Picture> picture = std::nullopt;
    };

    /// Marks a call that the window system can block.
    class Presenting;

    void open_window();
    std::shared_ptr<const Placed> place(const std::shared_ptr<const Recipe>& recipe);
    void poke() noexcept;
    void restyle() noexcept;
    void check() const;
    [[nodiscard]] bool is_stuck(Clock::duration patience) const noexcept;

    // On the display's thread.
    void run() noexcept;
    bool step();
    bool take_requests();
    void follow_layers();
    void follow_window();
    void follow_input(std::span<const Event> events);
    void update_activity();
    /// Reads a flag under the mutex.
    bool is_set(const bool& guarded);
    bool rest_until(Clock::time_point deadline);
    void draw_and_present();
    void draw();
    bool draw_layers();
    void serve_captures();
    void fail(const std::exception& error) noexcept;

    const ViewerOptions options_;
    interop::Subscription subscription_;
    bool headless_ = true;
    std::atomic<bool> open_ = true;
    std::atomic<Clock::time_point> presenting_since_ = Clock::time_point::max();
    /// Held while a lease is open, and to change whether the subscription is active.
    std::timed_mutex lease_mutex_;
    bool active_ = true;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::uint64_t> ids_;
    Layers layers_;
    std::uint64_t last_id_ = 0;
    bool layers_changed_ = false;
    /// A shader or a parameter has changed since the last picture was begun.
    bool restyled_ = false;
    std::list<Capture> captures_;
    bool poked_ = false;
    bool stopping_ = false;
    bool ended_ = false;
    std::optional<Error> error_;

    Reloader reloader_;

    // After what its events use, and before what uses its surface.
    std::unique_ptr<Window> window_;

    // The thread's own.
    std::optional<Renderer> renderer_;
    std::optional<Swapchain> swapchain_;
    OrbitCamera camera_;
    Pointer pointer_;
    Ui ui_;
    float content_scale_ = 1;
    const Clock::time_point opened_ = Clock::now();
    VkExtent2D extent_ = {};
    VkExtent2D window_extent_ = {};
    bool minimised_ = false;
    bool capturing_ = false;
    bool watching_ = false;
    /// Whether it is worth trying to draw, and whether the window needs the canvas.
    bool dirty_ = true;
    bool damaged_ = false;
    /// The window system had no image last time.
    bool starved_ = false;
    /// The frame on the canvas, if it was drawn with today's layers.
    std::optional<std::uint64_t> drawn_;
    /// The frame of the last attempt, if `lockstep` had overwritten it.
    std::optional<std::uint64_t> overwritten_;
    Clock::time_point next_picture_;

    std::thread thread_;
};

} // namespace transom::present
