#pragma once

#include <cstdint>
#include <utility>

namespace transom::interop {

/// Whether viewers have paused the simulation, and how many single steps they have let through.
/// Producers wait at the start of a step until the gate `is_open`. Plain logic; not thread-safe.
class PauseGate {
public:
    /// One viewer's share in the pause. The simulation runs only while no viewer has paused it.
    class Holder {
        friend class PauseGate;
        bool is_pausing_ = false;
    };

    /// A change cancels the single steps that have not been taken.
    void set_pausing(Holder& holder, bool is_pausing) noexcept {
        if (std::exchange(holder.is_pausing_, is_pausing) != is_pausing) {
            pauses_ += is_pausing ? 1 : -1;
            single_steps_ = 0;
            prepaid_thread_ = 0;
        }
    }
    /// Does nothing unless this holder is pausing.
    void allow_step(const Holder& holder) noexcept { single_steps_ += holder.is_pausing_ ? 1 : 0; }

    [[nodiscard]] static bool is_pausing(const Holder& holder) noexcept {
        return holder.is_pausing_;
    }
    [[nodiscard]] bool is_paused() const noexcept { return pauses_ > 0; }
    [[nodiscard]] bool is_open() const noexcept { return pauses_ == 0 || single_steps_ > 0; }

    /// Uses up a single step, if one has been allowed.
    void pass() noexcept { single_steps_ -= single_steps_ > 0 ? 1 : 0; }
    /// The same before it is known whether the step has a frame. If it has, `take_prepaid` keeps
    /// that frame from using up a second single step.
    void pass_and_prepay(std::uint64_t thread) noexcept {
        prepaid_thread_ = single_steps_ > 0 ? thread : 0;
        pass();
    }
    [[nodiscard]] bool take_prepaid(std::uint64_t thread) noexcept {
        return std::exchange(prepaid_thread_, 0) == thread;
    }

private:
    int pauses_ = 0;
    int single_steps_ = 0;
    std::uint64_t prepaid_thread_ = 0;
};

} // namespace transom::interop
