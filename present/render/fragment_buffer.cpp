#include "present/render/fragment_buffer.hpp"

#include "interop/vulkan/adapter.hpp"
#include "present/render/barriers.hpp"
#include "present/render/commands.hpp"
#include "present/render/fragments.h"

#include <spirv/cover_vert.hpp>
#include <spirv/fragments_frag.hpp>

#include <fmt/format.h>

namespace transom::present {
namespace {

/// As in fragments.frag.
struct FragmentsConstants {
    VkDeviceAddress address;
    VkExtent2D size;
    float light;
    float alpha;
};

} // namespace

void FragmentBuffer::reserve(VkExtent2D extent, bool has_shadows) {
    if (buffer_.handle && extent.width == extent_.width && extent.height == extent_.height &&
        has_shadows == has_shadows_) {
        return;
    }
    release();
    extent_ = extent;
    has_shadows_ = has_shadows;
    const VkDeviceSize each =
        VkDeviceSize{4} * (glsl::fragments_words + (has_shadows ? glsl::fragment_slots : 0));
    if (const VkDeviceSize most = gpu_.adapter().max_allocation / each; pixels() > most) {
        throw Error(fmt::format(
            "it is translucent, which this device allows in pictures of up to {} million pixels; "
            "ask for a smaller picture, or make the layer opaque",
            most / 1'000'000));
    }
    buffer_ =
        interop::make_buffer(gpu_, pixels() * each,
                             VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                             interop::Placement::device);
    gpu_.labels().name(buffer_.handle.get(), "picture: translucent fragments");
}

VkDeviceAddress FragmentBuffer::shadows() const noexcept {
    return buffer_.handle && has_shadows_ ? buffer_.address + pixels() * 4 * glsl::fragments_words
                                          : 0;
}

void FragmentBuffer::clear(VkCommandBuffer commands) const {
    barrier(commands, accesses::shading, accesses::copying);
    vkCmdFillBuffer(commands, buffer_.handle.get(), 0, VK_WHOLE_SIZE, 0);
    barrier(commands, accesses::copying, accesses::shading);
}

void FragmentBuffer::draw(VkCommandBuffer commands, Pipelines& pipelines, Part part,
                          bool is_transparent) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      pipelines.graphics({.vertex = spirv::cover_vert,
                                          .fragment = spirv::fragments_frag,
                                          .raster = {.blend = Blend::premultiplied,
                                                     .is_transparent = is_transparent}}));
    draw_within(commands, {{}, extent_}, {{}, extent_});
    push(commands, pipelines.layout(),
         FragmentsConstants{buffer_.address, extent_, part == Part::darkening ? 0.0F : 1.0F,
                            part == Part::light ? 0.0F : 1.0F});
    vkCmdDraw(commands, 3, 1, 0, 0);
}

} // namespace transom::present
