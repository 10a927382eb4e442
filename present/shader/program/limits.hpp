#pragma once

#include "interop/vulkan/device.hpp"

namespace transom::present {

/// The device's limits. With viewing off there is no device, and the limits are so wide that no
/// program is refused which some device could run.
const VkPhysicalDeviceLimits& limits_of(const interop::VulkanDevice* gpu) noexcept;

bool is_lavapipe(const interop::VulkanDevice* gpu);

} // namespace transom::present
