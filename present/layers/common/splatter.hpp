// Splatting draws small points and triangles from a compute shader. That is several times as fast
// as a rasteriser, whose cost for each primitive is high, and it uses the whole of a data-centre
// GPU, where graphics stages have only a few of the multiprocessors.
//
// 1. The layer's compute shader (splatting.glsl) takes the primitives in chunks. For each pixel
//    that a small one covers, one 64-bit atomic both tests its depth and stores its index. Large
//    ones are only listed.
// 2. `draw_cover` draws a rectangle over the splats. Its fragment shader colours each pixel once,
//    from the index that has won.
// 3. `draw_large` rasterises what was listed, with one indirect draw for each chunk.
//
// Depths need 30 bits. The two above them count pictures, so that a newer splat beats any older
// one, and the pixels are cleared only for every fourth picture.
#pragma once

#include "present/layers/common/scratch_buffer.hpp"
#include "present/layers/common/shader_inputs.hpp"

namespace transom::present {

class Splatter {
public:
    explicit Splatter(const VulkanDevice& gpu) : gpu_(gpu), splats_(gpu), large_(gpu) {}

    /// Whether the device can splat, and so many primitives repay the work for each pixel. One
    /// primitive costs the rasteriser as much as that work does for `pixels_each` pixels.
    [[nodiscard]] bool repays(const DrawContext& context, std::size_t primitives,
                              std::size_t pixels_each) const noexcept;

    /// Makes room for a picture, and returns what its shaders are to be told.
    glsl::Splatting plan(const DrawContext& context, std::uint32_t primitives);
    /// That of the next `splat`, for `Splatting::epoch`. A picture may have several.
    [[nodiscard]] std::uint32_t next_epoch() const noexcept { return pictures_ << 30U; }
    void splat(const DrawContext& context, const ShaderInputs& inputs, Code code);
    // With the layer's pipeline bound.
    static void draw_cover(const DrawContext& context);
    void draw_large(const DrawContext& context) const;

    [[nodiscard]] const ScratchBuffer& splats() const noexcept { return splats_; }
    [[nodiscard]] const ScratchBuffer& large() const noexcept { return large_; }

private:
    const VulkanDevice& gpu_;
    ScratchBuffer splats_;
    ScratchBuffer large_;

    // As planned.
    std::size_t pixel_bytes_ = 0;
    VkExtent2D chunks_ = {};
    std::uint32_t chunk_bytes_ = 0;
    /// How much was last cleared, and how many pictures have been splatted since.
    std::size_t cleared_bytes_ = 0;
    std::uint32_t pictures_ = 0;
};

} // namespace transom::present
