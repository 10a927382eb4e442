#include "present/display.hpp"

#include <algorithm>
#include <cstdio>

namespace transom::present {
namespace {

using namespace std::chrono_literals;

/// How long to wait for the window's next image, and how soon to ask again if none came.
constexpr auto image_timeout = 100ms;
constexpr auto image_retry = 50ms;
/// After a frame that was not measured, if no other comes.
constexpr auto measuring_delay = 260ms;

} // namespace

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
        presenter_.reset();
    }
    live_recorder_.reset();
    download_.reset();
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
    follow_browser();
    update_activity();
    dirty_ = subscription_.wait(Clock::time_point::min()) || dirty_;

    const Clock::time_point next_chore = do_chores();
    if (capturing_) {
        serve_captures();
    }
    if (((dirty_ || cursor_moved_) && watching_) || owes_presenting()) {
        if (rest_until(next_picture_)) {
            draw_and_present();
        }
    } else if (!is_set(poked_)) { // The first wait may have used up that poke's wake-up.
        dirty_ = subscription_.wait(std::min(next_chore, capturing_ ? Clock::now() + image_retry
                                                                    : Clock::time_point::max())) ||
                 dirty_;
    }
    return true;
}

bool Display::owes_presenting() {
    return is_in_sight() && ((has_panel() && is_set(controls_changed_)) ||
                             (presenter_ && !minimised_ && (damaged_ || presenter_->is_stale())) ||
                             (has_clients_ && page_damaged_ && browser_->wants_picture()));
}

Display::Clock::time_point Display::do_chores() {
    const Clock::time_point now = Clock::now();
    if (!is_in_sight()) {
        return Clock::time_point::max();
    }
    const std::chrono::duration<double> flown = now - std::exchange(last_flown_, now);
    // A key that has just gone down has not been held all the while.
    const bool flies =
        stage_.fly(std::exchange(is_flying_, false) ? std::min(flown.count(), 0.25) : 0);
    is_flying_ = flies;
    const Clock::time_point measuring = renderer_->owes_measuring() && !overwritten_
                                            ? last_drawn_ + measuring_delay
                                            : Clock::time_point::max();
    dirty_ = dirty_ || flies || now >= measuring;
    if (!has_panel()) {
        return measuring;
    }
    if (now >= meter_.due() || live_recorder_->is_busy()) {
        const std::string before = live_recorder_->status();
        live_recorder_->look_after();
        if (now >= meter_.due()) {
            meter_.renew(subscription_.stats());
            raise(controls_changed_);
        } else if (live_recorder_->status() != before) {
            raise(controls_changed_);
        }
    }
    return std::min({measuring, meter_.due(),
                     live_recorder_->is_busy() ? now + 100ms : Clock::time_point::max()});
}

bool Display::take_requests() {
    Lock lock(mutex_);
    poked_ = false;
    capturing_ = false;
    bool is_new = false;
    for (const std::shared_ptr<Capture>& capture : captures_) {
        is_new = !std::exchange(capture->noticed, true) || is_new;
        capturing_ = capturing_ || !capture->done;
    }
    if (restyled_) {
        drawn_.reset();
    }
    dirty_ = dirty_ || restyled_ ||
             (is_new && (needs_of(renderer_->layers()).time || renderer_->owes_measuring()));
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
    if (presenter_ && !open_) {
        live_recorder_->stop();
        const Presenting presenting(*this);
        presenter_.reset();
    }
    if (!presenter_) {
        return;
    }
    const Window::State state = window_->take_state();
    window_extent_ = state.extent;
    minimised_ = state.minimised;
    damaged_ = damaged_ || state.damaged;
    if (state.resized) {
        presenter_->invalidate();
    }
    content_scale_ = state.scale;
    if (!state.events.empty()) {
        follow_input(state.events);
    }
    // So that a capture has the window's size even before the first picture is presented.
    if (!drawn_ && state.extent.width > 0 && state.extent.height > 0) {
        extent_ = state.extent;
        stage_.resize(extent_);
    }
}

void Display::follow_browser() {
    if (!browser_) {
        return;
    }
    Browser::State state = browser_->take_state();
    const bool had_clients = std::exchange(has_clients_, state.has_clients && open_);
    if (had_clients && !has_clients_ && !presenter_) {
        live_recorder_->stop();
    }
    has_watchers_ = has_clients_ && (state.has_watchers || live_recorder_->is_recording());
    page_damaged_ = page_damaged_ || state.has_newcomer;
    // Beside a window, the page shows that window's picture.
    if (!has_window_ && state.extent.width > 0 &&
        (size_of(state.extent) != size_of(extent_) || state.scale != content_scale_)) {
        extent_ = state.extent;
        content_scale_ = state.scale;
        stage_.resize(extent_);
        drawn_.reset();
        dirty_ = true;
    }
    for (Event& event : state.events) {
        if (event.kind == Event::Kind::move) {
            // A share of the picture has lost the last digits of a whole pixel.
            event.x = std::round(event.x * extent_.width * 256) / 256;
            event.y = std::round(event.y * extent_.height * 256) / 256;
        }
    }
    if (!state.events.empty()) {
        follow_input(state.events);
    }
}

void Display::update_activity() {
    const std::scoped_lock no_lease(lease_mutex_);
    watching_ =
        open_ && (has_watchers_ || ((has_window_ || !browser_) &&
                                    (!minimised_ || subscription_.pacing() == Pacing::lockstep)));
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

std::optional<VkExtent2D> Display::acquire_image() {
    const Presenting presenting(*this);
    const auto timeout = starved_ ? 0ms : image_timeout;
    try {
        return presenter_->acquire(window_extent_, timeout);
    } catch (const CannotShare&) {
        presenter_ = window_->make_swapchain(gpu(), options_.max_fps > 0);
    }
    return presenter_->acquire(window_extent_, timeout);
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
    if (presenter_ && !minimised_) {
        image = acquire_image();
        starved_ = !image;
    }
    if (image && (image->width != extent_.width || image->height != extent_.height)) {
        extent_ = *image;
        stage_.resize(extent_);
        dirty_ = true;
    }
    const bool unseen = presenter_ && !image && !has_watchers_;
    if ((dirty_ || cursor_moved_) && (!unseen || subscription_.pacing() == Pacing::lockstep)) {
        draw();
    } else if (unseen) {
        next_picture_ = std::max(next_picture_, start + image_retry);
    }
    if (!image && !has_clients_) {
        return;
    }
    if (options_.ui) {
        follow_input({});
    }
    const Presenting presenting(*this);
    const VkExtent2D size = renderer_->canvas(Renderer::shown).extent();
    const auto download = [&](Download& into) { renderer_->download(Renderer::shown, into); };
    if (image) {
        presenter_->present(renderer_->picture(Renderer::shown), size);
        damaged_ = false;
        window_->look_for_events();
    }
    if (has_clients_ && page_damaged_ && browser_->wants_picture()) {
        browser_->offer(download);
        page_damaged_ = false;
    }
    live_recorder_->offer(size, download);
}

Renderer::Job Display::job_for(Renderer::Target target, VkExtent2D extent) const {
    const glm::dvec2 larger = size_of(extent) / size_of(extent_);
    return {.target = target,
            .extent = extent,
            .pixel_scale = content_scale_ * static_cast<float>(std::min(larger.x, larger.y)),
            .seconds = std::chrono::duration<float>(Clock::now() - opened_).count(),
            .is_thorough = capturing_,
            .counts_nans = options_.ui};
}

void Display::draw() {
    Renderer::Job job = job_for(Renderer::shown, extent_);
    job.picks = wants_pick();
    job.only_picks = !dirty_;
    const Clock::time_point start = Clock::now();
    const Attempt attempt = draw_settled(job, 0);
    if (attempt.outcome == Attempt::Outcome::put_off) {
        return;
    }
    cursor_moved_ = false;
    last_drawn_ = Clock::now();
    overwritten_ = attempt.outcome == Attempt::Outcome::overwritten ? std::optional(attempt.frame)
                                                                    : std::nullopt;
    if (attempt.outcome == Attempt::Outcome::busy) {
        drawn_.reset();
    } else if (attempt.outcome == Attempt::Outcome::drawn) {
        drawn_ = attempt.frame;
        damage();
        dirty_ = dirty_ || ((presenter_ || has_clients_) && needs_of(renderer_->layers()).time);
        meter_.count_picture(last_drawn_ - start);
    }
}

Display::Attempt Display::draw_settled(Renderer::Job job, std::uint64_t oldest) {
    Attempt best;
    // Data that keeps growing is framed by the next picture.
    for (int round = 0; round < 2; ++round) {
        const Attempt attempt = submit(job, oldest);
        if (attempt.outcome != Attempt::Outcome::drawn) {
            return round == 0 ? attempt : best;
        }
        best = attempt;
        const bool is_settled = renderer_->finish();
        subscription_.check();
        if (is_settled) {
            break;
        }
        job.only_picks = false;
        dirty_ = true;
    }
    return best;
}

Display::Attempt Display::submit(const Renderer::Job& job, std::uint64_t oldest) {
    // The queue comes first, as another viewer's presentation can hold it, and no lease may be open
    // meanwhile.
    std::unique_lock<Gpu::Turn> queue;
    {
        // Only this is the window system's doing: drawing can take seconds to build a pipeline.
        const Presenting presenting(*this);
        while (!(queue = gpu().hold_queue(image_retry))) {
            subscription_.check();
            if (is_set(stopping_)) {
                return {};
            }
        }
    }
    const std::scoped_lock lease_open(lease_mutex_);
    if (!active_) {
        return {};
    }
    follow_layers();
    vulkan::Lease lease = subscription_.acquire();
    const std::uint64_t frame = lease.frame();
    // The lease has taken the news of its frame, which the window has yet to show.
    dirty_ = dirty_ || (frame != drawn_ && frame != overwritten_);
    // A frame must not count as drawn without a layer that was added before it.
    if (is_set(layers_changed_) || frame < oldest) {
        return {};
    }
    if (job.target == Renderer::shown && !job.only_picks) {
        const std::scoped_lock lock(mutex_);
        restyled_ = false;
    }
    dirty_ = dirty_ && job.target != Renderer::shown;
    if (renderer_->draw(std::move(lease), job)) {
        return {Attempt::Outcome::drawn, frame};
    }
    return {subscription_.was_overwritten() ? Attempt::Outcome::overwritten
                                            : Attempt::Outcome::busy,
            frame};
}

} // namespace transom::present
