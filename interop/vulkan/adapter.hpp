#pragma once

#include "compute/device.hpp"
#include "interop/vulkan/vk.hpp"

#include <optional>
#include <string>
#include <vector>

namespace transom::interop {

/// What a physical device offers.
struct Adapter {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    /// Its place in the instance's list.
    int index = 0;
    std::string name;
    std::string driver;
    VkPhysicalDeviceProperties properties = {};
    VkPhysicalDeviceMemoryProperties memory = {};
    VkDeviceSize max_allocation = 0;
    compute::Uuid uuid = {};
    std::optional<compute::PciAddress> pci;

    /// A family that does graphics and compute.
    std::uint32_t queue_family = 0;
    std::uint32_t queue_count = 0;

    bool has_swapchain = false;
    bool imports_host_memory = false;
    bool exports_memory = false;
    bool exports_timelines = false;

    /// Why no bridge can use it; empty if one can.
    std::string problem;
};

/// Throws, with the remedy, if there is none.
std::vector<Adapter> list_adapters(VkInstance instance);

/// The extensions that exporting needs, as far as the adapter has them.
std::vector<const char*> export_extensions(const Adapter& adapter);

} // namespace transom::interop
