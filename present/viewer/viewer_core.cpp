#include "present/viewer/viewer_core.hpp"

#include "base/display_socket.hpp"
#include "base/fork_safety.hpp"
#include "base/log.hpp"
#include "base/thread.hpp"
#include "present/save/save_job.hpp"
#include "present/targets/browser/page_target.hpp"
#include "present/targets/window/window_target.hpp"
#include "present/viewer/attached.hpp"
#include "present/viewer/ranks/ranks.hpp"
#include "present/viewer/render_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace transom::present {

using namespace std::chrono_literals;

ViewerCore::ViewerCore(const Bridge& bridge, const ViewerOptions& options)
    : shared_(bridge, options) {
    if (shared_.subscription.is_off()) {
        why_off_ = shared_.subscription.transport_reason();
    }
    static std::atomic<std::uint64_t> viewers = 0;
    number_ = ++viewers;
}

ViewerCore::ViewerCore(std::shared_ptr<ViewerCore> original, const ViewerOptions& options)
    : original_(std::move(original)), shared_(original_->shared_, options) {
    // An active subscription would make a `lockstep` job wait while the guest is being set up.
    shared_.lifetime.set_active(false, false);
    shared_.layers.mirror(original_->shared_.layers);
    if (Ranks* ranks = original_->ranks()) {
        shared_.seat = std::make_shared<Seat>(shared_);
        ranks->seats().add(shared_.seat);
    }
}

Audience& ViewerCore::audience() {
    const std::scoped_lock lock(window_mutex_);
    if (!audience_) {
        interop::Subscription& subscription = shared_.subscription;
        Audience::Listener listener = {.changed = [&subscription] { subscription.wake(); }};
        if (!original_) {
            listener.closed = [this] { close(); };
        }
        audience_ = std::make_unique<Audience>(subscription.gpu(), shared_.options.title,
                                               std::move(listener), shared_.costs);
        if (!shared_.lifetime.is_open()) {
            audience_->close();
        }
        shared_audience_ = audience_.get();
    }
    return *audience_;
}

void ViewerCore::open_page(const Listening& listening) {
    try {
        site_ = std::make_unique<Site>(audience(), listening);
    } catch (const Error& error) {
        if (!listening.is_from_environment) {
            throw;
        }
        base::log(LogLevel::warning,
                  fmt::format("TRANSOM_SERVE is set, but there is no page: {}", error.what()));
    }
}

void ViewerCore::open_targets() {
    const ViewerOptions& options = shared_.options;
    interop::Subscription& subscription = shared_.subscription;
    try {
        if (auto listening = !original_ || options.serve ? where_to_serve(options) : std::nullopt) {
            // A guest gets a new token, since the job's own is in the job's log.
            listening->token = original_ ? new_token() : process_token();
            open_page(*listening);
        }
        TargetList targets;
        if (!options.headless.value_or(site_ != nullptr)) {
            open_window(targets);
        }
        targets.add(std::make_shared<PageTarget>(shared_audience_, !has_window_));
        if (!site_ && !has_window_ && !original_) {
            targets.add(std::make_shared<HeadlessTarget>(subscription.onlooker()));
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

ViewerCore::~ViewerCore() {
    if (shared_.seat) {
        shared_.seat->leave();
    }
}

void ViewerCore::open_window(TargetList& targets) {
    const ViewerOptions& options = shared_.options;
    VulkanDevice& gpu = shared_.subscription.gpu();
    try {
        // The window's events can call `close` before `window_` is set.
        auto window = std::make_unique<Window>(
            gpu, options,
            Window::Listener{.changed = [this] { shared_.subscription.wake(); },
                             .closed = [this] { close(); },
                             .lost = [this](const std::string& why) { lose_window(why); }});
        targets.add(std::make_shared<WindowTarget>(gpu, *window, options.max_fps > 0));
        if (const VkExtent2D size = window->extent(); size.width > 0 && size.height > 0) {
            shared_.viewports.resize(size);
        }
        // The render loop would say so too, but the program may ask for the camera before that.
        shared_.viewports.furnish(
            [](Furnishing& furnishing) { furnishing.controls = Furnishing::Controls::open; });
        const std::scoped_lock lock(window_mutex_);
        window_ = std::move(window);
        has_window_ = true;
    } catch (const Error& error) {
        if (options.headless == false) {
            throw Error(fmt::format("no window: {}, or set headless", error.what()));
        }
        static std::atomic<bool> said = false;
        if (!said.exchange(true)) {
            base::log(
                LogLevel::info,
                fmt::format("drawing without a window: {}, or set TRANSOM_SERVE=0 for a web page",
                            error.what()));
        }
    }
}

void ViewerCore::lose_window(const std::string& why) {
    if (shared_.lifetime.is_open()) {
        base::log(LogLevel::warning,
                  fmt::format("the window has gone: {}; the program goes on without it", why));
    }
    has_lost_window_ = true;
    shared_.subscription.wake();
}

std::shared_ptr<ViewerCore> ViewerCore::start(const Bridge& bridge, const ViewerOptions& options) {
    if (options.comm) {
        return join_ranks(bridge, options);
    }
    auto core = base::make_owned<ViewerCore>(bridge, options);
    if (!core->is_off()) {
        start_showing(core);
    }
    return core;
}

void ViewerCore::start_showing(const std::shared_ptr<ViewerCore>& core) {
    core->open_targets();
    core->listener_ = attach::Listener::start(
        [job = std::weak_ptr(core)](const attach::Request& request, attach::Client& client) {
            answer_attached(std::shared_ptr(job), request, client);
        });
    try {
        start_loop(core);
    } catch (...) {
        core->listener_.reset();
        throw;
    }
    if (core->site_) {
        base::log(LogLevel::info, "serving at " + core->site_->public_url());
        base::log(LogLevel::info, core->site_->advice());
    }
}

std::shared_ptr<ViewerCore> ViewerCore::start_guest(const std::shared_ptr<ViewerCore>& original,
                                                    std::optional<int> port) {
    const ViewerOptions& job = original->shared_.options;
    auto core = base::make_owned<ViewerCore>(
        original, ViewerOptions{.title = job.title,
                                .headless = true,
                                .ui = job.ui || port,
                                .max_fps = job.max_fps,
                                .serve = port,
                                .budget = original->shared_.budget.load(),
                                .antialias = job.antialias,
                                .background = job.background,
                                .axes = job.axes,
                                .axis_labels = job.axis_labels,
                                .serve_hosts = job.serve_hosts,
                                .serve_frame_origins = job.serve_frame_origins,
                                .comm = job.comm});
    core->open_targets();
    start_loop(core);
    return core;
}

void ViewerCore::start_loop(const std::shared_ptr<ViewerCore>& core) {
    if (core->site_) {
        core->site_->start();
    }
    core->thread_ = base::start_thread("transom-display", [core] { core->run(); });
}

void ViewerCore::run() noexcept {
    try {
        loop_->run();
    } catch (const std::exception& error) {
        shared_.lifetime.fail(error);
    }
    shared_.subscription.has_ended() ? close_for_good() : close();
    shared_.lifetime.set_active(false, false);
    shared_.subscription.keep_recent(0);
    loop_.reset();
    shared_.lifetime.end();
    shared_.captures.close();
}

void ViewerCore::stop() noexcept {
    close_everywhere();
    if (shared_.seat) {
        shared_.seat->leave();
    }
    {
        std::unique_lock lock(listener_mutex_);
        const std::unique_ptr<attach::Listener> listener = std::move(listener_);
        lock.unlock();
    }
    if (!original_) {
        shared_.subscription.drain_fetches();
    }
    shared_.reloader.stop();
    if (thread_.joinable() && !shared_.lifetime.stop()) {
        // The render thread is stuck in the window system. It co-owns this object, and cleans up if
        // the call ever returns.
        shared_.subscription.keep_recent(0);
        thread_.detach();
        return;
    }
    if (thread_.joinable()) {
        thread_.join();
    }
    shared_.layers.clear();
    std::unique_lock lock(window_mutex_);
    const std::unique_ptr<Window> window = std::move(window_);
    lock.unlock();
}

const std::string& ViewerCore::url() const noexcept {
    static const std::string none;
    return site_ ? site_->url() : none;
}

void ViewerCore::close() noexcept {
    if (!shared_.lifetime.close()) {
        return;
    }
    const std::scoped_lock lock(window_mutex_);
    if (window_) {
        window_->hide();
    }
    if (site_) {
        site_->close();
    }
    if (audience_) {
        audience_->close();
    }
}

void ViewerCore::close_for_good() noexcept {
    close();
    const std::scoped_lock lock(listener_mutex_);
    if (listener_) {
        listener_->close();
    }
}

void ViewerCore::close_everywhere() noexcept {
    if (ranks_) {
        ranks_->close();
    }
    close_for_good();
}

bool ViewerCore::is_open() const noexcept {
    return ranks_ ? ranks_->is_open() && !shared_.subscription.has_ended()
                  : shared_.lifetime.is_open();
}

bool ViewerCore::is_headless() const noexcept {
    return ranks_ ? ranks_->is_headless() : is_headless_here();
}

void ViewerCore::wait() {
    if (ranks_) {
        ranks_->wait();
        return;
    }
    while (has_window() && shared_.lifetime.is_open() && shared_.options.manual_events) {
        poll(0.05);
        shared_.subscription.keep_waiting();
    }
    while ((has_window() || site_) && !shared_.lifetime.await_closing(50ms)) {
        shared_.subscription.keep_waiting();
    }
    shared_.lifetime.check();
}

void ViewerCore::poll(double seconds) {
    if (window_) {
        window_->poll(seconds);
    }
}

VkExtent2D ViewerCore::capture_size(int width, int height) const {
    const glm::dvec2 own = size_of(shared_.viewports.extent());
    const auto other_side = [](double side) { return std::max(std::round(side), 1.0); };
    return checked_size("picture",
                        width != 0    ? width
                        : height != 0 ? other_side(height * own.x / own.y)
                                      : own.x,
                        height != 0  ? height
                        : width != 0 ? other_side(width * own.y / own.x)
                                     : own.y,
                        shared_.subscription);
}

Capture ViewerCore::request_capture(std::optional<VkExtent2D> size, bool is_transparent) {
    interop::Subscription& subscription = shared_.subscription;
    if (is_off()) {
        throw Error(fmt::format("there is no picture, as viewing is off ({}); turn it on, or "
                                "capture only if the bridge's transport is not none",
                                why_off_));
    }
    if (!subscription.has_ended()) {
        subscription.await_fetches();
    }
    Capture request = {
        .frame = subscription.last_published(), .size = size, .is_transparent = is_transparent};
    if (ranks_) {
        request.size = size.value_or(shared_.viewports.extent());
        request.joint = ranks_->capture(*request.size, is_transparent);
    }
    return request;
}

Picture ViewerCore::capture(Capture request) {
    return gets_pictures()
               ? capture(std::move(request), [&] { shared_.subscription.keep_waiting(); })
               : Picture();
}

Picture ViewerCore::capture(Capture request, const std::function<void()>& keep_waiting) {
    const Lifetime& lifetime = shared_.lifetime;
    // A frozen display blocks the loop only until the display counts as lost.
    const auto patience = base::display_timeout() + 5s;
    CaptureQueue::Ticket ticket(shared_.captures, std::move(request));
    shared_.subscription.wake();
    while (true) {
        const bool is_hopeless = lifetime.has_ended() || lifetime.is_stuck(patience);
        if (std::optional<Capture::Answer> answer = ticket.wait(50ms)) {
            if (const Error* refusal = std::get_if<Error>(&*answer)) {
                throw Error(refusal->what());
            }
            return std::get<Picture>(std::move(*answer));
        }
        if (is_hopeless) {
            break;
        }
        keep_waiting();
    }
    if (lifetime.is_stopping()) {
        throw Error("the viewer has been destroyed; keep it for as long as frames are added");
    }
    lifetime.check_can_draw();
    throw Error(
        fmt::format("the window system has held a window of this bridge for {} seconds, so nothing "
                    "can be drawn; bring its windows into view, or make them headless",
                    patience / 1s));
}

void ViewerCore::fail_together(RankCall call, const char* what, const std::function<void()>& work) {
    ranks_ ? ranks_->share_failure(call, what, work) : work();
}

void ViewerCore::save(const std::string& folder) {
    using interop::HeldFrame;
    const auto keep_waiting = [&] { shared_.subscription.keep_waiting(); };
    shared_.layers.await_replaced();
    SaveJob job(HeldFrame::hold_last(shared_.subscription, keep_waiting),
                rank_ ? fmt::format("{}/rank{}", folder, *rank_) : folder);
    while (!job.is_done(50ms)) {
        keep_waiting();
    }
    job.finish();
}

void ViewerCore::note_skipped(const char* what, const std::string& path,
                              const std::string& file) const {
    if (!gets_pictures()) {
        return;
    }
    std::error_code absent;
    const bool has_older = std::filesystem::exists(file, absent);
    base::log(
        has_older ? LogLevel::warning : LogLevel::info,
        fmt::format("skipped the {} \"{}\", as viewing is off{}", what, path,
                    has_older ? "; the file that is there is older, and not of this run" : ""));
}

} // namespace transom::present
