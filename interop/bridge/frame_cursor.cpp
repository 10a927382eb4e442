#include "interop/bridge/frame_cursor.hpp"

#include <utility>

namespace transom::interop {

// One snapshot for each frame in flight, and one to reserve meanwhile.
FrameCursor::FrameCursor(BridgeState& bridge, std::uint32_t frames_in_flight)
    : bridge_(bridge), is_embedded_(bridge.gpu() != nullptr && bridge.gpu()->is_borrowed()),
      reader_(frames_in_flight + 1) {}

void FrameCursor::watch(const BridgeLock&, const ArrayState& array) {
    Watch& watch = watched_[array.id];
    watch.array = &array;
    ++watch.count;
}

bool FrameCursor::unwatch(const BridgeLock&, const ArrayState& array) noexcept {
    const auto found = watched_.find(array.id);
    if (--found->second.count > 0) {
        return false;
    }
    watched_.erase(found);
    return true;
}

void FrameCursor::set_active(const BridgeLock& lock, bool active) {
    if (active != is_active_ && bridge_.transport().shows_frames()) {
        is_active_ = active;
        frame_ = seen_ = 0;
        was_busy_ = is_holding_ = is_pinned_ = false;
        bridge_.slots(lock).set_active(reader_, active);
        bridge_.notify(lock);
    }
}

void FrameCursor::pin_last(const BridgeLock& lock) {
    set_active(lock, false);
    is_active_ = is_pinned_ = true;
    bridge_.slots(lock).activate_at_last(reader_);
    bridge_.notify(lock);
}

void FrameCursor::end_hold(const BridgeLock& lock) {
    if (std::exchange(is_holding_, false)) {
        // What it reserved before the hold may be seconds old.
        bridge_.slots(lock).renew_pending(reader_);
        bridge_.notify(lock);
    }
}

FrameCursor::Position FrameCursor::current() const noexcept {
    return {frame_, reader_.find(Snapshot::Role::shown)};
}

FrameCursor::Position FrameCursor::next(const BridgeLock& lock) const noexcept {
    const SlotTable& slots = bridge_.slots(lock);
    if (bridge_.pacing() == Pacing::lockstep) {
        // A lease may run ahead of a stream that Vulkan can wait for. That wait holds the queue,
        // and with it every window, so it has to be short.
        const bool runs_ahead =
            bridge_.transport().signals_in_stream() && bridge_.streams().are_nearly_done(lock);
        return {runs_ahead ? slots.published() : slots.finished(), nullptr};
    }
    const Snapshot* ready = slots.ready(reader_);
    return ready != nullptr ? Position{ready->frame, ready} : current();
}

const Version* FrameCursor::version(const BridgeLock& lock, const ArrayState& array,
                                    Position position) const noexcept {
    // Under `latest` only a snapshot keeps producers away from what is being read.
    const bool uses_history = bridge_.pacing() == Pacing::lockstep || position.frame == 0;
    const Version* found = position.snapshot != nullptr
                               ? &bridge_.slots(lock).version(*position.snapshot, array)
                           : uses_history ? array.at(position.frame)
                                          : nullptr;
    return found != nullptr && found->intact() ? found : nullptr;
}

bool FrameCursor::is_readable(const BridgeLock& lock, const ArrayState& array,
                              const Version& version) const noexcept {
    return !version.slot ||
           bridge_.transport().is_readable(lock, version, array.live_bytes(lock, version));
}

bool FrameCursor::is_next_readable(const BridgeLock& lock) const noexcept {
    bool readable = true;
    if (bridge_.transport().copies_frames()) {
        for_each_unreadable(lock, next(lock),
                            [&](const Version&, std::size_t) { readable = false; });
    }
    return readable;
}

bool FrameCursor::can_advance(const BridgeLock& lock) const noexcept {
    return takes_frames(lock) && next(lock).frame > frame_ && is_next_readable(lock);
}

bool FrameCursor::has_update(const BridgeLock& lock) const noexcept {
    if (frame_ > seen_ || can_advance(lock)) {
        return true;
    }
    if (!was_busy_) {
        return false;
    }
    bool is_busy = false;
    for_each_watched(lock, [&](const ArrayState& array) {
        const Version* found = version(lock, array, current());
        is_busy = is_busy || found == nullptr || !is_readable(lock, array, *found);
    });
    return !is_busy;
}

std::uint64_t FrameCursor::awaited_frame_in(const BridgeLock& lock,
                                            const Slot& slot) const noexcept {
    const Snapshot* pending = reader_.find(Snapshot::Role::pending);
    const bool is_awaited = takes_frames(lock) && !is_on_this_thread(lock) && pending != nullptr &&
                            pending->holds(slot);
    return is_awaited ? pending->frame : 0;
}

std::uint64_t FrameCursor::open_lease(const BridgeLock& lock, bool then_holds) {
    SlotTable& slots = bridge_.slots(lock);
    const bool is_latest = bridge_.pacing() == Pacing::latest;
    // If frames need copying, the pending one has been copied and a newer one has not.
    if (is_latest && !is_pinned_ && !bridge_.transport().copies_frames()) {
        slots.upgrade_pending(reader_);
    }
    if (can_advance(lock)) {
        frame_ = next(lock).frame;
        if (is_latest) {
            slots.promote(reader_);
            is_holding_ = then_holds;
        }
    }
    // An embedder's frame counts as new until it is submitted, and a viewer's until it is leased.
    if (!is_embedded_) {
        seen_ = frame_;
    }
    has_lease_ = true;
    move_to_this_thread(lock);
    SlotTable::open_lease(reader_);
    return frame_;
}

const Version* FrameCursor::lease(const BridgeLock& lock, const ArrayState& array) noexcept {
    const Version* found = version(lock, array, current());
    if (found != nullptr && is_readable(lock, array, *found)) {
        return found;
    }
    was_busy_ = true;
    if (found == nullptr && bridge_.pacing() == Pacing::lockstep) {
        // The frame can never be drawn now, so no producer may wait for that.
        drawn_ = std::max(drawn_, frame_);
        was_overwritten_ = true;
    } else if (found == nullptr && frame_ > 0) {
        was_overwritten_ = true;
    }
    return nullptr;
}

void FrameCursor::note_submission(const BridgeLock& lock, std::uint64_t submission) noexcept {
    SlotTable::note_read(reader_, submission);
    seen_ = frame_;
    if (frame_ > drawn_) {
        drawn_ = frame_;
        bridge_.draws(lock).note_draw(frame_);
    }
}

void FrameCursor::close_lease(const BridgeLock& lock) {
    bridge_.slots(lock).close_lease(reader_);
    has_lease_ = false;
}

void FrameCursor::finish_reads(const BridgeLock& lock, std::uint64_t submission) {
    bridge_.slots(lock).finish_reads(reader_, submission);
}

void FrameCursor::reserve_overwritten(const BridgeLock& lock) {
    bridge_.slots(lock).reserve_overwritten(reader_);
}

} // namespace transom::interop
