#include "interop/producer/frame_requests.hpp"

#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/frame_cursor.hpp"

namespace transom::interop {
namespace {

/// How old the last frame may get while no picture needs one, so that a capture is recent.
constexpr Seconds refresh_period{0.25};

} // namespace

void FrameRequests::add_stream(const BridgeLock&, const StreamTracker& stream) {
    if (stream.index() >= answered_.size()) {
        answered_.resize(stream.index() + 1);
    }
}

std::optional<Purpose> FrameRequests::purpose_of_frame(const BridgeLock& lock,
                                                       const StreamTracker& stream) const {
    const Answered& answered = answered_[stream.index()];
    const Seconds age = StreamTracker::Clock::now() - stream.last_publish_time(lock);
    std::optional<Purpose> purpose;
    for (const AttachedConsumer* consumer : bridge_.consumers(lock)) {
        const auto [budget, recordings] = consumer->capture_needs(lock);
        if (recordings > 0 || (budget > 0 && answered.requests != requests_)) {
            return Purpose::capturing;
        }
        const FrameCursor& cursor = consumer->cursor();
        const bool owes_frame = answered.draws != bridge_.draws(lock).draws();
        const bool would_show =
            cursor.takes_frames(lock) && (!cursor.is_behind(lock) || owes_frame);
        // Most of a watched viewer's budget is kept for its pictures.
        const double spare = cursor.is_active(lock) ? budget / 8 : budget;
        const bool needs_refresh =
            spare > 0 && age >= refresh_period && age * spare >= stream.copy_time(lock);
        if (would_show || needs_refresh) {
            purpose = Purpose::watching;
        }
    }
    return purpose;
}

void FrameRequests::note_wanted(const BridgeLock& lock, const StreamTracker& stream) noexcept {
    answered_[stream.index()].next_draws = bridge_.draws(lock).draws();
}

void FrameRequests::note_published(const BridgeLock&, const StreamTracker& stream) noexcept {
    Answered& answered = answered_[stream.index()];
    answered = {.draws = answered.next_draws.value_or(answered.draws), .requests = requests_};
}

} // namespace transom::interop
