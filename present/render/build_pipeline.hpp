// The Vulkan calls that turn SPIR-V into a pipeline that draws into a RenderTarget.
#pragma once

#include "interop/vulkan/device.hpp"

#include <transom/shader.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <span>

namespace transom::present {

using interop::check;
using interop::Owned;

/// The formats of a RenderTarget. Shaders write sRGB-encoded bytes, so nothing converts them.
constexpr VkFormat color_format = VK_FORMAT_B8G8R8A8_UNORM;
/// For faint fragments that are blended one by one. Bytes would lose those, each channel
/// differently.
constexpr VkFormat precise_format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat id_format = VK_FORMAT_R32G32_UINT;

using Code = std::span<const std::uint32_t>;
/// A built-in shader's specialisation constants, by their ids.
using Constants = std::array<std::uint32_t, 13>;
using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;

struct StageCode {
    Code code;
    const char* entry = "main";
    const Constants* constants = nullptr;
};

struct Raster {
    Topology topology = Topology::triangle_strip;
    /// Whether the pass has a depth buffer to test against. Depth is written by a pipeline that
    /// does not blend, or that sets `blends_with_depth`.
    bool has_depth = false;
    Blend blend = Blend::none;
    bool blends_with_depth = false;
    /// Whether the pass has an image of ids, which the fragment shader writes at location 1.
    bool has_ids = false;
    /// Whether it leaves those as they are.
    bool keeps_ids = false;
    /// Whether the picture's fourth channel has to tell how much of the background shows. Blending
    /// can clear a channel whatever a user's shader writes to it, but cannot set one, so that is
    /// not alpha.
    bool is_transparent = false;
    /// Whether the pass's colours have the `precise_format`.
    bool is_precise = false;

    auto operator<=>(const Raster&) const = default;
};

/// Thrown while recording, when a pipeline has not been built yet. Building can take seconds, and
/// the open lease would hold up producers for that long. So the catcher abandons the picture, calls
/// `build`, and records it again.
struct PipelineMissing {
    std::function<void()> build;
};

Pipeline build_graphics(const interop::VulkanDevice& gpu, VkPipelineLayout layout,
                        const StageCode& vertex, const StageCode& fragment, const Raster& raster,
                        std::span<const VkVertexInputBindingDescription> buffers = {},
                        std::span<const VkVertexInputAttributeDescription> attributes = {});
Pipeline build_compute(const interop::VulkanDevice& gpu, VkPipelineLayout layout,
                       const StageCode& compute);

/// One descriptor set, and push constants for all stages.
class PipelineLayout {
public:
    PipelineLayout(VkDevice device, std::span<const VkDescriptorSetLayoutBinding> bindings,
                   std::uint32_t push_bytes);

    [[nodiscard]] VkPipelineLayout get() const noexcept { return layout_.get(); }
    [[nodiscard]] VkDescriptorSetLayout set() const noexcept { return set_.get(); }

private:
    Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_;
    Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
};

/// One descriptor set, in a pool of its own.
class DescriptorSet {
public:
    DescriptorSet(VkDevice device, const PipelineLayout& layout,
                  std::span<const VkDescriptorPoolSize> sizes);

    [[nodiscard]] VkDescriptorSet get() const noexcept { return set_; }

private:
    Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

} // namespace transom::present
