#include "interop/producer.hpp"

#include "compute/runtime.hpp"
#include "interop/consumer.hpp"
#include "interop/transaction.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {
namespace {

/// Past this many lanes, a new stream takes over an idle one.
constexpr std::size_t lanes_kept = 8;

/// How old the last frame may get while no picture needs one, so that a capture is recent.
constexpr Seconds refresh_period{0.25};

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
    if (core.pauses > 0) {
        core.stalls.skip_step();
    }
    double paused = 0;
    core.wait_patiently(lock, paused, [&] { return core.pauses == 0 || core.single_steps > 0; });
}

/// What a frame from this lane would be for, if anyone has use for one.
std::optional<Purpose> use_for_frame(const Core& core, const Lane& lane) {
    const Seconds age = Lane::Clock::now() - lane.last_published;
    std::optional<Purpose> use;
    for (const Consumer* consumer : core.consumers) {
        const auto [budget, recordings] = consumer->upkeep;
        if (recordings > 0 || (budget > 0 && lane.requests_answered != core.frame_requests)) {
            return Purpose::capturing;
        }
        // Each stream is owed a frame after each draw, or a fast one would starve the others.
        const bool would_show = consumer->takes_frames() &&
                                (!consumer->is_behind() || lane.draws_answered != core.draws);
        // Most of a watched viewer's budget is kept for its pictures.
        const double spare = consumer->is_active() ? budget / 8 : budget;
        if (would_show || (spare > 0 && age >= refresh_period && age * spare >= lane.copy_time())) {
            use = Purpose::watching;
        }
    }
    return use;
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
    const auto enqueue_step = [&] {
        lock.unlock();
        auto order = core.guard([&] { return lane.enqueue_step(false); });
        lock.lock();
        return order;
    };
    // If no frame has marked the work since the last call, its length bounds the lead too.
    const bool ends_step = lane.step_when_asked == lane.last_step();
    if (ends_step) {
        const auto order = enqueue_step();
        lane.add_step(0);
    }
    lane.step_when_asked = lane.last_step();
    lane.purpose = Purpose::simulation;
    await_stream(core, lock, lane);
    const bool was_paused = core.pauses > 0;
    await_pause(core, lock);
    lane.was_asked = true;
    core.note_step();
    if (core.pacing == Pacing::lockstep || was_paused || core.pauses > 0) {
        return true;
    }
    const std::optional<Purpose> purpose = use_for_frame(core, lane);
    if (!purpose) {
        return false;
    }
    if (!ends_step) {
        const auto order = enqueue_step();
        lane.add_mark();
        lane.step_when_asked = lane.last_step();
    }
    lane.draws_offered = core.draws;
    lane.purpose = *purpose;
    return true;
}

void await_turn(Core& core, Core::Lock& lock, Lane& lane, const FrameOptions& options) {
    if (!std::exchange(lane.was_asked, false) && !options.continues_step) {
        lane.purpose = Purpose::simulation;
        core.note_step();
    }
    if (!options.continues_step) {
        await_stream(core, lock, lane);
    }
    // A thread that has a frame open is in the middle of its step.
    if (core.pauses > 0 && !options.continues_step &&
        std::ranges::none_of(core.open_frames, &Transaction::is_on_this_thread)) {
        lane.purpose = Purpose::simulation; // The pause is no cost of watching.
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
