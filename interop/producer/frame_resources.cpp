#include "interop/producer/frame_resources.hpp"

#include "interop/bridge/frame_cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace transom::interop {

void FrameResources::open(const BridgeLock& lock, BridgeState& bridge, StreamTracker& stream,
                          FrameRequests& requests) {
    bridge.open_frames(lock).add(entry_);
    StreamTrackers::retain(lock, stream);
    bridge_ = &bridge;
    stream_ = &stream;
    requests_ = &requests;
}

void FrameResources::close(const BridgeLock& lock) noexcept {
    StreamTrackers::release(lock, *stream_);
    bridge_->open_frames(lock).remove(entry_);
}

void FrameResources::check_usable() const {
    if (earlier_failure_) {
        throw Error(fmt::format("this frame cannot go on after its earlier failure ({}); drop it "
                                "and begin another",
                                earlier_failure_->what()));
    }
    if (compute::is_per_thread(stream()) && stream_->key().thread != base::thread_serial()) {
        throw Error("the frame is on another thread's default stream; use it on the thread that "
                    "began it, or give it a stream of its own");
    }
}

ArrayAccess& FrameResources::access(const std::shared_ptr<ArrayState>& array, Use use) {
    if (&array->bridge() != bridge_) {
        throw array->error("it belongs to another bridge; use it in that bridge's frames");
    }
    bridge_->refuse_forked();
    const BridgeLock lock(*bridge_);
    bridge_->errors().check();
    check_usable();
    bridge_->open_frames(lock).move_to_this_thread(entry_);
    // The usual first use skips the search, so a frame of many arrays takes linear time.
    auto found = array->is_in_open_frame(lock)
                     ? std::ranges::find(accesses_, array, &ArrayAccess::array)
                     : accesses_.end();
    array->check_access(lock, found != accesses_.end(), use == Use::change);
    if (found == accesses_.end()) {
        const Version& last = array->last();
        found = accesses_.insert(
            found, {.array = array,
                    .source = storage_of(last.slot),
                    .source_bytes = array->bytes_of(last.shape.size()),
                    .source_shape = last.shape,
                    .source_is_strided = last.slot && static_cast<const Storage&>(*last.slot).span,
                    .source_is_lost = bridge_->pacing() == Pacing::latest && !last.intact(),
                    .shape = last.shape,
                    .count = last.count});
        array->add_frame(lock);
    }
    if (use == Use::change) {
        array->note_change(lock);
    }
    return *found;
}

void FrameResources::claim(ArrayAccess& access, std::shared_ptr<Storage>& slot, std::size_t bytes,
                           bool in_place) {
    ArrayState& array = *access.array;
    const bool is_lockstep = bridge_->pacing() == Pacing::lockstep;
    BridgeLock lock(*bridge_);
    const auto leases_here = [&](const AttachedConsumer* consumer) {
        return consumer->cursor().is_on_this_thread(lock) && consumer->leases(lock, array.id);
    };
    if (is_lockstep && std::ranges::any_of(bridge_->consumers(lock), leases_here)) {
        throw array.error("under lockstep it cannot be written while this thread's lease is open; "
                          "submit or drop the lease first");
    }
    SlotTable& slots = bridge_->slots(lock);
    slot = storage_of(in_place && is_lockstep ? slots.claim_in_place(array, bytes) : nullptr);
    if (!slot) {
        slot = storage_of(slots.claim(array, bytes));
    }
    if (!slot && is_lockstep) {
        // Nothing has used a new slot, so there is nothing to wait for.
        slot = bridge_->shortage().make_slot(lock, array, bytes);
        slots.adopt(array, slot);
        return;
    }
    if (!slot) {
        slot = bridge_->shortage().claim(lock, array, bytes, in_place);
    }
    all_or_nothing([&] { order_write(lock, *slot); });
}

void FrameResources::order_read(ArrayAccess& access) {
    if (std::exchange(access.reads_source, true)) {
        return;
    }
    hazards_.add_read(BridgeLock(*bridge_), *bridge_, *stream_, *access.source);
    all_or_nothing([&] { hazards_.enqueue_waits(*stream_); });
}

void FrameResources::order_write(BridgeLock& lock, const Storage& storage) {
    try {
        hazards_.add_write(lock, *bridge_, *stream_, storage);
    } catch (...) {
        // `all_or_nothing` takes the mutex to report a fault.
        lock.unlock_if_held();
        throw;
    }
    lock.unlock();
    hazards_.enqueue_waits(*stream_);
}

void FrameResources::enqueue_zero(Storage& storage, std::size_t from, std::size_t to) {
    if (from < to) {
        all_or_nothing(
            [&] { bridge_->device().enqueue_zero(stream(), storage.data + from, to - from); });
    }
}

void FrameResources::enqueue_copy(Storage& to, const void* from, std::size_t bytes) {
    to.holds = Storage::Holds::data;
    if (bytes > 0) {
        all_or_nothing([&] { bridge_->device().enqueue_copy(stream(), to.data, from, bytes); });
        bridge_->count_copied(bytes);
    }
}

FrameResources::Outcome FrameResources::end(bool publishes,
                                            const std::optional<Camera>& camera) noexcept {
    std::unique_lock<std::mutex> order;
    bool is_enqueued = false;
    try {
        // An event recorded during a capture would belong to the graph, and never finish.
        if (publishes || !bridge_->device().is_capturing(stream())) {
            order = stream_->enqueue_step(publishes);
            is_enqueued = true;
        }
    } catch (const Error& error) {
        bridge_->fail(error);
    }

    Outcome outcome;
    BridgeLock lock(*bridge_);
    try {
        bridge_->errors().check();
    } catch (const Error& error) {
        outcome.failure.emplace(error);
        publishes = false;
    }
    SlotTable& slots = bridge_->slots(lock);
    outcome.frame = publishes ? slots.published() + 1 : 0;
    const std::uint64_t step =
        is_enqueued ? stream_->add_step(lock, outcome.frame) : stream_->last_step(lock);
    for (ArrayAccess& access : accesses_) {
        commit(lock, access, publishes, step, camera);
    }
    hazards_.note_end(lock, *stream_, step);
    if (publishes) {
        slots.publish();
        requests_->note_published(lock, *stream_);
    } else {
        slots.reserve_all();
    }
    bridge_->update_finished(lock);
    lock.unlock();
    order = {};

    // This can destroy an array, which takes the mutex.
    accesses_.clear();
    hazards_.clear();
    earlier_failure_.reset();
    return outcome;
}

/// Records what the step uses of an array, even if it is abandoned, since its work is enqueued.
void FrameResources::commit(const BridgeLock& lock, ArrayAccess& access, bool publishes,
                            std::uint64_t step, const std::optional<Camera>& camera) {
    ArrayState& array = *access.array;
    for (Storage* written : {access.target.get(), access.scratch.get()}) {
        if (written != nullptr) {
            written->note_use(lock, stream_->index(), step);
            written->write_stream = stream_->index();
            written->write_step = step;
            if (!publishes || written != access.target.get()) {
                SlotTable::abandon(*written);
            }
        }
    }
    if (access.reads_source) {
        access.source->note_use(lock, stream_->index(), step);
    }
    if (publishes && access.target) {
        // What is updated is still the picture that was rendered.
        const bool keeps_camera = !camera && access.updates && access.source;
        access.target->camera = keeps_camera ? access.source->camera : camera;
        access.target->span = access.span;
    }
    if (publishes && access.changes) {
        bridge_->slots(lock).change(array, access.target, access.count, access.shape,
                                    array.bytes_of(access.shape.size()));
    }
    array.remove_frame(lock);
}

} // namespace transom::interop
