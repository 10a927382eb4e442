#include "present/render/image_readback.hpp"

#include "present/render/barriers.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {

void copy_to_host(VkCommandBuffer commands, VkImage picture, VkExtent2D size, VkBuffer to,
                  VkDeviceSize offset, std::uint32_t row_length) {
    const VkBufferImageCopy corner = {.bufferOffset = offset,
                                      .bufferRowLength = row_length,
                                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {size.width, size.height, 1}};
    vkCmdCopyImageToBuffer(commands, picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to, 1, &corner);
    barrier(commands, accesses::copying, accesses::host);
}

void ImageReadback::record(VkCommandBuffer commands, VkImage image, VkExtent2D extent) {
    if (extent.width != extent_.width || extent.height != extent_.height) {
        pixels_ = interop::make_buffer(gpu_, VkDeviceSize{4} * extent.width * extent.height,
                                       VK_BUFFER_USAGE_TRANSFER_DST_BIT, interop::Placement::host);
        gpu_.labels().name(pixels_.handle.get(), "readback");
        extent_ = extent;
    }
    copy_to_host(commands, image, extent, pixels_.handle.get(), 0, extent.width);
}

std::span<const std::uint8_t> ImageReadback::bytes() const noexcept {
    return {static_cast<const std::uint8_t*>(pixels_.mapped),
            std::size_t{4} * extent_.width * extent_.height};
}

Picture ImageReadback::picture(bool is_transparent) const {
    const std::span<const std::uint8_t> bgra = bytes();
    Picture picture = {static_cast<int>(extent_.width), static_cast<int>(extent_.height),
                       std::vector<std::uint8_t>(bgra.size())};
    for (std::size_t at = 0; at < bgra.size(); at += 4) {
        const std::uint8_t rgba[4] = {bgra[at + 2], bgra[at + 1], bgra[at], 255};
        std::memcpy(&picture.rgba[at], rgba, 4);
    }
    for (std::size_t at = 0; is_transparent && at < bgra.size(); at += 4) {
        const std::span<std::uint8_t> pixel(&picture.rgba[at], 4);
        // Light that was added without covering anything needs an alpha to carry it.
        const int alpha = std::max<int>(255 - bgra[at + 3], std::ranges::max(pixel.first(3)));
        for (std::uint8_t& level : pixel.first(3)) {
            level = static_cast<std::uint8_t>((255 * level + alpha / 2) / std::max(alpha, 1));
        }
        pixel[3] = static_cast<std::uint8_t>(alpha);
    }
    return picture;
}

} // namespace transom::present
