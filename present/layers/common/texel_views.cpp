#include "present/layers/common/texel_views.hpp"

namespace transom::present {

static_assert(Pipelines::first_texel_buffer == glsl::first_texel_binding &&
              Pipelines::texel_buffers == glsl::first_scratch_view + glsl::scratch_count);

namespace {

constexpr VkFormat formats_by_words[] = {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT,
                                         VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32A32_UINT};

} // namespace

bool TexelViews::suits(const VulkanDevice& gpu, VkDeviceSize bytes, std::uint32_t words) noexcept {
    if (!gpu.is_cpu() || bytes / 4 / words >= gpu.limits().maxTexelBufferElements ||
        bytes >= INT32_MAX) {
        return false;
    }
    VkFormatProperties support = {};
    vkGetPhysicalDeviceFormatProperties(gpu.physical(), formats_by_words[words - 1], &support);
    return (support.bufferFeatures & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT) != 0;
}

// A new buffer can have the handle of an old one, so on a CPU the views are made anew for each
// picture.
void TexelViews::update(const VulkanDevice& gpu, VkDescriptorSet set, const Ranges& ranges) {
    if (views_[0] && !gpu.is_cpu()) {
        return;
    }
    for (std::uint32_t index = 0; index < views_.size(); ++index) {
        const auto [buffer, bytes, words] =
            ranges[ranges[index].bytes > 0 ? index : glsl::palette_view];
        const VkDeviceSize texel = VkDeviceSize{4} * words;
        const VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                             .buffer = buffer,
                                             .format = index == glsl::palette_view
                                                           ? VK_FORMAT_R8G8B8A8_UNORM
                                                           : formats_by_words[words - 1],
                                             .range = (bytes + texel - 1) / texel * texel};
        views_[index] = View(gpu.device(), vkCreateBufferView, info, "view a buffer");
        VkBufferView view = views_[index].get();
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .dstBinding = Pipelines::first_texel_buffer + index,
                                            .descriptorCount = 1,
                                            .descriptorType =
                                                VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                            .pTexelBufferView = &view};
        vkUpdateDescriptorSets(gpu.device(), 1, &write, 0, nullptr);
    }
}

} // namespace transom::present
