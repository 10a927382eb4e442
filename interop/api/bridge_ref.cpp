#include "interop/api/bridge_ref.hpp"

#include "interop/bridge/bridge_state.hpp"
#include "interop/vulkan/pairing.hpp"

namespace transom::interop {

BridgeRef::BridgeRef(std::shared_ptr<BridgeState> bridge) noexcept : bridge_(std::move(bridge)) {}

bool BridgeRef::is_off() const noexcept {
    return !bridge_->transport().shows_frames();
}

bool BridgeRef::is_inherited() const noexcept {
    return bridge_->is_inherited();
}

VulkanDevice& BridgeRef::gpu() const noexcept {
    return *bridge_->gpu();
}

Pacing BridgeRef::pacing() const noexcept {
    return bridge_->pacing();
}

Transport BridgeRef::transport() const noexcept {
    return bridge_->transport().kind();
}

const std::string& BridgeRef::transport_reason() const noexcept {
    return bridge_->transport().reason();
}

bool BridgeRef::computes_on_cpu() const noexcept {
    return bridge_->device().info().is_cpu;
}

bool BridgeRef::shares_device() const noexcept {
    return !is_off() && interop::shares_device(gpu(), bridge_->device().info());
}

Onlooker BridgeRef::onlooker() const noexcept {
    return bridge_->onlooker();
}

std::uint64_t BridgeRef::last_published() const {
    return bridge_->last_published();
}

std::uint64_t BridgeRef::current_frame() const {
    return bridge_->current_frame();
}

Stats BridgeRef::stats() const {
    const base::FloatGuard floats;
    return bridge_->stats();
}

void BridgeRef::keep_waiting() const {
    bridge_->keep_waiting();
}

void BridgeRef::check() const {
    bridge_->errors().check_consumers();
}

bool BridgeRef::has_ended() const noexcept {
    return bridge_->errors().have_consumers_failed();
}

bool BridgeRef::bridge_closed() const noexcept {
    return bridge_->errors().was_closed();
}

void BridgeRef::report(const Error& error) noexcept {
    if (is_fatal(error)) {
        bridge_->fail(error);
    }
}

} // namespace transom::interop
