#pragma once

#include "interop/bridge/activity.hpp"
#include "interop/bridge/stall_meter.hpp"
#include "interop/bridge/watching_cost.hpp"

#include <transom/bridge.hpp>

#include <chrono>
#include <cstdint>

namespace transom::interop {

/// Whom a stretch of a stream's work is for.
enum class Purpose {
    simulation,
    /// A frame that `wants_frame` asked for, which budgets cover.
    watching,
    /// One that it asked for because the program captures or records, which they do not.
    capturing
};

/// Which of the waiting times in `Stats` a producer's wait adds to.
enum class WaitAccount { none, stream, consumer };

/// Where the simulation's time has gone: on waiting, on copies for viewers, and on the viewers' own
/// work. `Stats` and the viewers' budgets are worked out from it. Not thread-safe.
class CostAccounts {
public:
    using Clock = std::chrono::steady_clock;

    /// A producer begins a step.
    void note_step() noexcept {
        ++steps_;
        stalls_.note_step(Clock::now(), copying_);
    }
    /// The same with viewing off, where nothing can stall a step, so it is not timed.
    void note_untimed_step() noexcept { ++steps_; }
    /// The current step waits for a pause or a capture, so its length says nothing about stalls.
    void skip_step() noexcept { stalls_.skip_step(); }

    void note_wait(WaitAccount account, Seconds waited) noexcept {
        stream_waits_ += account == WaitAccount::stream ? waited : Seconds{};
        consumer_waits_ += account == WaitAccount::consumer ? waited : Seconds{};
    }

    /// Counts a copy that was made for the viewers' sake.
    void note_copy(Seconds cost, Purpose purpose) noexcept {
        note_watching(cost);
        copying_ += cost;
        budgeted_copying_ += purpose == Purpose::watching ? cost : Seconds{};
    }
    void note_watching(Seconds cost) noexcept { watching_.add(Clock::now(), cost); }

    /// Call these before and after a viewer's work. `StallMeter` explains the numbers.
    double begin_work() noexcept { return stalls_.begin_work(); }
    void end_work(Seconds took, Seconds least) noexcept {
        stalls_.end_work(Clock::now(), took, least);
    }

    /// These set the fields that the accounts know.
    void report(Stats& stats) const noexcept {
        stats.stream_wait_seconds = stream_waits_.count();
        stats.display_wait_seconds = consumer_waits_.count();
        stats.watching_seconds = watching_.total().count();
        stats.watching_share = watching_.share(Clock::now());
    }
    void report(Activity& activity, Clock::time_point now) const noexcept {
        activity.copying = copying_;
        activity.budgeted_copying = budgeted_copying_;
        activity.steps = steps_;
        activity.contention = stalls_.contention(now);
    }

private:
    std::uint64_t steps_ = 0;
    StallMeter stalls_;
    WatchingCost watching_{Clock::now()};
    /// The part of `watching_` that went on copies, and the part of that which budgets cover.
    Seconds copying_ = {};
    Seconds budgeted_copying_ = {};
    Seconds stream_waits_ = {};
    Seconds consumer_waits_ = {};
};

} // namespace transom::interop
