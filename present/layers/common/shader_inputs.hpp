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
    std::array<std::byte, 144> parameters;
};
static_assert(offsetof(Uniforms, parameters) % 16 == 0, "std140 starts a struct there: pad it");

/// All that a built-in layer's shaders are given: the uniform block, the descriptors and the
/// specialisation constants. It binds them with the pipeline of each dispatch and draw.
class ShaderInputs {
public:
    /// `block` must start its buffer.
    ShaderInputs(const VulkanDevice& gpu, HostSlice<Uniforms> block) : gpu_(gpu), block_(block) {}

    /// `texture` has a null view unless the colours are a texture.
    void update(const DrawContext& context, const Uniforms& uniforms, const Constants& constants,
                const TexelViews::Ranges& views, const VkDescriptorImageInfo& texture);

    /// Outside a render pass: changes the block for the commands that follow.
    void patch(const DrawContext& context, const glsl::DrawBlock& draw) const;

    /// Whether shaders have to be the variants that were built with FROM_TEXTURE.
    [[nodiscard]] bool has_texture() const noexcept { return has_texture_; }
    [[nodiscard]] const Constants& constants() const noexcept { return constants_; }
    [[nodiscard]] VkDescriptorBufferInfo block() const noexcept {
        return {block_.buffer, block_.offset, sizeof(Uniforms)};
    }

    /// Runs so many work groups, followed by a barrier for whatever comes `after`. A shader that
    /// is not the layer's own may need another `variant` than the layer's.
    void dispatch(const DrawContext& context, Code code, const Access& after, VkExtent2D groups,
                  std::optional<std::uint32_t> variant = std::nullopt) const;
    /// For a dispatch of the caller's own. `threads` is the constant `threads_id`.
    void bind_compute(const DrawContext& context, Code code, std::optional<std::uint32_t> variant,
                      std::uint32_t threads = 0) const;
    void bind_graphics(const DrawContext& context, Code vertex, Code fragment, Raster raster,
                       std::optional<std::uint32_t> variant = std::nullopt) const;

private:
    [[nodiscard]] Constants with_variant(std::optional<std::uint32_t> variant) const noexcept;
    void bind_set(const DrawContext& context, VkPipelineBindPoint point) const;

    const VulkanDevice& gpu_;
    HostSlice<Uniforms> block_;
    std::optional<DescriptorSet> set_;
    TexelViews views_;
    Constants constants_ = {};
    bool has_texture_ = false;
};

/// At least so many work groups, in rows that no device refuses. A shader counts them row by row.
VkExtent2D in_rows(std::size_t groups) noexcept;

} // namespace transom::present
