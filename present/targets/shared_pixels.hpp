// Presenting without a swapchain. On an X server that has no DRI3, such as Xvfb, Mesa's CPU driver
// writes each picture down the socket, which can take the two processes as long as drawing it. Here
// the picture is copied into memory that the server maps, and the server reads that while the next
// one is drawn.
#pragma once

#include "interop/memory.hpp"
#include "present/commands.hpp"
#include "present/targets/presenter.hpp"
#include "present/targets/x_link.hpp"

namespace transom::present {

class SharedPixels final : public Presenter {
public:
    /// Null where that cannot work, or a swapchain is as good. `acquire` may still find it out.
    static std::unique_ptr<Presenter> try_open(interop::Gpu& gpu, const XWindow& window);

    SharedPixels(interop::Gpu& gpu, XLink link);

    std::optional<VkExtent2D> acquire(VkExtent2D window, std::chrono::nanoseconds) override;
    void present(VkImage picture, VkExtent2D size) override;

private:
    interop::Gpu& gpu_;
    XLink link_;
    /// The link's pixels, as Vulkan sees them.
    interop::Buffer buffer_;
    VkExtent2D extent_ = {};
    Commands commands_;
};

} // namespace transom::present
