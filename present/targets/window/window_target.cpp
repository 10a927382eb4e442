#include "present/targets/window_target.hpp"

namespace transom::present {
namespace {

/// How long to wait for the window's next image, and how soon to ask again if none came.
constexpr std::chrono::milliseconds image_timeout{100};
constexpr std::chrono::milliseconds image_retry{50};

} // namespace

Target::Status WindowTarget::poll(VkExtent2D) {
    Window::State state = window_.take_state();
    if (state.resized) {
        presenter_->invalidate();
    }
    const bool rests = retry_ > Clock::now();
    const VkExtent2D last = std::exchange(extent_, state.extent);
    const bool has_new_scale = std::exchange(scale_, state.scale) != state.scale;
    const bool has_new_size =
        (last.width != extent_.width || last.height != extent_.height || has_new_scale) &&
        extent_.width > 0 && extent_.height > 0;
    return {.is_watched = !state.minimised,
            .has_user = true,
            .paces_lockstep = true,
            .wants_picture = !state.minimised && !rests,
            .next_poll = rests ? *retry_ : Clock::time_point::max(),
            .has_lost_picture = state.damaged || presenter_->is_stale(),
            .new_size = has_new_size ? std::optional(Size{extent_, state.scale}) : std::nullopt,
            .events = std::move(state.events)};
}

std::optional<VkExtent2D> WindowTarget::acquire(VkExtent2D) {
    const std::optional<VkExtent2D> size =
        presenter_->acquire(extent_, retry_ ? std::chrono::milliseconds() : image_timeout);
    retry_ = size ? std::nullopt : std::optional(Clock::now() + image_retry);
    return size;
}

void WindowTarget::record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
    presenter_->record(commands, picture, size);
}

void WindowTarget::present() {
    presenter_->present();
    window_.look_for_events();
}

} // namespace transom::present
