#pragma once

#include <vulkan/vulkan.h>

namespace transom::interop {

/// What is enabled on one of Transom's own devices. The structs are not chained.
struct Features {
    VkPhysicalDeviceFeatures v10 = {};
    VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkSubgroupFeatureFlags subgroup_operations = 0;
};

/// What the bridge needs, which Vulkan 1.3 demands of every device, and as much as this one has of
/// what users' shaders may need.
Features choose_features(VkPhysicalDevice device);

} // namespace transom::interop
