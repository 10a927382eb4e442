#pragma once

#include "present/commands.hpp"
#include "present/targets/presenter.hpp"

#include <vector>

namespace transom::present {

class Swapchain final : public Presenter {
public:
    /// With `paced` it waits for the screen's refresh; otherwise only where it has to.
    Swapchain(interop::Gpu& gpu, VkSurfaceKHR surface, bool paced);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain() override;

    std::optional<VkExtent2D> acquire(VkExtent2D window, std::chrono::nanoseconds timeout) override;
    void present(VkImage picture, VkExtent2D size) override;

private:
    bool rebuild(VkExtent2D window);
    void record_copy(VkCommandBuffer commands, VkImage picture, VkExtent2D size) const;

    interop::Gpu& gpu_;
    VkSurfaceKHR surface_;
    VkSurfaceFormatKHR format_;
    VkPresentModeKHR mode_;
    VkExtent2D extent_ = {};
    interop::Owned<VkFence, vkDestroyFence> acquired_;
    /// One for each image, since nothing tells when a presentation has used its semaphore.
    std::vector<interop::Owned<VkSemaphore, vkDestroySemaphore>> copied_;
    interop::Owned<VkSwapchainKHR, vkDestroySwapchainKHR> handle_;
    std::vector<VkImage> images_;
    std::uint32_t index_ = 0;
    Commands commands_;
};

} // namespace transom::present
