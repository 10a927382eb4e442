#pragma once

#include "interop/vulkan/device.hpp"
#include "present/render/build_pipeline.hpp"

#include <map>
#include <tuple>

namespace transom::present {

using interop::VulkanDevice;

/// Built-in shaders, which live as long as the program.
struct Graphics {
    Code vertex;
    Code fragment;
    Constants constants = {};
    Raster raster = {};
};

/// The built-in pipelines that have been needed. They share one layout: 128 bytes of push
/// constants, and a set with a uniform block, a sampled image and some texel buffers.
class Pipelines {
public:
    static constexpr std::uint32_t push_bytes = 128;
    static constexpr std::uint32_t first_texel_buffer = 2;
    static constexpr std::uint32_t texel_buffers = 11;

    explicit Pipelines(const VulkanDevice& gpu);

    [[nodiscard]] const PipelineLayout& layout() const noexcept { return layout_; }

    /// Sets the debug name of the pipelines that are asked for next: a kind of layer, or the like.
    void set_label(const char* label) noexcept { label_ = label; }

    /// These throw PipelineMissing at the first use.
    VkPipeline graphics(const Graphics& spec);
    VkPipeline compute(Code code, const Constants& constants);

private:
    using Key = std::tuple<const void*, const void*, Constants, Raster>;

    const VulkanDevice& gpu_;
    PipelineLayout layout_;
    const char* label_ = "";
    std::map<Key, Pipeline> built_;
};

template <class T>
void push(VkCommandBuffer commands, const PipelineLayout& layout, const T& constants) {
    static_assert(sizeof(T) <= Pipelines::push_bytes);
    vkCmdPushConstants(commands, layout.get(), VK_SHADER_STAGE_ALL, 0, sizeof(T), &constants);
}

} // namespace transom::present
