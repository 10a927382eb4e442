#include "present/commands.hpp"

namespace transom::present {
namespace {

using interop::check;

constexpr VkPipelineStageFlags2 all_stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
constexpr VkAccessFlags2 all_access = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

} // namespace

Commands::Commands(interop::Gpu& gpu)
    : gpu_(gpu), pool_(gpu.device(), vkCreateCommandPool,
                       VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                               .queueFamilyIndex = gpu.queue_family()},
                       "create a command pool"),
      fence_(gpu.device(), vkCreateFence,
             VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "create a fence") {
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool_.get(),
                                             .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(gpu.device(), &one, &buffer_), "allocate a command buffer");
}

Commands::~Commands() {
    if (pending_) {
        VkFence fence = fence_.get();
        vkWaitForFences(gpu_.device(), 1, &fence, VK_TRUE, UINT64_MAX);
    }
}

VkCommandBuffer Commands::begin() {
    wait();
    check(vkResetCommandPool(gpu_.device(), pool_.get(), 0), "reset a command pool");
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(buffer_, &info), "begin a command buffer");
    return buffer_;
}

void Commands::submit(std::span<const VkSemaphoreSubmitInfo> waits,
                      std::span<const VkSemaphoreSubmitInfo> signals) {
    check(vkEndCommandBuffer(buffer_), "end a command buffer");
    const VkCommandBufferSubmitInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = buffer_};
    gpu_.submit({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                 .waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits.size()),
                 .pWaitSemaphoreInfos = waits.data(),
                 .commandBufferInfoCount = 1,
                 .pCommandBufferInfos = &commands,
                 .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals.size()),
                 .pSignalSemaphoreInfos = signals.data()},
                fence_.get());
    pending_ = true;
}

void Commands::wait() {
    if (pending_) {
        VkFence fence = fence_.get();
        check(vkWaitForFences(gpu_.device(), 1, &fence, VK_TRUE, UINT64_MAX), "finish drawing");
        pending_ = false;
        check(vkResetFences(gpu_.device(), 1, &fence), "reset a fence");
    }
}

void barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier2 all = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                  .srcStageMask = all_stages,
                                  .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                  .dstStageMask = all_stages | VK_PIPELINE_STAGE_2_HOST_BIT,
                                  .dstAccessMask = all_access | VK_ACCESS_2_HOST_READ_BIT};
    const VkDependencyInfo info = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                   .memoryBarrierCount = 1,
                                   .pMemoryBarriers = &all};
    vkCmdPipelineBarrier2(commands, &info);
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                VkImageAspectFlags aspect) {
    const VkImageMemoryBarrier2 change = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                          .srcStageMask = all_stages,
                                          .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                          .dstStageMask = all_stages,
                                          .dstAccessMask = all_access,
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

void draw_within(VkCommandBuffer commands, const VkRect2D& area, const VkRect2D& scissor) {
    const VkViewport viewport = {static_cast<float>(area.offset.x),
                                 static_cast<float>(area.offset.y),
                                 static_cast<float>(area.extent.width),
                                 static_cast<float>(area.extent.height),
                                 0,
                                 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &scissor);
}

} // namespace transom::present
