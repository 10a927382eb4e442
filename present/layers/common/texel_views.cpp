#include "present/layers/common/texel_views.hpp"

namespace transom::present {

static_assert(Pipelines::first_texel_buffer == glsl::first_texel_binding &&
              Pipelines::texel_buffers == glsl::scratch_view + 1);

bool TexelViews::suits(const VulkanDevice& gpu, VkDeviceSize bytes) noexcept {
    return gpu.is_cpu() && bytes > 0 && bytes / 4 < gpu.limits().maxTexelBufferElements &&
           bytes < INT32_MAX;
}

// A new buffer can have the handle of an old one, so on a CPU the views are made anew for each
// picture.
void TexelViews::update(const VulkanDevice& gpu, VkDescriptorSet set, const Ranges& ranges) {
    if (views_[0] && !gpu.is_cpu()) {
        return;
    }
    for (std::uint32_t index = 0; index < views_.size(); ++index) {
        const auto [buffer, bytes] =
            ranges[ranges[index].buffer != VK_NULL_HANDLE ? index : glsl::palette_view];
        const VkBufferViewCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
            .buffer = buffer,
            .format = index == glsl::scratch_view   ? VK_FORMAT_R32G32_UINT
                      : index == glsl::palette_view ? VK_FORMAT_R8G8B8A8_UNORM
                                                    : VK_FORMAT_R32_UINT,
            .range = (bytes + 7) / 8 * 8};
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
