#include "examples/embed/flight.hpp"

namespace embed {

Flight::Flight(const Device& device)
    : device_(device),
      pool_(device.create(vkCreateCommandPool, vkDestroyCommandPool,
                          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                           .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                           .queueFamilyIndex = device.queue_family()})) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .commandBufferCount = depth};
    check(vkAllocateCommandBuffers(device.handle(), &info, commands_.data()),
          "vkAllocateCommandBuffers");
    for (auto& fence : fences_) {
        fence = device.create(
            vkCreateFence, vkDestroyFence,
            {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT});
    }
}

Flight::~Flight() {
    vkQueueWaitIdle(device_.queue());
}

VkCommandBuffer Flight::begin() {
    VkFence fence = fences_[turn_].get();
    check(vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands_[turn_], &info), "vkBeginCommandBuffer");
    return commands_[turn_];
}

void Flight::submit(const std::vector<VkSemaphoreSubmitInfo>& waits,
                    const std::vector<VkSemaphoreSubmitInfo>& signals) {
    check(vkEndCommandBuffer(commands_[turn_]), "vkEndCommandBuffer");
    const VkCommandBufferSubmitInfo commands{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                             .commandBuffer = commands_[turn_]};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits.size()),
                             .pWaitSemaphoreInfos = waits.data(),
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &commands,
                             .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals.size()),
                             .pSignalSemaphoreInfos = signals.data()};
    VkFence fence = fences_[turn_].get();
    check(vkResetFences(device_.handle(), 1, &fence), "vkResetFences");
    check(vkQueueSubmit2(device_.queue(), 1, &info, fence), "vkQueueSubmit2");
    turn_ = (turn_ + 1) % depth;
}

void Flight::wait_idle() const {
    check(vkQueueWaitIdle(device_.queue()), "vkQueueWaitIdle");
}

} // namespace embed
