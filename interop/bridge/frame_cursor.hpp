// Which frame one consumer is on, and when it moves to a newer one. It makes no driver call.
//
// The cursor knows two frames: the current one, which leases get, and the next one, which is the
// newest that it could move to. Opening a lease moves it there, if the transport can read all the
// watched arrays of that frame.
//
// Under `latest` the two are the shown and the pending snapshot in the slot table, and their slots
// are safe from producers. Under `lockstep` they are only numbers to look up in the arrays'
// histories. A producer may have claimed a version's slot since, and the array is then busy.
#pragma once

#include "base/thread.hpp"
#include "interop/bridge/array_state.hpp"
#include "interop/bridge/bridge_state.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

namespace transom::interop {

class FrameCursor {
public:
    /// It starts out inactive.
    FrameCursor(BridgeState& bridge, std::uint32_t frames_in_flight);

    /// Whether the consumer is an embedder's renderer, which watches every array.
    [[nodiscard]] bool is_embedded() const noexcept { return is_embedded_; }

    /// Makes the consumer, whose cursor this is, known to the bridge.
    void attach(const BridgeLock& lock, AttachedConsumer& consumer) {
        bridge_.attach(lock, consumer, reader_);
    }
    /// Its submissions must have finished.
    void detach(const BridgeLock& lock, AttachedConsumer& consumer) noexcept {
        bridge_.detach(lock, consumer, reader_);
    }

    // ---- What the consumer wants ----

    /// Calls nest. `unwatch` returns whether the array is no longer watched.
    void watch(const BridgeLock& lock, const ArrayState& array);
    bool unwatch(const BridgeLock& lock, const ArrayState& array) noexcept;
    /// Does nothing if viewing is off.
    void set_active(const BridgeLock& lock, bool active);
    /// Turns active, and goes to the last published frame even once there are newer ones.
    void pin_last(const BridgeLock& lock);
    /// Turns inactive for closing. Snapshots stay pinned until the slot table is cleared.
    void stop(const BridgeLock&) noexcept { is_active_ = false; }
    /// Ends the hold that `open_lease` began.
    void end_hold(const BridgeLock& lock);
    /// An embedder's renderer is taken to run on the last thread that asked for a frame.
    void move_to_this_thread(const BridgeLock&) noexcept { thread_ = base::thread_serial(); }

    // ---- Leases ----

    /// Whether a lease would get a frame that is new to the consumer, or the arrays that were busy.
    [[nodiscard]] bool has_update(const BridgeLock& lock) const noexcept;
    /// Moves to the next frame if it can, and returns the frame. With `then_holds`, under `latest`,
    /// it stays on a new frame until `end_hold`.
    std::uint64_t open_lease(const BridgeLock& lock, bool then_holds);
    /// Calls `add(array, version)` for each array of the lease just opened, in the order of their
    /// ids. `version` is null if the array is busy.
    template <class Add>
    void list_lease(const BridgeLock& lock, Add add) {
        was_busy_ = was_overwritten_ = false;
        for_each_watched(lock, [&](const ArrayState& array) { add(array, lease(lock, array)); });
    }
    /// The open lease has become the consumer's submission of that number.
    void note_submission(const BridgeLock& lock, std::uint64_t submission) noexcept;
    void close_lease(const BridgeLock& lock);
    /// Returns to the producers the slots that only submissions up to that one read.
    void finish_reads(const BridgeLock& lock, std::uint64_t submission);
    /// See `SlotTable::reserve_overwritten`.
    void reserve_overwritten(const BridgeLock& lock);
    /// Whether a producer had overwritten an array of the last lease. Ask on the lease's thread.
    [[nodiscard]] bool was_overwritten() const noexcept { return was_overwritten_; }

    // ---- What producers, the stager and held frames ask ----

    [[nodiscard]] bool is_active(const BridgeLock&) const noexcept { return is_active_; }
    [[nodiscard]] bool takes_frames(const BridgeLock&) const noexcept {
        return is_active_ && !is_holding_;
    }
    /// Whether it is active, and has not drawn the last published frame.
    [[nodiscard]] bool is_behind(const BridgeLock& lock) const noexcept {
        return is_active_ && drawn_ < bridge_.slots(lock).published();
    }
    [[nodiscard]] bool watches(const BridgeLock&, const ArrayState& array) const {
        return watched_.contains(array.id);
    }
    [[nodiscard]] bool has_lease(const BridgeLock&) const noexcept { return has_lease_; }
    [[nodiscard]] bool has_lease_on_this_thread(const BridgeLock&) const noexcept {
        return has_lease_ && thread_ == base::thread_serial();
    }
    /// Whether waiting for this consumer would be the calling thread waiting for itself.
    [[nodiscard]] bool is_on_this_thread(const BridgeLock&) const noexcept {
        return is_embedded_ && thread_ == base::thread_serial();
    }
    [[nodiscard]] const Reader& reader(const BridgeLock&) const noexcept { return reader_; }
    /// Under `latest`, what its leases get now. Null if it is inactive, or has had no frame yet.
    [[nodiscard]] const Snapshot* shown(const BridgeLock&) const noexcept {
        return current().snapshot;
    }
    /// The frame of a snapshot with that slot which it wants and has yet to lease, or zero.
    [[nodiscard]] std::uint64_t awaited_frame_in(const BridgeLock& lock,
                                                 const Slot& slot) const noexcept;
    /// Whether the transport can read all the watched arrays of the next frame.
    [[nodiscard]] bool is_next_readable(const BridgeLock& lock) const noexcept;

    /// Calls `call(version, bytes)` for each version that it wants and the transport cannot read.
    template <class Call>
    void for_each_unreadable(const BridgeLock& lock, Call call) const {
        if (is_active(lock)) {
            for_each_unreadable(lock, current(), call);
        }
        if (takes_frames(lock)) {
            for_each_unreadable(lock, next(lock), call);
        }
    }

private:
    /// A frame to look at: through a snapshot under `latest`, in the histories under `lockstep`.
    struct Position {
        std::uint64_t frame;
        const Snapshot* snapshot;
    };
    struct Watch {
        const ArrayState* array = nullptr;
        int count = 0;
    };

    [[nodiscard]] Position current() const noexcept;
    [[nodiscard]] Position next(const BridgeLock& lock) const noexcept;
    [[nodiscard]] bool can_advance(const BridgeLock& lock) const noexcept;
    /// Null if it is overwritten or was never reserved.
    [[nodiscard]] const Version* version(const BridgeLock& lock, const ArrayState& array,
                                         Position position) const noexcept;
    [[nodiscard]] bool is_readable(const BridgeLock& lock, const ArrayState& array,
                                   const Version& version) const noexcept;
    /// The version that the open lease gets. Null if the array is busy, which it remembers.
    [[nodiscard]] const Version* lease(const BridgeLock& lock, const ArrayState& array) noexcept;

    template <class Call>
    void for_each_watched(const BridgeLock& lock, Call call) const {
        if (is_embedded_) {
            for (ArrayHistory* array : bridge_.slots(lock).arrays()) {
                call(ArrayState::of(*array));
            }
        }
        for (const auto& [id, watch] : watched_) {
            call(*watch.array);
        }
    }

    template <class Call>
    void for_each_unreadable(const BridgeLock& lock, Position position, Call call) const {
        for_each_watched(lock, [&](const ArrayState& array) {
            const Version* found = version(lock, array, position);
            if (found != nullptr && !is_readable(lock, array, *found)) {
                call(*found, array.live_bytes(lock, *found));
            }
        });
    }

    BridgeState& bridge_;
    const bool is_embedded_;
    Reader reader_;
    /// By the arrays' ids.
    std::map<std::uint64_t, Watch> watched_;
    bool is_active_ = false;
    bool is_holding_ = false;
    bool is_pinned_ = false;

    /// The current frame, the last that `has_update` need not report, and the last one drawn.
    std::uint64_t frame_ = 0;
    std::uint64_t seen_ = 0;
    std::uint64_t drawn_ = 0;

    bool has_lease_ = false;
    /// Of the last lease.
    bool was_busy_ = false;
    bool was_overwritten_ = false;
    /// The last thread that opened a lease, or that an embedder waited on.
    std::uint64_t thread_ = 0;
};

} // namespace transom::interop
