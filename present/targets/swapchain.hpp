#pragma once

#include "present/commands.hpp"

#include <chrono>
#include <optional>
#include <vector>

namespace transom::present {

/// Copies pictures to a surface. Any call can block for as long as the window system likes.
class Swapchain {
public:
    /// With `paced` it waits for the screen's refresh; otherwise only where it has to.
    Swapchain(interop::Gpu& gpu, VkSurfaceKHR surface, bool paced);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    void invalidate() noexcept { stale_ = true; }
    /// Whether what is on the screen does not fit it.
    [[nodiscard]] bool is_stale() const noexcept { return stale_; }

    /// Gets an image to present, and returns its size. Nothing if there is none for now.
    /// `window` is the size to use where the surface has none of its own.
    std::optional<VkExtent2D> acquire(VkExtent2D window, std::chrono::nanoseconds timeout);

    /// After `acquire`. `picture` is in the TRANSFER_SRC_OPTIMAL layout, and is free on return.
    void present(VkImage picture, VkExtent2D size);

private:
    bool rebuild(VkExtent2D window);
    void record_copy(VkCommandBuffer commands, VkImage picture, VkExtent2D size) const;

    interop::Gpu& gpu_;
    VkSurfaceKHR surface_;
    VkSurfaceFormatKHR format_;
    VkPresentModeKHR mode_;
    VkExtent2D extent_ = {};
    bool stale_ = true;
    interop::Owned<VkFence, vkDestroyFence> acquired_;
    /// One for each image, since nothing tells when a presentation has used its semaphore.
    std::vector<interop::Owned<VkSemaphore, vkDestroySemaphore>> copied_;
    interop::Owned<VkSwapchainKHR, vkDestroySwapchainKHR> handle_;
    std::vector<VkImage> images_;
    std::uint32_t index_ = 0;
    Commands commands_;
};

} // namespace transom::present
