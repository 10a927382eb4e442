// Plain Vulkan for the baselines that draw.
#pragma once

#include "present/layers/common/constants.h"
#include "probe/device.hpp"

namespace bench {

TRANSOM_USE_VULKAN_LOADER

struct BarePipeline {
    probe::Owned<VkDescriptorSetLayout> set_layout;
    probe::Owned<VkPipelineLayout> layout;
    probe::Owned<VkPipeline> handle;
};

/// With one descriptor set and 128 bytes of push constants, and no `handle` yet.
BarePipeline lay_out_bare_pipeline(const probe::Context& context,
                                   std::span<const VkDescriptorSetLayoutBinding> bindings);
probe::Owned<VkShaderModule> load_module(const probe::Context& context,
                                         std::span<const std::uint32_t> code);
VkDescriptorSet allocate_set(const probe::Context& context, VkDescriptorPool pool,
                             const BarePipeline& pipeline);

/// The layers' texel buffers.
constexpr std::uint32_t first_bare_view = transom::present::glsl::first_texel_binding;
constexpr std::uint32_t bare_views =
    transom::present::glsl::first_scratch_view + transom::present::glsl::scratch_count;

/// Triangles are opaque. Points have a depth test, and an input of three floats and one of four
/// bytes. Quads are strips, with premultiplied alpha.
enum class Primitives { triangles, points, blended_quads };

/// With push constants, one uniform block and the texel buffers.
BarePipeline build_bare_pipeline(const probe::Context& context,
                                 std::span<const std::uint32_t> vertex,
                                 std::span<const std::uint32_t> fragment, VkExtent2D picture,
                                 const VkSpecializationInfo* constants = nullptr,
                                 Primitives primitives = Primitives::triangles);

/// What a baseline draws into.
class BareTarget {
public:
    BareTarget(const probe::Context& context, VkExtent2D size, bool has_depth);

    /// With depth, it clears both.
    void begin(VkCommandBuffer commands) const;
    [[nodiscard]] VkImage colours() const noexcept { return colours_.image.get(); }

private:
    struct Attachment {
        probe::Owned<VkDeviceMemory> memory;
        probe::Owned<VkImage> image;
        probe::Owned<VkImageView> view;
    };

    [[nodiscard]] Attachment make(const probe::Context& context, VkImageAspectFlags aspect) const;

    VkExtent2D size_;
    Attachment colours_;
    Attachment depths_;
};

/// Copies host memory into a whole buffer, and waits.
void upload_to(const probe::Context& context, const probe::Buffer& buffer, const void* data);
/// Blue, green, red and alpha.
std::vector<std::uint8_t> read_back(const probe::Context& context, VkImage image, VkExtent2D size);

} // namespace bench
