#include "present/display.hpp"

#include "present/ui/panel.hpp"

#include <algorithm>
#include <cstdio>

namespace transom::present {
namespace {

using namespace std::chrono_literals;

/// How long to wait for the window's next image, and how soon to ask again if none came.
constexpr auto image_timeout = 100ms;
constexpr auto image_retry = 50ms;
/// How long a capture waits for a newer frame before it settles for an old picture.
constexpr auto overwrite_patience = 1s;

} // namespace

class Display::Presenting {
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

void Display::run() noexcept {
    try {
        while (step()) {
        }
    } catch (const std::exception& error) {
        fail(error);
    }
    close();
    subscription_.set_active(false);
    {
        const Presenting presenting(*this);
        swapchain_.reset();
    }
    renderer_.reset();
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
}

void Display::fail(const std::exception& error) noexcept {
    if (const auto* known = dynamic_cast<const Error*>(&error)) {
        subscription_.report(*known);
    }
    if (subscription_.bridge_closed()) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    try {
        // Everyone gets the same words for the same trouble.
        subscription_.check();
        error_.emplace(error.what());
    } catch (const Error& lasting) {
        error_.emplace(lasting.what());
    }
    std::fprintf(stderr, "transom: the viewer has closed: %s\n", error_->what());
}

/// False once the display is to stop.
bool Display::step() {
    if (!take_requests()) {
        return false;
    }
    follow_layers();
    follow_window();
    update_activity();
    dirty_ = subscription_.wait(Clock::time_point::min()) || dirty_;

    if (capturing_) {
        if (dirty_) {
            draw();
        }
        serve_captures();
    }
    if ((dirty_ && watching_) ||
        (swapchain_ && !minimised_ && (damaged_ || swapchain_->is_stale()))) {
        if (rest_until(next_picture_)) {
            draw_and_present();
        }
    } else if (!is_set(poked_)) { // The first wait may have used up that poke's wake-up.
        dirty_ = subscription_.wait(capturing_ ? Clock::now() + image_retry
                                               : Clock::time_point::max()) ||
                 dirty_;
    }
    return true;
}

bool Display::take_requests() {
    Lock lock(mutex_);
    poked_ = false;
    capturing_ = false;
    bool is_new = false;
    for (Capture& capture : captures_) {
        is_new = !std::exchange(capture.noticed, true) || is_new;
        capturing_ = capturing_ || !capture.picture;
    }
    if (restyled_) {
        drawn_.reset();
    }
    dirty_ = dirty_ || restyled_ || (is_new && needs_of(renderer_->layers()).time);
    return !stopping_;
}

void Display::follow_layers() {
    Lock lock(mutex_);
    if (std::exchange(layers_changed_, false)) {
        const auto layers = layers_;
        lock.unlock();
        renderer_->set_layers(layers);
        drawn_.reset();
        dirty_ = true;
    }
}

void Display::follow_window() {
    if (swapchain_ && !open_) {
        const Presenting presenting(*this);
        swapchain_.reset();
    }
    if (!swapchain_) {
        return;
    }
    const Window::State state = window_->take_state();
    window_extent_ = state.extent;
    minimised_ = state.minimised;
    damaged_ = damaged_ || state.damaged;
    if (state.resized) {
        swapchain_->invalidate();
    }
    content_scale_ = state.scale;
    if (!state.events.empty()) {
        follow_input(state.events);
    }
    // So that a capture has the window's size even before the first picture is presented.
    if (!drawn_ && state.extent.width > 0 && state.extent.height > 0) {
        extent_ = state.extent;
    }
}

/// Also brings the widgets up to date, with or without events.
void Display::follow_input(std::span<const Event> events) {
    const Mouse before = pointer_.mouse();
    const auto pass_on = [&](const Event& event) {
        pointer_.follow(event, std::max(window_extent_.height, 1U));
    };
    Panel panel(options_.ui ? renderer_->layers() : Layers());
    UiMesh widgets;
    if (panel.is_empty()) {
        for (const Event& event : events) {
            ui_.note(event);
            pass_on(event);
        }
    } else {
        const VkExtent2D size = renderer_->extent();
        widgets = ui_.update(
            {static_cast<float>(size.width), static_cast<float>(size.height), content_scale_},
            events, [&] { panel.show(); }, pass_on);
    }
    damaged_ = renderer_->set_widgets(std::move(widgets)) || damaged_;
    if (panel.needs_building()) {
        reloader_.wake();
    }
    const Needs needs = needs_of(renderer_->layers());
    const Gesture gesture = pointer_.take_gesture();
    if (needs.camera && (gesture.drag_x != 0 || gesture.drag_y != 0 || gesture.scroll != 0)) {
        camera_.apply(gesture);
        dirty_ = true;
    }
    dirty_ = dirty_ || (needs.mouse && pointer_.mouse() != before);
}

void Display::update_activity() {
    const std::scoped_lock no_lease(lease_mutex_);
    watching_ = open_ && (!minimised_ || subscription_.pacing() == Pacing::lockstep);
    if (const bool wanted = watching_ || capturing_; wanted != active_) {
        subscription_.set_active(wanted);
        active_ = wanted;
        dirty_ = true;
    }
}

bool Display::is_set(const bool& guarded) {
    const std::scoped_lock lock(mutex_);
    return guarded;
}

/// False if something is asked of the display before the deadline.
bool Display::rest_until(Clock::time_point deadline) {
    Lock lock(mutex_);
    return Clock::now() >= deadline || !changed_.wait_until(lock, deadline, [&] { return poked_; });
}

void Display::draw_and_present() {
    const Clock::time_point start = Clock::now();
    if (options_.max_fps > 0) {
        const auto period = std::chrono::duration_cast<Clock::duration>(
            std::chrono::duration<double>(1 / options_.max_fps));
        // Late wake-ups do not add up, and a pause is not made up for.
        next_picture_ = (start - next_picture_ < period / 2 ? next_picture_ : start) + period;
    }
    std::optional<VkExtent2D> image;
    if (swapchain_ && !minimised_) {
        const Presenting presenting(*this);
        image = swapchain_->acquire(window_extent_, starved_ ? 0ms : image_timeout);
        starved_ = !image;
    }
    if (image && (image->width != extent_.width || image->height != extent_.height)) {
        extent_ = *image;
        dirty_ = true;
    }
    const bool unseen = swapchain_ && !image;
    if (dirty_ && (!unseen || subscription_.pacing() == Pacing::lockstep)) {
        draw();
    } else if (unseen) {
        next_picture_ = std::max(next_picture_, start + image_retry);
    }
    if (image) {
        const Presenting presenting(*this);
        swapchain_->present(renderer_->picture(), renderer_->extent());
        damaged_ = false;
        window_->look_for_events();
    }
}

void Display::draw() {
    if (draw_layers()) {
        renderer_->wait();
        subscription_.check();
        damaged_ = true;
        dirty_ = swapchain_ && needs_of(renderer_->layers()).time;
    }
    follow_input({});
}

/// True if it has submitted a picture.
bool Display::draw_layers() {
    // The queue comes first, as another viewer's presentation can hold it, and no lease may be
    // open meanwhile.
    const Presenting presenting(*this);
    std::unique_lock<Gpu::Turn> queue;
    while (!(queue = subscription_.gpu().hold_queue(image_retry))) {
        subscription_.check();
        if (is_set(stopping_)) {
            return false;
        }
    }
    const std::scoped_lock lease_open(lease_mutex_);
    if (!active_) {
        return false;
    }
    follow_layers();
    vulkan::Lease lease = subscription_.acquire();
    // A frame must not count as drawn without a layer that was added before it.
    if (is_set(layers_changed_)) {
        return false;
    }
    dirty_ = false;
    {
        const std::scoped_lock lock(mutex_);
        restyled_ = false;
    }
    const std::uint64_t frame = lease.frame();
    overwritten_.reset();
    const float seconds = std::chrono::duration<float>(Clock::now() - opened_).count();
    if (!renderer_->draw(std::move(lease), {extent_, camera_, pointer_.mouse(), seconds})) {
        if (subscription_.was_overwritten()) {
            overwritten_ = frame;
        } else {
            drawn_.reset();
        }
        return false;
    }
    drawn_ = frame;
    return true;
}

void Display::serve_captures() {
    // Where `lockstep` has overwritten a frame that was never drawn, the next is usually near.
    const auto is_due = [&, now = Clock::now()](const Capture& capture) {
        return capture.noticed && !capture.picture &&
               (drawn_ >= capture.frame ||
                (overwritten_ >= capture.frame && now > capture.asked + overwrite_patience));
    };
    Lock lock(mutex_);
    if (std::ranges::none_of(captures_, is_due)) {
        return;
    }
    lock.unlock();
    subscription_.check();
    Picture picture = renderer_->read_back();
    lock.lock();
    auto left = std::ranges::count_if(captures_, is_due);
    for (Capture& capture : captures_) {
        if (is_due(capture)) {
            capture.picture = --left > 0 ? picture : std::exchange(picture, {});
        }
    }
    // Going round again lets a closed viewer give up its frame.
    poked_ = true;
    changed_.notify_all();
}

} // namespace transom::present
