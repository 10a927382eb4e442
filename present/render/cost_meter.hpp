// What a viewer takes from the device that computes, in seconds of that whole device.
//
// - If that is a GPU: the time between the timestamps round each picture, provided that it is the
//   GPU that draws. What the CPU does meanwhile costs the simulation nothing.
// - If it is the CPU: the CPU time of the viewer's threads, and of the driver's if they draw,
//   divided by the number of cores, and multiplied by the factor that StallMeter has found.
//
// The bridge times the frames that `wants_frame` asks for, and staging.
#pragma once

#include "present/render/load_meter.hpp"

#include <atomic>

namespace transom::present {

class CostMeter {
public:
    using Clock = std::chrono::steady_clock;

    explicit CostMeter(interop::Subscription& subscription);

    /// Whether pictures need timestamps.
    [[nodiscard]] bool times_device() const noexcept;

    /// Measures one piece of the calling thread's work, from its construction.
    class Work {
    public:
        explicit Work(CostMeter& meter) noexcept;
        Work(const Work&) = delete;
        Work& operator=(const Work&) = delete;
        ~Work();

        /// Either call ends the measurement. The render loop calls the first, which returns the
        /// cost of all that it and the driver have done since its last such call. An encoder's
        /// thread calls the second.
        Seconds finish_picture();
        void finish_encoding() noexcept;

    private:
        Seconds finish(Seconds cpu_time) noexcept;

        CostMeter& meter_;
        const Clock::time_point start_ = Clock::now();
        const double factor_;
        Seconds least_ = {};
    };

    // ---- On any thread ----

    /// Adds CPU time that `Work` cannot measure, such as ffmpeg's. What the program itself asked
    /// for is not budgeted.
    void add_cpu_time(Seconds time, bool is_budgeted) noexcept;

    /// When RedrawPolicy's buckets will be out of debt, or last came out of it.
    [[nodiscard]] Clock::time_point paid_up_at() const noexcept { return paid_up_at_; }
    void set_paid_up_at(Clock::time_point time) noexcept { paid_up_at_ = time; }

    // ---- On the render loop's thread ----

    void add_device_time(Seconds time) noexcept { device_time_ += time; }
    /// Counts what this thread and the driver have spent on a capture.
    void add_capture();
    /// What budgeted copies, and budgeted encoding, have cost since the last call.
    Seconds take_copying_cost(const interop::Activity& activity) noexcept;
    Seconds take_encoding_cost() noexcept { return Seconds(encoding_seconds_.exchange(0)); }
    [[nodiscard]] Load load(const interop::Activity& activity) { return load_.read(activity); }

private:
    [[nodiscard]] Seconds take_drawing_time();
    /// Excludes the time from the simulation's load. Returns the least that it can have cost the
    /// simulation.
    [[nodiscard]] Seconds count(Seconds cpu_time) const noexcept;

    interop::Subscription& subscription_;
    const Cores cores_;
    LoadMeter load_;
    std::atomic<double> encoding_seconds_ = 0;
    std::atomic<Clock::time_point> paid_up_at_ = Clock::time_point{};
    Seconds device_time_ = {};
    Seconds copying_taken_;
};

} // namespace transom::present
