// A Vulkan layer for drivers that run on Mesa's drm-shim. It lies under the validation layer.
#pragma once

#include <vulkan/vulkan.h>

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace shim {

struct Allocation {
    /// Vulkan promises that alignment of a mapping.
    struct alignas(64) Block {
        std::byte bytes[64];
    };

    VkDeviceSize size = 0;
    /// Empty until it is mapped.
    std::vector<Block> blocks;
};

struct Device {
    PFN_vkGetDeviceProcAddr next = nullptr;
    VkDevice handle = VK_NULL_HANDLE;
    std::string name;

    /// Guards the rest.
    std::mutex mutex;
    std::map<VkShaderModule, std::string> shader_names;
    std::map<VkSemaphore, std::uint64_t> signalled;
    std::map<VkDeviceMemory, Allocation> allocations;
};

/// The state of a VkDevice, or of a VkQueue's device.
Device& state_of(const void* dispatchable);

/// Each gives this layer's own version of a Vulkan function, or null.
PFN_vkVoidFunction memory_function(std::string_view name);
PFN_vkVoidFunction statistics_function(std::string_view name);
PFN_vkVoidFunction timeline_function(std::string_view name);

template <class Function>
PFN_vkVoidFunction hook(Function* function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

} // namespace shim

/// The next layer's, or the driver's, version of a function of a device or a queue.
#define NEXT(object, name)                                                                         \
    reinterpret_cast<PFN_##name>(state_of(object).next(state_of(object).handle, #name))
