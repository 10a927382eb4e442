// Presenting without a swapchain, for an X server that has no DRI3: Xvfb, most VNC servers, and any
// that is reached through ssh. Mesa's GPU drivers refuse such a server, and its CPU driver writes
// each picture down the socket. Here the picture is read back, and handed over in memory that the
// server maps. Only a server that cannot do that is sent the pixels.
#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/targets/window/presenter.hpp"
#include "present/targets/window/x_image_sender.hpp"

namespace transom::present {

class XPresenter final : public Presenter {
public:
    XPresenter(interop::VulkanDevice& gpu, XImageSender sender)
        : gpu_(gpu), sender_(std::move(sender)) {}

    std::optional<VkExtent2D> acquire(VkExtent2D window, std::chrono::nanoseconds) override;
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) override;
    void present() override;

private:
    [[nodiscard]] std::size_t bytes() const noexcept {
        return std::size_t{4} * extent_.width * extent_.height;
    }

    interop::VulkanDevice& gpu_;
    XImageSender sender_;
    /// What Vulkan copies to. A CPU driver takes the sender's shared memory, which then has room
    /// for two pictures: the server reads one while the next is drawn.
    interop::Buffer buffer_;
    bool is_wrapped_ = false;
    std::size_t offset_ = 0;
    VkExtent2D extent_ = {};
};

} // namespace transom::present
