#include "present/targets/shared_pixels.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace transom::present {

std::unique_ptr<Presenter> SharedPixels::try_open(interop::Gpu& gpu, const XWindow& window) {
    const char* declined = std::getenv("TRANSOM_SWAPCHAIN");
    if (!gpu.wraps_host_memory() || (declined != nullptr && std::string_view(declined) == "1")) {
        return nullptr;
    }
    try {
        XLink link(window);
        // With DRI3 Mesa shares memory too, and can wait for the screen's refresh.
        return link.has_extension("DRI3") ? nullptr
                                          : std::make_unique<SharedPixels>(gpu, std::move(link));
    } catch (const Error&) {
        return nullptr;
    }
}

SharedPixels::SharedPixels(interop::Gpu& gpu, XLink link)
    : gpu_(gpu), link_(std::move(link)), commands_(gpu) {}

std::optional<VkExtent2D> SharedPixels::acquire(VkExtent2D window, std::chrono::nanoseconds) {
    if (window.width == 0 || window.height == 0) {
        return std::nullopt;
    }
    if (window.width != extent_.width || window.height != extent_.height) {
        buffer_ = {};
        try {
            link_.allocate(std::size_t{4} * window.width * window.height);
            buffer_ = interop::wrap_host_memory(gpu_, link_.pixels(), link_.bytes(),
                                                VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        } catch (const Error& error) {
            throw CannotShare(error.what());
        }
        extent_ = window;
    }
    stale = false;
    return extent_;
}

void SharedPixels::present(VkImage picture, VkExtent2D size) {
    link_.wait();
    if (size.width < extent_.width || size.height < extent_.height) {
        std::memset(link_.pixels(), 0, link_.bytes());
    }
    VkCommandBuffer commands = commands_.begin();
    const VkBufferImageCopy both = {.bufferRowLength = extent_.width,
                                    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageExtent = {std::min(size.width, extent_.width),
                                                    std::min(size.height, extent_.height), 1}};
    vkCmdCopyImageToBuffer(commands, picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           buffer_.handle.get(), 1, &both);
    barrier(commands);
    commands_.submit();
    commands_.wait();
    link_.put(extent_.width, extent_.height);
}

} // namespace transom::present
