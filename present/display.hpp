// A Viewer's insides. display.cpp has what other threads call. The rest runs on the thread that
// draws: display_thread.cpp paces it, display_input.cpp follows the user, and display_captures.cpp
// answers requests for pictures. That thread can be stuck in the window system, so nothing waits
// for it without limit.
#pragma once

#include "interop/subscription.hpp"
#include "present/program/reloader.hpp"
#include "present/renderer.hpp"
#include "present/targets/browser/browser.hpp"
#include "present/targets/live_recorder.hpp"
#include "present/targets/window.hpp"
#include "present/ui/legends.hpp"
#include "present/ui/panel.hpp"
#include "present/ui/ui.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

namespace transom::present {

// There is one for each viewer, and its members are grouped by who may touch them.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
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
    [[nodiscard]] bool is_headless() const noexcept {
        return !has_window_ && (!browser_ || options_.headless == true);
    }
    [[nodiscard]] const std::string& url() const noexcept {
        static const std::string none;
        return browser_ ? browser_->url() : none;
    }
    void close() noexcept;
    void wait();
    void poll(double seconds);
    void plot(const std::string& name, const void* value, Scalar scalar, Stream stream);

    /// Throws if the viewer has failed, or its bridge has closed.
    void check_can_draw();
    /// With a size, the picture has no panel. With a download it is started there, and the result
    /// is empty.
    Picture capture(std::optional<VkExtent2D> size, std::shared_ptr<Download> into = nullptr);
    /// A side of zero follows from the viewer's size. Throws for what cannot be drawn.
    [[nodiscard]] VkExtent2D shot_size(int width, int height) const;

    [[nodiscard]] Gpu& gpu() const noexcept { return subscription_.gpu(); }
    [[nodiscard]] Stage& stage() noexcept { return stage_; }
    [[nodiscard]] Controls& controls() noexcept { return controls_; }
    /// Call when the layers' picture would be another.
    void restyle() noexcept;

    void pause(bool paused);
    void single_step() noexcept { subscription_.step(); }
    [[nodiscard]] bool is_paused() const noexcept { return subscription_.is_paused(); }

private:
    using Clock = std::chrono::steady_clock;
    using Lock = std::unique_lock<std::mutex>;

    struct Capture {
        /// The oldest frame that will do.
        std::uint64_t frame;
        std::optional<VkExtent2D> size;
        std::shared_ptr<Download> into;
        Clock::time_point asked = Clock::now();
        /// Set once the thread has seen the layers as they were at the request.
        bool noticed = false;
        bool done = false;
        /// Why there is no picture, once it is done.
        std::string refusal = {};
        Picture picture = {};
    };

    /// Marks a call that the window system can block.
    class Presenting {
    public:
        explicit Presenting(Display& display) noexcept : since_(display.presenting_since_) {
            since_ = Clock::now();
        }
        Presenting(const Presenting&) = delete;
        Presenting& operator=(const Presenting&) = delete;
        ~Presenting() { since_ = Clock::time_point::max(); }

    private:
        std::atomic<Clock::time_point>& since_;
    };

    /// How an attempt to draw went.
    struct Attempt {
        enum class Outcome { put_off, busy, overwritten, drawn };
        Outcome outcome = Outcome::put_off;
        std::uint64_t frame = 0;
    };

    void open_window();
    std::shared_ptr<const Placed> place(const std::shared_ptr<const Recipe>& recipe);
    void poke() noexcept;
    void raise(bool& flag) noexcept;
    void check() const;
    void check_can_draw_locked() const;
    [[nodiscard]] bool is_stuck(Clock::duration patience) const noexcept;

    // On the display's thread.
    void run() noexcept;
    bool step();
    bool take_requests();
    void follow_layers();
    void follow_window();
    void follow_browser();
    void update_activity();
    /// Reads a flag under the mutex.
    bool is_set(const bool& guarded);
    bool rest_until(Clock::time_point deadline);
    /// Does what is due, and returns when more will be.
    Clock::time_point do_chores();
    std::optional<VkExtent2D> acquire_image();
    void draw_and_present();
    /// Whether the window or the page is to be given the picture again.
    [[nodiscard]] bool owes_presenting();
    void damage() noexcept { damaged_ = page_damaged_ = true; }
    void draw();
    /// Draws until the cameras have settled. Frames before `oldest` are left alone.
    Attempt draw_settled(Renderer::Job job, std::uint64_t oldest);
    Attempt submit(const Renderer::Job& job, std::uint64_t oldest);
    [[nodiscard]] Renderer::Job job_for(Renderer::Target target, VkExtent2D extent) const;
    void fail(const std::exception& error) noexcept;

    void follow_input(std::span<const Event> events);
    [[nodiscard]] bool has_panel() const noexcept {
        return options_.ui && (presenter_ || has_clients_);
    }
    [[nodiscard]] bool is_in_sight() const noexcept {
        return (presenter_ && !minimised_) || has_watchers_;
    }
    [[nodiscard]] bool wants_pick() const;
    [[nodiscard]] Legends make_legends(Renderer::Target target) const;
    [[nodiscard]] Panel make_panel() const;
    void grant(const Panel::Wishes& wishes);

    void serve_captures();
    /// Whether it is drawn apart from what is shown.
    [[nodiscard]] bool is_shot(const Capture& capture) const noexcept;
    /// Nothing if it has to wait. The picture is empty if it is refused, or goes to a download.
    std::optional<Picture> take(Capture& capture);
    std::optional<Picture> take_shot(Capture& capture);
    /// Where its picture is, once it is there.
    std::optional<Renderer::Target> prepare(Capture& capture);

    const ViewerOptions options_;
    interop::Subscription subscription_;
    bool has_window_ = false;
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
    /// Since the last picture was begun, and since the widgets were last laid out.
    bool restyled_ = false;
    bool controls_changed_ = false;
    std::list<std::shared_ptr<Capture>> captures_;
    bool poked_ = false;
    bool stopping_ = false;
    bool ended_ = false;
    std::optional<Error> error_;

    Stage stage_;
    Controls controls_{[this] { raise(controls_changed_); }};
    Reloader reloader_;

    // After what its events use, and before what uses its surface.
    std::unique_ptr<Window> window_;
    std::unique_ptr<Browser> browser_;

    // The thread's own.
    std::optional<Renderer> renderer_;
    std::optional<Download> download_;
    std::unique_ptr<Presenter> presenter_;
    std::optional<LiveRecorder> live_recorder_;
    /// For what is shown, and for shots.
    std::array<Ui, 2> uis_;
    bool shows_panel_ = true;
    Meter meter_;
    float content_scale_ = 1;
    const Clock::time_point opened_ = Clock::now();
    bool is_flying_ = false;
    Clock::time_point last_flown_ = opened_;
    Clock::time_point last_drawn_ = opened_;
    VkExtent2D extent_ = {};
    VkExtent2D window_extent_ = {};
    bool minimised_ = false;
    /// Whether any page is open, and whether one is worth drawing for.
    bool has_clients_ = false;
    bool has_watchers_ = false;
    bool capturing_ = false;
    bool watching_ = false;
    /// Whether it is worth trying to draw, or at least to pick, and whether the window and the
    /// page need the canvas.
    bool dirty_ = true;
    bool cursor_moved_ = false;
    bool damaged_ = false;
    bool page_damaged_ = false;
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
