// Whether a new bridge gets a Vulkan device at all, and opening that.
#pragma once

#include "interop/bridge/bridge_state.hpp"

#include <memory>

namespace transom::interop {

/// Follows TRANSOM_VIEW and the options `transport` and `optional`.
std::shared_ptr<BridgeState> open_bridge(std::unique_ptr<compute::Device> device,
                                         const BridgeOptions& options);

/// Opens the Vulkan device that goes with a compute device, whatever TRANSOM_VIEW says.
/// `remark` gets what the user should know of the choice.
std::unique_ptr<VulkanDevice> open_gpu(const compute::DeviceInfo& device,
                                       const BridgeOptions& options, std::string* remark = nullptr);

} // namespace transom::interop
