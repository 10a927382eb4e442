#include "present/viewer/ranks/seat.hpp"

#include "present/viewer/shared_state.hpp"

namespace transom::present {
namespace {

using namespace std::chrono_literals;

/// As on one rank.
constexpr auto stillness_before_refining = 200ms;
constexpr auto after_dropped_picture = 1s;
constexpr auto longest_without_step = 60s;

} // namespace

void Seat::leave() noexcept {
    const std::scoped_lock lock(mutex_);
    shared_ = nullptr;
}

void Seat::set_wish(Wish wish) {
    const std::scoped_lock lock(mutex_);
    wish_ = std::move(wish);
}

std::shared_ptr<const JointPicture> Seat::take_shown() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(arrived_, nullptr);
}

std::shared_ptr<const JointPicture> Seat::await_capture(VkExtent2D extent,
                                                        const std::function<void()>& keep_waiting) {
    std::unique_lock lock(mutex_);
    wanted_capture_ = extent;
    captured_.reset();
    while (!answered_.wait_for(lock, 50ms, [&] { return captured_.has_value(); })) {
        if (shared_ == nullptr) {
            throw Error("the job's ranks have closed their viewer");
        }
        if (Time::clock::now() > stepped_at_ + longest_without_step) {
            throw Error("the job has taken no step for a minute, and its ranks draw only while "
                        "they step; try again later");
        }
        lock.unlock();
        keep_waiting();
        lock.lock();
    }
    return picture_in(captured_.value_or(nullptr));
}

bool Seat::is_outdated(const Progress& progress) const noexcept {
    return frame_and_version_ != std::pair(progress.frame, wish_.version);
}

bool Seat::is_due_for_refining(Time now) const noexcept {
    return is_rough_ && now >= shown_at_ + stillness_before_refining;
}

std::optional<double> Seat::wants_picture(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    stepped_at_ = progress.now;
    if (shared_ == nullptr) {
        return std::nullopt;
    }
    const bool has_use = progress.is_stepping || is_outdated(progress) ||
                         pointer_ != wish_.pointer || is_due_for_refining(progress.now);
    const bool can_take = progress.is_lockstep || (wish_.is_ready && progress.now >= tick_);
    return wanted_capture_ || (wish_.is_watched && has_use && can_take)
               ? std::optional(allowed_share(shared_->budget, 1, wish_.is_dragging))
               : std::nullopt;
}

Commission Seat::make_commission(Commission::Use use, VkExtent2D extent, bool antialiases,
                                 const Layers& layers) {
    const ViewerOptions& options = shared_->options;
    const Viewports& viewports = shared_->viewports;
    const bool is_shown = use == Commission::Use::shown;
    Order order = {.is_withdrawn = false,
                   .extent = extent,
                   .pixel_scale = viewports.scale_for(extent),
                   .seconds = std::chrono::duration<float>(Time::clock::now() - opened_).count(),
                   .is_on_dark = is_dark(options.background),
                   .antialiases = antialiases && options.antialias};
    const Layers own = shared_->layers.snapshot();
    std::size_t panels = 1;
    for (const ListedLayer& pinned : layers) {
        const auto found = std::ranges::find(own, pinned.id, &ListedLayer::id);
        const ListedLayer& layer = found != own.end() ? *found : pinned;
        const std::shared_ptr<Program>& program = layer.instance->program();
        const Program::Choices parameters = program ? program->choices() : Program::Choices();
        order.layers.push_back({layer.is_visible(),
                                layer.choices.style,
                                is_shown && wish_.histograms.contains(layer.id),
                                {parameters.begin(), parameters.end()}});
        panels = std::max(panels, static_cast<std::size_t>(pinned.spec->panel) + 1);
    }
    const PictureLayout layout = viewports.layout_for(extent, order.pixel_scale, is_shown, panels);
    for (std::size_t panel = 0; panel < panels; ++panel) {
        const VkRect2D area = rectangle_of(layout.panels[panel].data);
        order.panels.push_back({area, viewports.matrices(panel, area.extent)});
    }
    if (is_shown && wish_.pointer) {
        order.picked_panel = std::min(viewports.panel_in_use(), panels - 1);
    }
    return {std::move(order),         use,        shared_from_this(),
            shared_->owned_viewports, options.ui, options.antialias};
}

Commission Seat::commission(const Progress& progress, const Layers& layers) {
    const std::scoped_lock lock(mutex_);
    if (shared_ == nullptr) {
        return {};
    }
    if (const std::optional<VkExtent2D> extent = std::exchange(wanted_capture_, std::nullopt)) {
        return make_commission(Commission::Use::guests_capture, *extent, true, layers);
    }
    if (!wish_.is_watched) {
        return {};
    }
    const double rate = shared_->options.max_fps;
    tick_ = progress.now + std::chrono::ceil<Time::duration>(Seconds(rate > 0 ? 1 / rate : 0));
    const bool is_new = is_outdated(progress);
    const bool refines = !is_new && is_due_for_refining(progress.now);
    if (std::exchange(pointer_, wish_.pointer) == wish_.pointer && !is_new && !refines) {
        return {};
    }
    frame_and_version_ = {progress.frame, wish_.version};
    // A picture that is drawn again only for the cursor must look as it did.
    return make_commission(Commission::Use::shown, shared_->viewports.extent(),
                           refines || (!is_new && !is_rough_), layers);
}

Commission Seat::commission_capture(VkExtent2D extent, bool is_transparent, const Layers& layers) {
    const std::scoped_lock lock(mutex_);
    if (shared_ == nullptr) {
        return {};
    }
    Commission made = make_commission(Commission::Use::programs_capture, extent, true, layers);
    made.order.is_on_dark = made.order.is_on_dark && !is_transparent;
    return made;
}

void Seat::deliver(Commission::Use use, JointAnswer answer) {
    const std::scoped_lock lock(mutex_);
    if (use == Commission::Use::guests_capture) {
        captured_ = std::move(answer);
        answered_.notify_all();
    } else if (use == Commission::Use::shown && shared_ != nullptr) {
        shown_at_ = Time::clock::now();
        const auto* picture = std::get_if<std::shared_ptr<const JointPicture>>(&answer);
        if (picture == nullptr || (*picture)->is_outdated) {
            frame_and_version_.reset();
        }
        if (picture == nullptr) {
            tick_ = shown_at_ + after_dropped_picture;
            return;
        }
        arrived_ = *picture;
        is_rough_ = arrived_->is_rough;
        shared_->subscription.wake();
    }
}

void Seats::add(const std::shared_ptr<Seat>& seat) {
    const std::scoped_lock lock(mutex_);
    if (is_dismissed_) {
        seat->leave();
    }
    std::erase_if(seats_, [](const std::weak_ptr<Seat>& each) { return each.expired(); });
    seats_.push_back(seat);
}

std::optional<double> Seats::wants_picture(const Seat::Progress& progress) {
    const std::scoped_lock lock(mutex_);
    std::optional<double> share;
    for (const std::weak_ptr<Seat>& each : seats_) {
        if (const std::shared_ptr<Seat> seat = each.lock()) {
            share = std::max(share, seat->wants_picture(progress));
        }
    }
    return share;
}

Commission Seats::commission(const Seat::Progress& progress, const Layers& layers) {
    const std::scoped_lock lock(mutex_);
    Commission made;
    for (std::size_t turn = 0; turn < seats_.size() && made.order.is_withdrawn; ++turn) {
        const std::shared_ptr<Seat> seat = seats_.front().lock();
        std::ranges::rotate(seats_, seats_.begin() + 1);
        made = seat ? seat->commission(progress, layers) : Commission();
    }
    return made;
}

Seconds Seats::take_cost() {
    const std::scoped_lock lock(mutex_);
    Seconds cost = {};
    for (const std::weak_ptr<Seat>& each : seats_) {
        if (const std::shared_ptr<Seat> seat = each.lock()) {
            cost += seat->take_cost();
        }
    }
    return cost;
}

void Seats::dismiss() noexcept {
    const std::scoped_lock lock(mutex_);
    is_dismissed_ = true;
    for (const std::weak_ptr<Seat>& each : seats_) {
        if (const std::shared_ptr<Seat> seat = each.lock()) {
            seat->leave();
        }
    }
}

} // namespace transom::present
