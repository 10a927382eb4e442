#include "present/display.hpp"

#include "interop/thread.hpp"
#include "present/program/values.hpp"
#include "present/spirv/layouts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace transom::present {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_layers = 1024;
constexpr std::size_t longest_title = 4096;

VkExtent2D checked_size(const char* whose, double width, double height, const Gpu& gpu) {
    const std::uint32_t limit = std::min(gpu.limits().maxImageDimension2D, 16384U);
    if (std::min(width, height) < 1 || std::max(width, height) > limit) {
        throw Error(fmt::format("the {}'s size is {:.0f} x {:.0f}; each side must be from 1 to {}",
                                whose, width, height, limit));
    }
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void check_options(const ViewerOptions& options) {
    if (options.max_fps != 0 && !(options.max_fps >= 0.001)) {
        throw Error(fmt::format("max_fps is {}; give a rate of at least 0.001, or 0 for no limit",
                                options.max_fps));
    }
    if (options.title.size() > longest_title) {
        throw Error(fmt::format("the title has {} bytes; shorten it to {}", options.title.size(),
                                longest_title));
    }
}

} // namespace

Display::Display(const Bridge& bridge, ViewerOptions options)
    : options_(std::move(options)), subscription_(bridge),
      stage_(checked_size("viewer", options_.width, options_.height, gpu())),
      extent_(stage_.extent()) {
    check_options(options_);
    try {
        if (const std::optional<Listening> listening = where_to_serve(options_)) {
            browser_ = std::make_unique<Browser>(
                gpu(), *listening, options_.title,
                Browser::Listener{.changed = [this] { poke(); }, .closed = [this] { close(); }});
        }
        if (!options_.headless.value_or(browser_ != nullptr)) {
            open_window();
        }
        renderer_.emplace(gpu(), stage_);
        live_recorder_.emplace(gpu());
    } catch (const Error& error) {
        subscription_.report(error);
        throw;
    }
}

void Display::open_window() {
    try {
        // `close` may hear of the window before `window_` has it.
        auto window = std::make_unique<Window>(
            subscription_.gpu(), options_,
            Window::Listener{.changed = [this] { poke(); }, .closed = [this] { close(); }});
        presenter_ = window->make_presenter(subscription_.gpu(), options_.max_fps > 0);
        if (const VkExtent2D size = window->extent(); size.width > 0 && size.height > 0) {
            stage_.resize(size);
        }
        const std::scoped_lock lock(mutex_);
        window_ = std::move(window);
        has_window_ = true;
    } catch (const Error& error) {
        if (options_.headless == false) {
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

std::shared_ptr<Display> Display::start(const Bridge& bridge, const ViewerOptions& options) {
    auto display = std::make_shared<Display>(bridge, options);
    if (display->browser_) {
        display->browser_->start();
    }
    display->thread_ = interop::start_thread("transom-display", [display] { display->run(); });
    return display;
}

void Display::stop() noexcept {
    close();
    subscription_.drain_fetches();
    reloader_.stop();
    Lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    poke();
    lock.lock();
    while (!changed_.wait_for(lock, 100ms, [&] { return ended_; })) {
        if (is_stuck(2s)) {
            // The thread owns the display too, and cleans up if the driver ever returns.
            thread_.detach();
            return;
        }
    }
    std::unique_ptr<Window> window = std::move(window_);
    const auto layers = std::exchange(layers_, {});
    ids_.clear();
    lock.unlock();
    thread_.join();
}

bool Display::is_stuck(Clock::duration patience) const noexcept {
    return presenting_since_.load() < Clock::now() - patience;
}

void Display::poke() noexcept {
    const std::scoped_lock lock(mutex_);
    poked_ = true;
    changed_.notify_all();
    subscription_.wake();
}

/// A simulation may set a value in every step, which wakes the display once for each picture.
void Display::raise(bool& flag) noexcept {
    Lock lock(mutex_);
    if (!std::exchange(flag, true)) {
        lock.unlock();
        poke();
    }
}

void Display::restyle() noexcept {
    raise(restyled_);
}

void Display::pause(bool paused) {
    {
        // A viewer that has closed can resume nobody.
        const std::scoped_lock lock(mutex_);
        subscription_.pause(paused && open_);
    }
    raise(controls_changed_);
}

std::shared_ptr<const Placed> Display::place(const std::shared_ptr<const Recipe>& recipe) {
    auto layer = std::make_shared<const Placed>(subscription_, recipe, [this] { restyle(); });
    if (layer->program()) {
        reloader_.add(layer->program());
    }
    return layer;
}

/// With the mutex. `Bridge::close` is no error of the viewer's.
void Display::check() const {
    if (error_) {
        throw Error(error_->what());
    }
    if (!subscription_.bridge_closed()) {
        subscription_.check();
    }
}

void Display::check_can_draw_locked() const {
    check();
    subscription_.check();
}

void Display::check_can_draw() {
    const std::scoped_lock lock(mutex_);
    check_can_draw_locked();
}

std::uint64_t Display::add(const std::shared_ptr<const Recipe>& recipe) {
    auto layer = place(recipe);
    Lock lock(mutex_);
    check_can_draw_locked();
    if (layers_.size() == most_layers) {
        throw Error(fmt::format("the viewer has {} layers, which is the most; remove some, or "
                                "change one with Layer::set",
                                most_layers));
    }
    layers_.push_back(std::move(layer));
    const std::uint64_t id = ids_.emplace_back(++last_id_);
    layers_changed_ = true;
    stage_.arrange(layers_);
    lock.unlock();
    poke();
    return id;
}

void Display::replace(std::uint64_t id, const std::shared_ptr<const Recipe>& recipe) {
    auto layer = recipe ? place(recipe) : nullptr;
    Lock lock(mutex_);
    const auto at = std::ranges::find(ids_, id) - ids_.begin();
    if (at == std::ssize(ids_)) {
        return;
    }
    if (layer) {
        layer->is_visible = layers_.begin()[at]->is_visible.load();
    }
    layers_.begin()[at].swap(layer);
    if (!recipe) {
        layers_.erase(layers_.begin() + at);
        ids_.erase(ids_.begin() + at);
    }
    layers_changed_ = true;
    stage_.arrange(layers_);
    lock.unlock();
    poke();
}

std::shared_ptr<const Placed> Display::find(std::uint64_t id) {
    const std::scoped_lock lock(mutex_);
    const auto at = std::ranges::find(ids_, id) - ids_.begin();
    return stopping_ || at == std::ssize(ids_) ? nullptr : layers_.begin()[at];
}

void Display::close() noexcept {
    {
        const std::scoped_lock lock(mutex_);
        if (!open_.exchange(false)) {
            return;
        }
        subscription_.pause(false);
        if (window_) {
            window_->hide();
        }
        if (browser_) {
            browser_->close();
        }
    }
    // Producers under `lockstep` must not have to wait until the thread gets round to this.
    if (const std::unique_lock no_lease(lease_mutex_, std::chrono::system_clock::now() + 1s);
        no_lease) {
        subscription_.set_active(false);
        active_ = false;
    }
    poke();
}

void Display::wait() {
    while (has_window_ && is_open() && options_.manual_events) {
        poll(0.05);
        subscription_.keep_waiting();
    }
    Lock lock(mutex_);
    while (
        !changed_.wait_for(lock, 50ms, [&] { return (!has_window_ && !browser_) || !is_open(); })) {
        lock.unlock();
        subscription_.keep_waiting();
        lock.lock();
    }
    check();
}

void Display::plot(const std::string& name, const void* value, Scalar scalar, Stream stream) {
    if (value == nullptr || size_of(scalar) == 0) {
        throw Error(fmt::format("plot \"{}\": give a pointer to one number", name));
    }
    controls_.add_curve(name);
    subscription_.fetch(stream, value, size_of(scalar), [this, name, scalar](std::uint64_t bits) {
        const Layout number = detail::numbers(size_of(scalar), scalar, 1);
        controls_.plot(name, static_cast<double>(read_numbers(number, &bits)[0]));
    });
}

void Display::poll(double seconds) {
    if (window_) {
        window_->poll(seconds);
    }
}

VkExtent2D Display::shot_size(int width, int height) const {
    const glm::dvec2 own = size_of(stage_.extent());
    const auto other_side = [](double side) { return std::max(std::round(side), 1.0); };
    return checked_size("picture",
                        width != 0    ? width
                        : height != 0 ? other_side(height * own.x / own.y)
                                      : own.x,
                        height != 0  ? height
                        : width != 0 ? other_side(width * own.y / own.x)
                                     : own.y,
                        gpu());
}

Picture Display::capture(std::optional<VkExtent2D> size, std::shared_ptr<Download> into) {
    if (!subscription_.has_ended()) {
        subscription_.await_fetches();
    }
    const auto request =
        std::make_shared<Capture>(Capture{subscription_.last_published(), size, std::move(into)});
    Lock lock(mutex_);
    captures_.push_back(request);
    lock.unlock();
    poke();
    lock.lock();
    while (!changed_.wait_for(lock, 50ms, [&] { return request->done || ended_; }) &&
           !is_stuck(5s)) {
        lock.unlock();
        try {
            // A recording's download must not be started behind its back.
            if (!request->into) {
                subscription_.keep_waiting();
            }
        } catch (...) {
            lock.lock();
            captures_.remove(request);
            throw;
        }
        lock.lock();
    }
    captures_.remove(request);
    if (request->done && !request->refusal.empty()) {
        throw Error(request->refusal);
    }
    if (request->done) {
        return std::move(request->picture);
    }
    if (stopping_) {
        throw Error("the viewer has been destroyed; keep it for as long as frames are added");
    }
    check_can_draw_locked();
    throw Error("the window system has held a window of this bridge for 5 seconds, so nothing can "
                "be drawn; bring its windows into view, or make them headless");
}

} // namespace transom::present
