#include "present/targets/download.hpp"

#include <cstring>

namespace transom::present {

void Download::start(VkImage image, VkExtent2D extent) {
    VkCommandBuffer commands = commands_.begin();
    if (extent.width != extent_.width || extent.height != extent_.height) {
        pixels_ = interop::make_buffer(gpu_, VkDeviceSize{4} * extent.width * extent.height,
                                       VK_BUFFER_USAGE_TRANSFER_DST_BIT, interop::Placement::host);
        extent_ = extent;
    }
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {extent.width, extent.height, 1}};
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           pixels_.handle.get(), 1, &whole);
    barrier(commands);
    commands_.submit();
}

std::span<const std::uint8_t> Download::wait() {
    commands_.wait();
    return {static_cast<const std::uint8_t*>(pixels_.mapped),
            std::size_t{4} * extent_.width * extent_.height};
}

Picture Download::wait_for_picture() {
    const std::span<const std::uint8_t> bgra = wait();
    Picture picture = {static_cast<int>(extent_.width), static_cast<int>(extent_.height),
                       std::vector<std::uint8_t>(bgra.size())};
    for (std::size_t at = 0; at < bgra.size(); at += 4) {
        const std::uint8_t rgba[4] = {bgra[at + 2], bgra[at + 1], bgra[at], 255};
        std::memcpy(&picture.rgba[at], rgba, 4);
    }
    return picture;
}

} // namespace transom::present
