// How much of its device the simulation uses. Nothing tells that directly, so it is inferred:
//
// - On a CPU it is the time of the process's threads that are not Transom's. While those are busy,
//   other processes on the same cores count too, as they may be the job's other ranks.
// - On a GPU it is the time for which a stream has steps queued. A program that waits for each step
//   queues none, but CUDA and HIP spin while it waits, so one busy thread counts as a full device.
//   One that sleeps while it waits shows only in how much its steps are slowed by pictures.
#pragma once

#include "interop/api/subscription.hpp"

#include <sched.h>

namespace transom::present {

/// The cores that the calling thread, and so the threads that it starts, may run on.
class Cores {
public:
    Cores();

    /// A container's quota can make it a fraction.
    [[nodiscard]] double count() const noexcept { return count_; }
    /// For how long each has been busy with any process, on average.
    [[nodiscard]] Seconds busy_time() const;
    [[nodiscard]] int allowed() const noexcept { return CPU_COUNT(&allowed_); }

private:
    cpu_set_t allowed_ = {};
    double count_;
};

/// How busy the simulation is, from 0 to 1. Time that it spends on copies for viewers is left out.
struct Load {
    double device = 1;
    /// The load of the one thread or stream that makes those copies. Idle cores cannot help with
    /// them.
    double producer = 1;
};

/// Not thread-safe, but for `exclude`.
class LoadMeter {
public:
    using Clock = std::chrono::steady_clock;

    LoadMeter(bool computes_on_cpu, const Cores& cores);

    /// Any thread may report CPU time that is not the simulation's.
    static void exclude(Seconds cpu_time) noexcept;

    /// The load rises at once and takes about half a second to fall, so that a simulation which
    /// stops to write a file is not taken for finished.
    Load read(const interop::Activity& activity);

private:
    struct Sample {
        Clock::time_point time;
        /// CPU time: of the process without Transom, of Transom, and of each core on average.
        Seconds simulating;
        Seconds watching;
        Seconds all_processes;
        interop::Activity activity;
    };

    [[nodiscard]] Sample take_sample(const interop::Activity& activity) const;
    [[nodiscard]] Load load_between(const Sample& first, const Sample& second) const;

    const bool computes_on_cpu_;
    const Cores& cores_;
    Sample last_;
    Load load_;
};

} // namespace transom::present
