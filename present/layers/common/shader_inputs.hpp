#pragma once

#include "present/layers/common/attribute.hpp"
#include "present/layers/common/host_slice.hpp"
#include "present/layers/common/texel_views.hpp"
#include "present/layers/draw_context.hpp"

#include <array>
#include <optional>

namespace transom::present {

/// For a buffer of the layer's own, which shaders reach by address or through a texel buffer.
constexpr VkBufferUsageFlags layer_buffer_usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
    VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;

/// The uniform block of data.glsl.
struct Uniforms {
    glsl::DrawBlock draw;
    /// The layer's own `Parameters`.
    std::array<std::byte, 128> parameters;
};
static_assert(offsetof(Uniforms, parameters) % 16 == 0, "std140 starts a struct there: pad it");

/// All that a built-in layer's shaders are given: the uniform block, the descriptors and the
/// specialisation constants. It binds them with the pipeline of each dispatch and draw.
///
/// A picture can draw a layer and then pick in it, in one submission, so there is a block and a
/// descriptor set for each of the two passes. `DrawContext::picking` chooses between them.
class ShaderInputs {
public:
    /// No device needs a uniform block to be aligned to more.
    struct alignas(256) Block {
        Uniforms uniforms;
    };
    using Blocks = std::array<Block, 2>;

    ShaderInputs(const VulkanDevice& gpu, HostSlice<Blocks> blocks) : gpu_(gpu), blocks_(blocks) {}

    /// `texture` has a null view unless the colours are a texture.
    void update(const DrawContext& context, const Uniforms& uniforms, const Constants& constants,
                const TexelViews::Ranges& views, const VkDescriptorImageInfo& texture);

    /// Whether shaders have to be the variants that were built with FROM_TEXTURE.
    [[nodiscard]] bool has_texture() const noexcept { return has_texture_; }
    /// A shader that is not the layer's own may need another `variant` than the layer's.
    [[nodiscard]] Constants
    constants(const DrawContext& context,
              std::optional<std::uint32_t> variant = std::nullopt) const noexcept;
    [[nodiscard]] VkDescriptorBufferInfo block(const DrawContext& context) const noexcept;

    /// Runs so many work groups, followed by a barrier for whatever comes `after`.
    void dispatch(const DrawContext& context, Code code, const Access& after, VkExtent2D groups,
                  std::optional<std::uint32_t> variant = std::nullopt) const;
    void bind_graphics(const DrawContext& context, Code vertex, Code fragment, Raster raster,
                       std::optional<std::uint32_t> variant = std::nullopt) const;

private:
    static std::size_t pass_of(const DrawContext& context) noexcept {
        return context.picking ? 1 : 0;
    }
    void bind_set(const DrawContext& context, VkPipelineBindPoint point) const;

    const VulkanDevice& gpu_;
    HostSlice<Blocks> blocks_;
    std::array<std::optional<DescriptorSet>, 2> sets_;
    std::array<TexelViews, 2> views_;
    Constants constants_ = {};
    bool has_texture_ = false;
};

} // namespace transom::present
