#include "present/render/pixel_upload.hpp"

#include "present/render/commands.hpp"

#include <spirv/cover_vert.hpp>
#include <spirv/pixels_frag.hpp>

#include <algorithm>

namespace transom::present {

void PixelUpload::draw(VkCommandBuffer commands, Pipelines& pipelines,
                       std::span<const std::uint32_t> pixels, VkExtent2D extent,
                       bool is_transparent) {
    /// As in pixels.frag.
    struct PixelsConstants {
        VkDeviceAddress address;
        VkExtent2D size;
    };
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      pipelines.graphics({.vertex = spirv::cover_vert,
                                          .fragment = spirv::pixels_frag,
                                          .raster = {.blend = Blend::premultiplied,
                                                     .is_transparent = is_transparent}}));
    pixels_.reserve(pixels.size_bytes());
    std::ranges::copy(pixels, pixels_.words(0, pixels.size()).begin());
    draw_within(commands, {{}, extent}, {{}, extent});
    const VkExtent2D padded = {static_cast<std::uint32_t>(pixels.size() / extent.height),
                               extent.height};
    push(commands, pipelines.layout(), PixelsConstants{pixels_.address(), padded});
    vkCmdDraw(commands, 3, 1, 0, 0);
}

} // namespace transom::present
