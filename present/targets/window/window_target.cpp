#include "present/targets/window/window_target.hpp"

namespace transom::present {
namespace {

/// How long to wait for the window's next image, and how soon to ask again if none came.
constexpr std::chrono::milliseconds image_timeout{100};
constexpr std::chrono::milliseconds image_retry{50};

} // namespace

// Drivers have many names for a display that has gone, "out of memory" among them. Only a lost
// device is more than the window's trouble.
template <class Call>
std::invoke_result_t<Call> WindowTarget::or_lose_window(Call call) {
    try {
        const XlibTrap trap;
        return call();
    } catch (const interop::VulkanError& error) {
        if (error.result() == VK_ERROR_DEVICE_LOST) {
            throw;
        }
        window_.lose(error.what());
    } catch (const Error& error) {
        window_.lose(error.what());
    }
    return std::invoke_result_t<Call>();
}

Target::Status WindowTarget::poll(VkExtent2D) {
    Window::State state = window_.take_state();
    if (state.is_lost) {
        presenter_.reset();
        return {.paces_lockstep = true, .events = std::move(state.events)};
    }
    if (state.resized) {
        presenter_->invalidate();
    }
    const bool is_backing_off = retry_ > Clock::now();
    const VkExtent2D last = std::exchange(extent_, state.extent);
    const bool has_new_scale = std::exchange(scale_, state.scale) != state.scale;
    const bool has_new_size =
        (last.width != extent_.width || last.height != extent_.height || has_new_scale) &&
        extent_.width > 0 && extent_.height > 0;
    return {.is_watched = !state.minimised,
            .has_user = true,
            .paces_lockstep = true,
            .wants_picture = !state.minimised && !is_backing_off,
            .next_poll = is_backing_off ? *retry_ : Clock::time_point::max(),
            .has_lost_picture = state.damaged || presenter_->is_stale(),
            .new_size = has_new_size ? std::optional(Size{extent_, state.scale}) : std::nullopt,
            .events = std::move(state.events)};
}

std::optional<VkExtent2D> WindowTarget::acquire(VkExtent2D) {
    // GCC 12 drops the first value of a variable that is assigned from a call that throws.
    const std::optional<VkExtent2D> size = or_lose_window([&] {
        return presenter_->acquire(extent_, retry_ ? std::chrono::milliseconds() : image_timeout);
    });
    retry_ = size ? std::nullopt : std::optional(Clock::now() + image_retry);
    return size;
}

void WindowTarget::record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
    presenter_->record(commands, picture, size);
}

void WindowTarget::present() {
    or_lose_window([&] { presenter_->present(); });
    window_.look_for_events();
}

} // namespace transom::present
