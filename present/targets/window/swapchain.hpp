#pragma once

#include "present/targets/window/presenter.hpp"

#include <memory>
#include <vector>

namespace transom::present {

class Swapchain final : public Presenter {
public:
    /// It waits for the screen's refresh only where it has to. Unless `paced`, it would rather
    /// tear.
    Swapchain(interop::VulkanDevice& gpu, std::shared_ptr<VkSurfaceKHR_T> surface, bool paced);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain() override;

    std::optional<VkExtent2D> acquire(VkExtent2D window, std::chrono::nanoseconds timeout) override;
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) override;
    void present() override;

private:
    bool rebuild(VkExtent2D window);

    interop::VulkanDevice& gpu_;
    std::shared_ptr<VkSurfaceKHR_T> surface_;
    VkSurfaceFormatKHR format_;
    VkPresentModeKHR mode_;
    VkExtent2D extent_ = {};
    interop::Owned<VkFence, vkDestroyFence> acquired_;
    interop::Owned<VkSwapchainKHR, vkDestroySwapchainKHR> handle_;
    std::vector<VkImage> images_;
    std::uint32_t index_ = 0;
    bool has_image_ = false;
};

} // namespace transom::present
