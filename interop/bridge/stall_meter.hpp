// What a viewer's work really costs a simulation on the same device, from the simulation's own
// steps. Those that the work overlapped are compared with the others, over the last few seconds.
//
// On a CPU the loss is at least the work's CPU time divided by the cores, and it can be much more:
// threads that meet at barriers all wait for the one that is held up. On a GPU it is the work's
// time if the simulation wanted the device just then, and nothing if it did not.
//
// Plain logic; not thread-safe.
#pragma once

#include "base/seconds.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace transom::interop {

class StallMeter {
public:
    using Time = std::chrono::steady_clock::time_point;

    /// A step begins. `copying` is all the time that steps have spent on copies for viewers.
    void note_step(Time now, Seconds copying) noexcept {
        if (step_began_) {
            Steps& steps = is_disturbed_ ? disturbed_ : quiet_;
            // One long step, such as one that writes a file, is not the viewer's doing.
            const Seconds longest =
                quiet_.count < 2
                    ? Seconds::max()
                    : 3 * quiet_step() + (is_disturbed_ ? 2 * longest_work_ : Seconds{});
            last_step_ = now - *step_began_;
            steps.time += std::min(last_step_ - (copying - copying_), longest);
            ++steps.count;
        }
        step_began_ = now;
        copying_ = copying;
        is_disturbed_ = workers_ > 0 || now - ended_ < std::max(longest_work_, aftermath);
    }

    /// The current step waits for something else, such as a pause or a capture.
    void skip_step() noexcept { step_began_.reset(); }

    /// Returns how many times its `least` this work is expected to cost a simulation on a CPU.
    double begin_work() noexcept {
        // The sums agree only while no work is half counted.
        if (workers_++ == 0) {
            const bool can_compare =
                quiet_.count >= 2 && disturbed_.count > 0 && least_ > Seconds{};
            loss_ =
                can_compare
                    ? std::optional((disturbed_.time - disturbed_.count * quiet_step()) / least_)
                    : std::nullopt;
        }
        is_disturbed_ = true;
        // With no steps to compare, it is taken to lie between the two bounds.
        const double largest = least_ > Seconds{} ? most_ / least_ : 1;
        return std::clamp(loss_.value_or(std::sqrt(largest)), 1.0, largest);
    }

    /// `least` is its CPU time divided by the cores, or its time on the GPU.
    void end_work(Time now, Seconds took, Seconds least) noexcept {
        --workers_;
        const double kept = std::exp(-Seconds(now - ended_) / memory);
        ended_ = now;
        longest_work_ = std::max(took, longest_work_ * kept * kept);
        // Where all steps are disturbed, the last quiet ones have to serve.
        quiet_.fade(std::max(kept, std::min(2.5 / std::max(quiet_.count, 1.0), 1.0)));
        disturbed_.fade(kept);
        least_ = (least_ + least) * kept;
        most_ = (most_ + std::max(took, least)) * kept;
    }

    /// How much of the work's time the steps lose, from 0 to 1. All of it while that is not known,
    /// and none once they have stopped.
    [[nodiscard]] double contention(Time now) const noexcept {
        const bool is_running = step_began_ && now - *step_began_ < 3 * last_step_ + Seconds(0.25);
        return is_running && least_ > Seconds{} ? std::clamp(loss_.value_or(1), 0.0, 1.0) : 0;
    }

private:
    /// Steps count as disturbed for as long again as the work took, and for at least this. An X
    /// server works on the picture then, caches are cold, and threads have changed cores.
    static constexpr Seconds aftermath{0.004};
    static constexpr Seconds memory{5};

    struct Steps {
        Seconds time = {};
        double count = 0;

        void fade(double kept) noexcept { *this = {time * kept, count * kept}; }
    };

    [[nodiscard]] Seconds quiet_step() const noexcept { return quiet_.time / quiet_.count; }

    std::optional<Time> step_began_;
    Seconds last_step_ = {};
    Seconds copying_ = {};
    bool is_disturbed_ = false;
    int workers_ = 0;
    Time ended_;
    Seconds longest_work_ = {};
    /// The time lost for each second of `least`.
    std::optional<double> loss_;

    // Sums in which the past fades.
    Steps quiet_;
    Steps disturbed_;
    Seconds least_ = {};
    Seconds most_ = {};
};

} // namespace transom::interop
