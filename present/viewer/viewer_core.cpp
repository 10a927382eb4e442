#include "present/viewer/viewer_core.hpp"

#include "interop/thread.hpp"
#include "present/targets/browser/page_target.hpp"
#include "present/targets/window_target.hpp"
#include "present/viewer/render_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace transom::present {

using namespace std::chrono_literals;

ViewerCore::ViewerCore(const Bridge& bridge, const ViewerOptions& options)
    : shared_(bridge, options) {
    interop::Subscription& subscription = shared_.subscription;
    try {
        if (const std::optional<Listening> listening = where_to_serve(options)) {
            browser_ = std::make_unique<Browser>(
                subscription.gpu(), *listening, options.title,
                Browser::Listener{.changed = [&subscription] { subscription.wake(); },
                                  .closed = [this] { close(); }},
                shared_.costs);
        }
        TargetList targets;
        if (!options.headless.value_or(browser_ != nullptr)) {
            open_window(targets);
        }
        if (browser_) {
            targets.add(std::make_shared<PageTarget>(*browser_, !has_window_));
        } else if (!has_window_) {
            targets.add(std::make_shared<HeadlessTarget>(subscription.headless_is_watched()));
        }
        auto recorder = std::make_shared<LiveRecorder>(subscription.gpu(), shared_.costs,
                                                       [this] { shared_.widgets_changed.raise(); });
        targets.add(recorder);
        loop_ = std::make_unique<RenderLoop>(shared_, std::move(targets), std::move(recorder));
    } catch (const Error& error) {
        subscription.report(error);
        throw;
    }
    subscription.keep_recent(shared_.budget);
    subscription.request_frames();
}

ViewerCore::~ViewerCore() = default;

void ViewerCore::open_window(TargetList& targets) {
    const ViewerOptions& options = shared_.options;
    Gpu& gpu = shared_.subscription.gpu();
    try {
        // `close` may hear of the window before `window_` has it.
        auto window = std::make_unique<Window>(
            gpu, options,
            Window::Listener{.changed = [this] { shared_.subscription.wake(); },
                             .closed = [this] { close(); }});
        targets.add(std::make_shared<WindowTarget>(gpu, *window, options.max_fps > 0));
        if (const VkExtent2D size = window->extent(); size.width > 0 && size.height > 0) {
            shared_.stage.resize(size);
        }
        const std::scoped_lock lock(window_mutex_);
        window_ = std::move(window);
        has_window_ = true;
    } catch (const Error& error) {
        if (options.headless == false) {
            throw Error(fmt::format("no window: {}, or set headless", error.what()));
        }
        static std::atomic<bool> said = false;
        if (!said.exchange(true)) {
            std::fprintf(
                stderr,
                "transom: drawing without a window: %s, or set TRANSOM_SERVE=0 for a web page\n",
                error.what());
        }
    }
}

std::shared_ptr<ViewerCore> ViewerCore::start(const Bridge& bridge, const ViewerOptions& options) {
    auto core = std::make_shared<ViewerCore>(bridge, options);
    if (core->browser_) {
        core->browser_->start();
    }
    core->thread_ = interop::start_thread("transom-display", [core] { core->run(); });
    return core;
}

void ViewerCore::run() noexcept {
    try {
        loop_->run();
    } catch (const std::exception& error) {
        shared_.lifetime.fail(error);
    }
    close();
    shared_.lifetime.set_active(false, false);
    shared_.subscription.keep_recent(0);
    loop_.reset();
    shared_.lifetime.end();
    shared_.captures.close();
}

void ViewerCore::stop() noexcept {
    close();
    shared_.subscription.drain_fetches();
    shared_.reloader.stop();
    if (!shared_.lifetime.stop()) {
        // The thread is an owner too, and cleans up if the driver ever returns.
        shared_.subscription.keep_recent(0);
        thread_.detach();
        return;
    }
    thread_.join();
    shared_.layers.clear();
    std::unique_lock lock(window_mutex_);
    const std::unique_ptr<Window> window = std::move(window_);
    lock.unlock();
}

const std::string& ViewerCore::url() const noexcept {
    static const std::string none;
    return browser_ ? browser_->url() : none;
}

void ViewerCore::close() noexcept {
    if (!shared_.lifetime.close()) {
        return;
    }
    const std::scoped_lock lock(window_mutex_);
    if (window_) {
        window_->hide();
    }
    if (browser_) {
        browser_->close();
    }
}

void ViewerCore::wait() {
    while (has_window_ && shared_.lifetime.is_open() && shared_.options.manual_events) {
        poll(0.05);
        shared_.subscription.keep_waiting();
    }
    while ((has_window_ || browser_) && !shared_.lifetime.await_closing(50ms)) {
        shared_.subscription.keep_waiting();
    }
    shared_.lifetime.check();
}

void ViewerCore::poll(double seconds) {
    if (window_) {
        window_->poll(seconds);
    }
}

VkExtent2D ViewerCore::shot_size(int width, int height) const {
    const glm::dvec2 own = size_of(shared_.stage.extent());
    const auto other_side = [](double side) { return std::max(std::round(side), 1.0); };
    return checked_size("picture",
                        width != 0    ? width
                        : height != 0 ? other_side(height * own.x / own.y)
                                      : own.x,
                        height != 0  ? height
                        : width != 0 ? other_side(width * own.y / own.x)
                                     : own.y,
                        shared_.subscription.gpu());
}

Picture ViewerCore::capture(std::optional<VkExtent2D> size, std::shared_ptr<Download> into) {
    interop::Subscription& subscription = shared_.subscription;
    const Lifetime& lifetime = shared_.lifetime;
    if (!subscription.has_ended()) {
        subscription.await_fetches();
    }
    // A recording's download must not be filled behind its back.
    const bool can_be_interrupted = !into;
    CaptureQueue::Ticket ticket(shared_.captures,
                                {subscription.last_published(), size, std::move(into)});
    subscription.wake();
    while (true) {
        const bool is_hopeless = lifetime.has_ended() || lifetime.is_stuck(5s);
        if (std::optional<Capture::Answer> answer = ticket.wait(50ms)) {
            if (const Error* refusal = std::get_if<Error>(&*answer)) {
                throw Error(refusal->what());
            }
            return std::get<Picture>(std::move(*answer));
        }
        if (is_hopeless) {
            break;
        }
        if (can_be_interrupted) {
            subscription.keep_waiting();
        }
    }
    if (lifetime.is_stopping()) {
        throw Error("the viewer has been destroyed; keep it for as long as frames are added");
    }
    lifetime.check_can_draw();
    throw Error("the window system has held a window of this bridge for 5 seconds, so nothing can "
                "be drawn; bring its windows into view, or make them headless");
}

} // namespace transom::present
