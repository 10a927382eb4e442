// Buffers and images, each with an allocation of its own. The VulkanDevice must outlive them.
#pragma once

#include "interop/vulkan/counted_bytes.hpp"
#include "interop/vulkan/device.hpp"

#include <cstdint>

namespace transom::interop {

enum class Placement {
    device,
    /// Mapped and coherent; cached where there is such memory, as the CPU reads it too.
    host,
    /// On the device, and exportable to the compute API.
    exported,
};

struct Allocation {
    /// It comes first, so that the memory counts until it has been freed.
    CountedBytes counted;
    Owned<VkDeviceMemory, vkFreeMemory> memory;
    VkDeviceSize bytes = 0;
    bool dedicated = false;
    bool is_device_local = true;
};

struct Buffer {
    /// Whether it is in the host's memory, and the device has faster memory of its own.
    [[nodiscard]] bool is_remote() const noexcept { return mapped && !allocation.is_device_local; }

    Allocation allocation;
    Owned<VkBuffer, vkDestroyBuffer> handle;
    /// Set for Placement::host, and for wrapped memory.
    void* mapped = nullptr;
    /// Set when the usage has SHADER_DEVICE_ADDRESS.
    VkDeviceAddress address = 0;
};

struct ImageSpec {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent = {};
    std::uint32_t levels = 1;
    VkImageUsageFlags usage = 0;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
};

/// 2D, optimally tiled, with a view of all its levels.
struct Image {
    Allocation allocation;
    Owned<VkImage, vkDestroyImage> handle;
    Owned<VkImageView, vkDestroyImageView> view;
};

TRANSOM_API Buffer make_buffer(const VulkanDevice& gpu, VkDeviceSize bytes,
                               VkBufferUsageFlags usage, Placement placement);
/// A coherent buffer in the caller's memory, which is whole pages and must outlive it.
TRANSOM_API Buffer wrap_host_memory(const VulkanDevice& gpu, void* address, VkDeviceSize bytes,
                                    VkBufferUsageFlags usage);
TRANSOM_API Image make_image(const VulkanDevice& gpu, const ImageSpec& spec,
                             Placement placement = Placement::device);

} // namespace transom::interop
