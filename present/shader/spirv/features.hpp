#pragma once

#include "interop/vulkan/device.hpp"
#include "present/shader/spirv/module.hpp"

namespace transom::present {

/// Throws, naming the capability, extension or limit, unless the device can run the module.
void check_features(const interop::VulkanDevice& gpu, Module& module);

} // namespace transom::present
