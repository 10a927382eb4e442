#include "interop/bridge/error_state.hpp"

#include "compute/device.hpp"
#include "interop/vulkan/vk.hpp"

namespace transom::interop {

bool is_lost_device(const Error& error) noexcept {
    const auto* vulkan = dynamic_cast<const VulkanError*>(&error);
    return vulkan != nullptr && vulkan->result() == VK_ERROR_DEVICE_LOST;
}

bool is_fatal(const Error& error) noexcept {
    return is_lost_device(error) || dynamic_cast<const compute::Fault*>(&error) != nullptr;
}

// Readers take no lock, so `is_set_` is written after all that they may read once they see it.
void ErrorState::FirstError::set(const Error& error) noexcept {
    if (!is_set_) {
        error_.emplace(error);
        is_set_ = true;
    }
}

void ErrorState::fail(const BridgeLock&, const Error& error) noexcept {
    if (is_lost_device(error)) {
        is_device_lost_ = true;
    }
    bridge_.set(error);
}

void ErrorState::fail_consumers(const BridgeLock&, const Error& error) noexcept {
    consumers_.set(error);
}

void ErrorState::close(const BridgeLock&) noexcept {
    if (!bridge_.is_set()) {
        was_closed_ = true;
        bridge_.set(Error("the bridge has been closed; make a new one"));
    }
}

} // namespace transom::interop
