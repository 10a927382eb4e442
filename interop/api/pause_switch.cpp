#include "interop/api/pause_switch.hpp"

#include "interop/producer/producer.hpp"

namespace transom::interop {

PauseSwitch::PauseSwitch(std::shared_ptr<Producer> producer) noexcept
    : producer_(std::move(producer)) {}

void PauseSwitch::pause(bool paused) noexcept {
    producer_->set_pausing(holder_, paused);
}

void PauseSwitch::step() noexcept {
    producer_->allow_step(holder_);
}

bool PauseSwitch::try_to_pass() noexcept {
    return producer_->try_to_pass();
}

bool PauseSwitch::is_paused() const noexcept {
    return producer_->is_pausing(holder_);
}

} // namespace transom::interop
