#include "present/targets/browser/page_target.hpp"

#include <cmath>

namespace transom::present {

Target::Status PageTarget::poll(VkExtent2D picture) {
    if (audience_ == nullptr) {
        return {};
    }
    Audience::State state = audience_.load()->take_state();
    Status status = {.is_watched = state.has_watchers,
                     .has_user = state.has_clients,
                     .wants_picture = audience_.load()->wants_picture(),
                     .has_lost_picture = state.has_newcomer,
                     .events = std::move(state.events)};
    if (status.is_watched && !status.wants_picture) {
        // Nothing announces that a client has stopped answering.
        status.next_poll = Clock::now() + std::chrono::milliseconds(250);
    }
    if (sets_size_ && state.extent.width > 0 &&
        (state.extent.width != size_.extent.width || state.extent.height != size_.extent.height ||
         state.scale != size_.scale)) {
        status.new_size = size_ = {state.extent, state.scale};
        picture = state.extent;
    }
    for (Event& event : status.events) {
        if (event.kind == Event::Kind::move) {
            // The page sends a fraction of the picture, so round away the error in a whole pixel.
            event.x = std::round(event.x * picture.width * 256) / 256;
            event.y = std::round(event.y * picture.height * 256) / 256;
        }
    }
    return status;
}

} // namespace transom::present
