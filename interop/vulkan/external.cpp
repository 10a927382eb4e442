#include "interop/vulkan/external.hpp"

#include <fmt/format.h>

namespace transom::interop {
namespace {

template <class Function>
Function extension_function(VkDevice device, const char* name) {
    const PFN_vkVoidFunction found = vkGetDeviceProcAddr(device, name);
    if (found == nullptr) {
        throw Error(fmt::format("the Vulkan device has no {}; enable the extensions that "
                                "vulkan::requirements lists",
                                name));
    }
    return reinterpret_cast<Function>(found);
}

} // namespace

compute::ExportedMemory export_memory(const VulkanDevice& gpu, const Allocation& allocation) {
    const VkMemoryGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                       .memory = allocation.memory.get(),
                                       .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const auto get_fd = extension_function<PFN_vkGetMemoryFdKHR>(gpu.device(), "vkGetMemoryFdKHR");
    int fd = -1;
    check(get_fd(gpu.device(), &info, &fd), "export memory");
    return {base::FileDescriptor::adopt(fd), allocation.bytes, allocation.dedicated};
}

void release_to_compute(VulkanDevice& gpu, const Image& image) {
    const VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                               .queueFamilyIndex = gpu.queue_family()};
    const Owned<VkCommandPool, vkDestroyCommandPool> pool(gpu.device(), vkCreateCommandPool,
                                                          pool_info, "create a command pool");
    const VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const Owned<VkFence, vkDestroyFence> fence(gpu.device(), vkCreateFence, fence_info,
                                               "create a fence");
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool.get(),
                                             .commandBufferCount = 1};
    VkCommandBufferSubmitInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO};
    check(vkAllocateCommandBuffers(gpu.device(), &one, &commands.commandBuffer),
          "allocate a command buffer");
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands.commandBuffer, &begin), "begin a command buffer");

    // The layout changes before the release, which has no matching acquire to repeat the change.
    VkImageMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image.handle.get(),
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    const VkDependencyInfo dependency = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                         .imageMemoryBarrierCount = 1,
                                         .pImageMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands.commandBuffer, &dependency);
    barrier.srcStageMask = std::exchange(barrier.dstStageMask, VK_PIPELINE_STAGE_2_NONE);
    barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, VK_ACCESS_2_NONE);
    barrier.oldLayout = VK_IMAGE_LAYOUT_GENERAL;
    barrier.srcQueueFamilyIndex = gpu.queue_family();
    barrier.dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL;
    vkCmdPipelineBarrier2(commands.commandBuffer, &dependency);
    check(vkEndCommandBuffer(commands.commandBuffer), "end a command buffer");

    gpu.submit_setup({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                      .commandBufferInfoCount = 1,
                      .pCommandBufferInfos = &commands},
                     fence.get());
    VkFence done = fence.get();
    check(vkWaitForFences(gpu.device(), 1, &done, VK_TRUE, UINT64_MAX), "prepare an image");
}

Timeline::Timeline(const VulkanDevice& gpu, compute::Device* importer) : device_(gpu.device()) {
    constexpr auto handle_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = handle_type};
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .pNext = importer != nullptr ? &exported : nullptr,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &type};
    semaphore_ = {device_, vkCreateSemaphore, info, "create a timeline semaphore"};
    gpu.labels().name(handle(), importer != nullptr ? "exported timeline" : "timeline");
    if (importer != nullptr) {
        const VkSemaphoreGetFdInfoKHR which = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                               .semaphore = handle(),
                                               .handleType = handle_type};
        const auto get_fd =
            extension_function<PFN_vkGetSemaphoreFdKHR>(device_, "vkGetSemaphoreFdKHR");
        int fd = -1;
        check(get_fd(device_, &which, &fd), "export a semaphore");
        imported_ = importer->import_timeline(base::FileDescriptor::adopt(fd));
    }
}

std::uint64_t Timeline::value() const {
    std::uint64_t reached = 0;
    check(vkGetSemaphoreCounterValue(device_, handle(), &reached), "read a semaphore");
    return reached;
}

bool Timeline::wait(std::uint64_t value, std::chrono::nanoseconds timeout) const {
    VkSemaphore semaphore = handle();
    const VkSemaphoreWaitInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                      .semaphoreCount = 1,
                                      .pSemaphores = &semaphore,
                                      .pValues = &value};
    return check(vkWaitSemaphores(device_, &info, static_cast<std::uint64_t>(timeout.count())),
                 "wait for a semaphore") == VK_SUCCESS;
}

void Timeline::signal(std::uint64_t value) const {
    const VkSemaphoreSignalInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = handle(), .value = value};
    check(vkSignalSemaphore(device_, &info), "signal a semaphore");
}

} // namespace transom::interop
