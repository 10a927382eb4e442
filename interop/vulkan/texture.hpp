#pragma once

#include "interop/vulkan/memory.hpp"

#include <transom/element.hpp>
#include <transom/shape.hpp>

#include <cstddef>
#include <vector>

namespace transom::interop {

/// A texture as a Vulkan image, and as a pitched buffer for runtimes that map no images.
struct TextureLayout {
    struct Level {
        VkExtent2D extent;
        std::size_t offset;
        std::size_t pitch;
    };

    Element element;
    ImageSpec image;
    std::vector<Level> levels;
    std::size_t bytes = 0;
};

/// Throws if the device has no such texture. Zero `levels` gives the whole mip chain. `gpu` is
/// null if viewing is off.
TextureLayout lay_out_texture(const VulkanDevice* gpu, const Shape& shape, Element element,
                              unsigned levels);

/// Records a copy of every level, after which `to` is in the GENERAL layout and ready to read.
void record_texture_copy(VkCommandBuffer commands, const TextureLayout& layout, VkBuffer from,
                         VkImage to);

} // namespace transom::interop
