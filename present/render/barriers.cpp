#include "present/render/barriers.hpp"

namespace transom::present {
namespace {

Access users_of(VkImageLayout layout) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
        return accesses::colors;
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL:
        return accesses::depths;
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
        return {VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, VK_ACCESS_2_SHADER_READ_BIT};
    case VK_IMAGE_LAYOUT_PRESENT_SRC_KHR:
        return {};
    // An image whose contents are discarded may just have been the source of a copy.
    case VK_IMAGE_LAYOUT_UNDEFINED:
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
        return {accesses::copying.stages, accesses::copying.reads};
    default:
        return accesses::copying;
    }
}

} // namespace

void barrier(VkCommandBuffer commands, const Access& before, const Access& after) {
    const VkMemoryBarrier2 memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                     .srcStageMask = before.stages,
                                     .srcAccessMask = before.writes,
                                     .dstStageMask = after.stages,
                                     .dstAccessMask = after.reads | after.writes};
    const VkDependencyInfo info = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                   .memoryBarrierCount = 1,
                                   .pMemoryBarriers = &memory};
    vkCmdPipelineBarrier2(commands, &info);
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                VkImageAspectFlags aspect) {
    const Access before = users_of(from);
    const Access after = users_of(to);
    const VkImageMemoryBarrier2 change = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                          .srcStageMask = before.stages,
                                          .srcAccessMask = before.writes,
                                          .dstStageMask = after.stages,
                                          .dstAccessMask = after.reads | after.writes,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = {aspect, 0, 1, 0, 1}};
    const VkDependencyInfo info = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                   .imageMemoryBarrierCount = 1,
                                   .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &info);
}

} // namespace transom::present
