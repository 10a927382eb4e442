#include "interop/vulkan/texture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace transom::interop {
namespace {

constexpr std::size_t row_alignment = 256;
/// With viewing off, where no device sets a limit.
constexpr std::size_t longest_side = 65536;

bool can_sample(const VulkanDevice& gpu, VkFormat format) {
    VkFormatProperties support = {};
    vkGetPhysicalDeviceFormatProperties(gpu.physical(), format, &support);
    return (support.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0;
}

VkFormat format_of(Element element) {
    struct Family {
        Scalar scalar;
        unsigned bytes;
        std::array<VkFormat, 3> formats;
    };
    static constexpr Family families[] = {
        {Scalar::u8, 1, {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8A8_UNORM}},
        {Scalar::u16,
         2,
         {VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16A16_UNORM}},
        {Scalar::f16,
         2,
         {VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT}},
        {Scalar::f32,
         4,
         {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT}}};
    const std::size_t count = element.components;
    for (const Family& family : families) {
        if (family.scalar == element.scalar && (count == 1 || count == 2 || count == 4) &&
            element.size == count * family.bytes) {
            return family.formats[count / 2];
        }
    }
    throw Error(fmt::format("a texel is {} x {}; use 1, 2 or 4 of u8, u16, half or float",
                            std::max<std::size_t>(count, 1), to_string(element.scalar)));
}

} // namespace

TextureLayout lay_out_texture(const VulkanDevice* gpu, const Shape& shape, Element element,
                              unsigned levels) {
    const std::size_t limit = gpu != nullptr ? gpu->limits().maxImageDimension2D : longest_side;
    if (shape.rank() != 2 || shape.size() == 0 || std::max(shape[0], shape[1]) > limit) {
        throw Error(fmt::format("the shape is {}; give {{height, width}}, each from 1 to {}",
                                to_string(shape), limit));
    }
    const auto chain = static_cast<unsigned>(std::bit_width(std::max(shape[0], shape[1])));
    if (levels > chain) {
        throw Error(fmt::format("{} mip levels were asked for, and {} has at most {}; zero asks "
                                "for them all",
                                levels, to_string(shape), chain));
    }
    TextureLayout layout = {.element = element,
                            .image = {.format = format_of(element),
                                      .extent = {static_cast<std::uint32_t>(shape[1]),
                                                 static_cast<std::uint32_t>(shape[0])},
                                      .levels = levels == 0 ? chain : levels,
                                      .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_DST_BIT}};
    if (gpu != nullptr && !can_sample(*gpu, layout.image.format)) {
        throw Error(fmt::format("{} cannot sample {} x {}; use u8 or float", gpu->name(),
                                element.components, to_string(element.scalar)));
    }
    for (unsigned level = 0; level < layout.image.levels; ++level) {
        const VkExtent2D extent = {std::max(layout.image.extent.width >> level, 1U),
                                   std::max(layout.image.extent.height >> level, 1U)};
        const std::size_t pitch =
            (extent.width * element.size + row_alignment - 1) / row_alignment * row_alignment;
        layout.levels.push_back({extent, layout.bytes, pitch});
        layout.bytes += pitch * extent.height;
    }
    return layout;
}

void record_texture_copy(VkCommandBuffer commands, const TextureLayout& layout, VkBuffer from,
                         VkImage to) {
    VkImageMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
        .dstAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = to,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, layout.image.levels, 0, 1}};
    const VkDependencyInfo dependency = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                         .imageMemoryBarrierCount = 1,
                                         .pImageMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &dependency);
    for (std::uint32_t index = 0; index < layout.image.levels; ++index) {
        const TextureLayout::Level& level = layout.levels[index];
        const VkBufferImageCopy region = {
            .bufferOffset = level.offset,
            .bufferRowLength = static_cast<std::uint32_t>(level.pitch / layout.element.size),
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, index, 0, 1},
            .imageExtent = {level.extent.width, level.extent.height, 1}};
        vkCmdCopyBufferToImage(commands, from, to, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
    barrier.srcStageMask =
        std::exchange(barrier.dstStageMask, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, VK_ACCESS_2_MEMORY_READ_BIT);
    barrier.oldLayout = VK_IMAGE_LAYOUT_GENERAL;
    vkCmdPipelineBarrier2(commands, &dependency);
}

} // namespace transom::interop
