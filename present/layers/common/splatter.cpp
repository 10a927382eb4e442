#include "present/layers/common/splatter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace transom::present {
namespace {

constexpr std::uint32_t epochs = 4;
/// Of the box round the splats, with which the list of large primitives starts.
constexpr std::uint32_t box_bytes = 16;
/// Fewer work groups would leave much of a large GPU idle.
constexpr std::uint32_t wanted_chunks = 2048;

std::size_t pixels_of(const DrawContext& context) {
    return std::size_t{context.scissor.extent.width} * context.scissor.extent.height;
}

} // namespace

bool Splatter::repays(const DrawContext& context, std::size_t primitives,
                      std::size_t pixels_each) const noexcept {
    const interop::Features& has = gpu_.features();
    return has.v10.shaderInt64 != VK_FALSE && has.v12.shaderBufferInt64Atomics != VK_FALSE &&
           has.v10.multiDrawIndirect != VK_FALSE && has.v10.drawIndirectFirstInstance != VK_FALSE &&
           primitives * pixels_each > pixels_of(context);
}

glsl::Splatting Splatter::plan(const DrawContext& context, std::uint32_t primitives) {
    pixel_bytes_ = 8 * pixels_of(context);
    if (splats_.reserve(pixel_bytes_, 2) || pixel_bytes_ > cleared_bytes_) {
        cleared_bytes_ = pictures_ = 0;
    }
    const std::uint32_t share =
        gpu_.is_cpu() ? glsl::most_for_a_thread
                      : std::clamp(primitives / (wanted_chunks * glsl::splatting_threads), 4U,
                                   glsl::most_for_a_thread);
    const std::uint32_t chunk_size = share * glsl::splatting_threads;
    chunks_ = in_rows((std::size_t{primitives} + chunk_size - 1) / chunk_size);
    chunk_bytes_ = std::uint32_t{sizeof(VkDrawIndirectCommand)} + chunk_size / 32 * 8;
    // A count that grows a little in each frame should not allocate in each.
    large_.reserve(
        std::bit_ceil(box_bytes + std::size_t{chunk_bytes_} * chunks_.width * chunks_.height), 2);
    return {.primitives = primitives,
            .share = share,
            .epoch = next_epoch(),
            .subpixels =
                static_cast<float>(1U << std::min(gpu_.limits().subPixelPrecisionBits, 8U))};
}

void Splatter::splat(const DrawContext& context, const ShaderInputs& inputs, Code code) {
    if (std::exchange(pictures_, (pictures_ + 1) % epochs) == 0) {
        vkCmdFillBuffer(context.commands, splats_.handle(), 0, pixel_bytes_, 0);
        cleared_bytes_ = pixel_bytes_;
    }
    vkCmdFillBuffer(context.commands, large_.handle(), 0, box_bytes, 0);
    barrier(context.commands, accesses::copying, accesses::computing | accesses::drawing);
    inputs.dispatch(context, code, accesses::shading, chunks_);
}

void Splatter::draw_cover(const DrawContext& context) {
    vkCmdDraw(context.commands, 6, 1, 0, 0);
}

void Splatter::draw_large(const DrawContext& context) const {
    for (std::uint32_t row = 0; row < chunks_.height; ++row) {
        vkCmdDrawIndirect(context.commands, large_.handle(),
                          box_bytes + VkDeviceSize{chunk_bytes_} * chunks_.width * row,
                          chunks_.width, chunk_bytes_);
    }
}

} // namespace transom::present
