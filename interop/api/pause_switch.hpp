#pragma once

#include "interop/producer/pause_gate.hpp"

#include <transom/api.hpp>

#include <memory>

namespace transom::interop {

class Producer;

/// One viewer's means of pausing the simulation. While any switch of a bridge is set, producers
/// wait at the start of each step. Thread-safe.
class TRANSOM_API PauseSwitch {
public:
    PauseSwitch(const PauseSwitch&) = delete;
    PauseSwitch& operator=(const PauseSwitch&) = delete;

    void pause(bool paused) noexcept;
    /// Lets one step begin, if this switch is set.
    void step() noexcept;
    /// For a `StepHook`: whether a step may begin now. That uses up a single step.
    bool try_to_pass() noexcept;
    /// Whether this switch is set. `Activity::is_paused` tells whether any is.
    [[nodiscard]] bool is_paused() const noexcept;

protected:
    explicit PauseSwitch(std::shared_ptr<Producer> producer) noexcept;

private:
    std::shared_ptr<Producer> producer_;
    PauseGate::Holder holder_;
};

} // namespace transom::interop
