#pragma once

#include "interop/gpu.hpp"

#include <span>

namespace transom::present {

/// One command buffer, with one submission in flight at most. Declare it after what it uses, since
/// its destructor waits for that submission.
class Commands {
public:
    explicit Commands(interop::Gpu& gpu);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands();

    /// Waits for the last submission, and starts recording.
    VkCommandBuffer begin();
    void submit(std::span<const VkSemaphoreSubmitInfo> waits = {},
                std::span<const VkSemaphoreSubmitInfo> signals = {});
    void wait();

private:
    interop::Gpu& gpu_;
    interop::Owned<VkCommandPool, vkDestroyCommandPool> pool_;
    interop::Owned<VkFence, vkDestroyFence> fence_;
    VkCommandBuffer buffer_ = VK_NULL_HANDLE;
    bool pending_ = false;
};

// A picture has a handful of barriers, so each simply orders all work before it and after it.
void barrier(VkCommandBuffer commands);
void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT);

/// Sets the viewport and the scissor.
void draw_within(VkCommandBuffer commands, const VkRect2D& area, const VkRect2D& scissor);

} // namespace transom::present
