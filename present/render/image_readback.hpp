#pragma once

#include "interop/vulkan/memory.hpp"

#include <transom/viewer.hpp>

#include <span>

namespace transom::present {

/// Records the copy of a picture's top left corner into rows of `row_length` pixels, for the host.
void copy_to_host(VkCommandBuffer commands, VkImage picture, VkExtent2D size, VkBuffer to,
                  VkDeviceSize offset, std::uint32_t row_length);

/// One picture in the host's memory. Any thread may read it once the copy has finished.
class ImageReadback {
public:
    explicit ImageReadback(const interop::VulkanDevice& gpu) : gpu_(gpu) {}

    /// The image is in the TRANSFER_SRC_OPTIMAL layout.
    void record(VkCommandBuffer commands, VkImage image, VkExtent2D extent);

    [[nodiscard]] VkExtent2D extent() const noexcept { return extent_; }
    /// Blue, green, red and one byte of no meaning for each pixel.
    [[nodiscard]] std::span<const std::uint8_t> bytes() const noexcept;
    /// `is_transparent` is `Raster`'s. The result then has straight alpha.
    [[nodiscard]] Picture picture(bool is_transparent = false) const;

private:
    const interop::VulkanDevice& gpu_;
    interop::Buffer pixels_;
    VkExtent2D extent_ = {};
};

} // namespace transom::present
