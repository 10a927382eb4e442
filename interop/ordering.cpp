// How a frame gets its slots, keeps its stream from racing with other streams and with displays,
// and records at its end what its stream still uses.
#include "interop/consumer.hpp"
#include "interop/transaction.hpp"

#include <algorithm>

namespace transom::interop {

void Transaction::claim(Touch& touch, std::shared_ptr<Storage>& slot, std::size_t bytes,
                        bool in_place) {
    ArrayState& array = *touch.array;
    Ledger& ledger = core_->ledger;
    Core::Lock lock(core_->mutex);
    if (core_->pacing == Pacing::lockstep && std::ranges::any_of(core_->consumers, [&](auto* each) {
            return each->is_on_this_thread() && each->leases(array);
        })) {
        throw array.error("under lockstep it cannot be written while this thread's lease is open; "
                          "submit or drop the lease first");
    }
    slot = storage_of(in_place ? ledger.claim_in_place(array, bytes) : nullptr);
    if (!slot) {
        slot = storage_of(ledger.claim(array, bytes));
    }
    if (!slot) {
        lock.unlock();
        slot = array.make_slot(bytes);
        lock.lock();
        ledger.adopt(array, slot);
        return;
    }
    lock.unlock();
    all_or_nothing([&] { order_write(*slot); });
}

void Transaction::order_read(Touch& touch) {
    if (std::exchange(touch.reads_source, true)) {
        return;
    }
    Core::Lock lock(core_->mutex);
    const Storage& source = *touch.source;
    const Lane& writer = *core_->lanes[source.writer];
    if (&writer != lane_ && !writer.has_finished(source.written)) {
        events_.push_back(&writer.event(source.written));
    }
    lock.unlock();
    all_or_nothing([&] { enqueue_event_waits(); });
}

void Transaction::order_write(Storage& storage) {
    Core::Lock lock(core_->mutex);
    if (core_->pacing == Pacing::lockstep) {
        await_displays(lock, storage);
    }
    for (std::size_t index = 0; index < storage.uses.size(); ++index) {
        const Lane& other = *core_->lanes[index];
        if (&other != lane_ && !other.has_finished(storage.uses[index])) {
            events_.push_back(&other.event(storage.uses[index]));
        }
    }
    lock.unlock();
    enqueue_event_waits();
}

// If an event is recorded again meanwhile, the stream only waits for a later step of that lane.
void Transaction::enqueue_event_waits() {
    for (; !events_.empty(); events_.pop_back()) {
        events_.back()->enqueue_wait(stream_);
    }
}

/// The claim has made the slot busy, so no new lease takes it.
void Transaction::await_displays(Core::Lock& lock, const Storage& storage) {
    double& waited = core_->stats.display_wait_seconds;
    core_->wait(lock, waited, [&] { return storage.pins == 0; });
    const std::size_t first = awaited_.size();
    for (const Consumer* consumer : core_->consumers) {
        if (const std::uint64_t read = consumer->last_read(storage); read != 0) {
            awaited_.push_back({consumer->progress(), read});
        }
    }
    for (std::size_t index = first; index < awaited_.size(); ++index) {
        const auto& progress = awaited_[index].progress;
        const std::uint64_t read = awaited_[index].read;
        if (progress->for_streams) {
            progress->awaited = std::max(progress->awaited, read);
            lock.unlock();
            progress->for_streams->imported()->enqueue_wait(stream_, read);
            lock.lock();
            continue;
        }
        const auto start = std::chrono::steady_clock::now();
        lock.unlock();
        while (!progress->timeline.wait(read, std::chrono::milliseconds(100))) {
            core_->check();
        }
        lock.lock();
        waited += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
}

void Transaction::zero(Storage& storage, std::size_t from, std::size_t to) {
    if (from < to) {
        all_or_nothing(
            [&] { core_->device->enqueue_zero(stream_, storage.data + from, to - from); });
    }
}

void Transaction::enqueue_copy(Storage& to, const void* from, std::size_t bytes) {
    to.holds = Storage::Holds::data;
    if (bytes > 0) {
        all_or_nothing([&] { core_->device->enqueue_copy(stream_, to.data, from, bytes); });
        core_->bytes_copied += bytes;
    }
}

std::uint64_t Transaction::end(bool publishes, std::optional<Error>& failure) noexcept {
    // This may be the bridge's last owner, and the bridge is about to own this object.
    const std::shared_ptr<Core> core = std::move(core_);
    std::unique_lock<std::mutex> order;
    bool enqueued = false;
    try {
        // An event recorded during a capture would belong to the graph, and never finish.
        if (publishes || !core->device->is_capturing(stream_)) {
            order = lane_->enqueue_step(publishes);
            enqueued = true;
        }
    } catch (const Error& error) {
        core->fail(error);
    }

    Core::Lock lock(core->mutex);
    try {
        core->check_locked();
    } catch (const Error& error) {
        failure.emplace(error.what());
        publishes = false;
    }
    const std::uint64_t frame = publishes ? core->ledger.published() + 1 : 0;
    const std::uint64_t step = enqueued ? lane_->add_step(frame) : lane_->last_step();
    for (Touch& touched : touches_) {
        hand_in(core->ledger, touched, publishes, step);
    }
    for (const Awaited& display : awaited_) {
        note_use(*display.progress, step);
    }
    if (publishes) {
        core->stats.frames_published = core->ledger.publish();
        lane_->draws_answered = lane_->draws_offered.value_or(lane_->draws_answered);
        lane_->draws_offered.reset();
        lane_->requests_answered = core->frame_requests;
    }
    core->note_progress();
    lock.unlock();
    order = {};

    touches_.clear();
    awaited_.clear();
    events_.clear();
    spoiled_.reset();
    camera_.reset();

    lock.lock();
    --lane_->users;
    std::erase(core->open_frames, this);
    core->spare_frames.emplace_back(this);
    core->changed.notify_all();
    lock.unlock();
    core->close_if_asked();
    return frame;
}

void Transaction::hand_in(Ledger& ledger, Touch& touch, bool publishes, std::uint64_t step) {
    ArrayState& array = *touch.array;
    for (Storage* written : {touch.target.get(), touch.scratch.get()}) {
        if (written != nullptr) {
            note_use(*written, step);
            written->writer = lane_->index;
            written->written = step;
            if (!publishes || written != touch.target.get()) {
                Ledger::abandon(*written);
            }
        }
    }
    if (touch.reads_source) {
        note_use(*touch.source, step);
    }
    if (publishes && touch.target) {
        touch.target->camera = camera_;
        touch.target->span = touch.span;
    }
    if (publishes && touch.changes) {
        ledger.change(array, touch.target, touch.count, touch.shape,
                      array.bytes_of(touch.shape.size()));
    }
    --array.open_frames;
    array.writer = nullptr;
}

void Transaction::note_use(Resource& resource, std::uint64_t step) const {
    resource.uses.resize(std::max(resource.uses.size(), lane_->index + 1));
    resource.uses[lane_->index] = step;
}

} // namespace transom::interop
