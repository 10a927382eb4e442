#include "interop/producer.hpp"

#include "compute/runtime.hpp"
#include "interop/consumer.hpp"
#include "interop/transaction.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace transom::interop {
namespace {

/// Past this many lanes, a new stream takes over an idle one.
constexpr std::size_t lanes_kept = 8;

Lane* find_lane(Core& core, const Lane::Key& key) {
    Lane* idle = nullptr;
    for (const auto& lane : core.lanes) {
        if (lane->key == key) {
            return lane.get();
        }
        if (idle == nullptr && lane->users == 0 && lane->is_idle()) {
            idle = lane.get();
        }
    }
    if (idle == nullptr || core.lanes.size() < lanes_kept) {
        return nullptr;
    }
    idle->key = key;
    return idle;
}

void await_stream(Core& core, Core::Lock& lock, const Lane& lane) {
    core.wait_patiently(lock, core.stats.stream_wait_seconds, [&] { return !lane.is_far_ahead(); });
}

void await_pause(Core& core, Core::Lock& lock) {
    double paused = 0;
    core.wait_patiently(lock, paused, [&] { return core.pauses == 0 || core.single_steps > 0; });
}

} // namespace

void check_stream(Core& core, Stream stream, bool trusted) {
    const Backend backend = core.device->info().backend;
    if (stream.backend() != backend) {
        throw Error(
            fmt::format("the stream is a {} stream and the bridge is on {}; make one bridge "
                        "for each device",
                        to_string(stream.backend()), to_string(backend)));
    }
    if (!trusted && !(core.owns_default_streams && compute::is_default(stream))) {
        core.guard([&] { core.device->check_owns(compute::handle_of(stream)); });
    } else if (compute::is_default(stream)) {
        core.guard([&] { core.device->check_default_streams(); });
    }
    refuse_capture(core, compute::handle_of(stream));
}

LaneUse::LaneUse(Core& core, Stream stream, bool trusted) : core_(core), visit_(core) {
    check_stream(core, stream, trusted);
    Lane::Key key = {.stream = compute::handle_of(stream)};
    if (core.device->info().is_cpu || compute::is_per_thread(key.stream)) {
        key.thread = thread_serial();
    }
    key.id = core.guard([&] { return core.device->stream_id(key.stream); });

    Core::Lock lock(core.mutex);
    lane_ = find_lane(core, key);
    if (lane_ == nullptr) {
        lock.unlock();
        auto made = core.guard([&] { return std::make_unique<Lane>(core, key); });
        lock.lock();
        made->index = core.lanes.size();
        lane_ = core.lanes.emplace_back(std::move(made)).get();
    }
    ++lane_->users;
}

LaneUse::~LaneUse() {
    const std::scoped_lock lock(core_.mutex);
    --lane_->users;
}

void refuse_capture(Core& core, compute::StreamHandle stream) {
    if (core.guard([&] { return core.device->is_capturing(stream); })) {
        throw Error("the stream is capturing a graph; capture outside frames, and launch the graph "
                    "between begin_frame() and publish()");
    }
}

bool wants_frame(Core& core, Stream stream, bool trusted) {
    const LaneUse use(core, stream, trusted);
    Lane& lane = use.lane();
    Core::Lock lock(core.mutex);
    if (lane.step_when_asked == lane.last_step()) {
        // No frame has marked the work since the last call, and its length bounds the lead too.
        lock.unlock();
        const auto order = core.guard([&] { return lane.enqueue_step(false); });
        lock.lock();
        lane.add_step(0);
    }
    lane.step_when_asked = lane.last_step();
    await_stream(core, lock, lane);
    await_pause(core, lock);
    if (core.pacing == Pacing::lockstep || core.pauses > 0) {
        return true;
    }
    // Each stream is owed a frame after each draw, or a fast one would starve the others.
    const bool wanted = std::ranges::any_of(core.consumers, [&](const Consumer* consumer) {
        return consumer->is_active() &&
               (!consumer->is_behind() || lane.draws_answered != core.draws);
    });
    if (wanted) {
        lane.draws_offered = core.draws;
    }
    return wanted;
}

void await_turn(Core& core, Core::Lock& lock, const Lane& lane, const FrameOptions& options) {
    if (!options.continues_step) {
        await_stream(core, lock, lane);
    }
    // A thread that has a frame open is in the middle of its step.
    if (core.pauses > 0 && !options.continues_step &&
        std::ranges::none_of(core.open_frames, &Transaction::is_on_this_thread)) {
        await_pause(core, lock);
        core.single_steps -= core.single_steps > 0 ? 1 : 0;
    }
    if (core.pacing == Pacing::latest) {
        return;
    }
    if (std::ranges::any_of(core.open_frames, &Transaction::is_on_this_thread)) {
        throw Error("under lockstep one frame is open at a time; publish or drop the open one");
    }
    core.wait_patiently(lock, core.stats.display_wait_seconds, [&] {
        bool turn = core.open_frames.empty();
        for (const Consumer* consumer : core.consumers) {
            if (consumer->is_behind() && consumer->is_on_this_thread()) {
                throw Error(fmt::format(
                    "under lockstep frame {} must be drawn before the next begins, and this thread "
                    "is the one that draws; call vulkan::wait, then submit a lease",
                    core.ledger.published()));
            }
            turn = turn && !consumer->is_behind();
        }
        return turn;
    });
}

} // namespace transom::interop
