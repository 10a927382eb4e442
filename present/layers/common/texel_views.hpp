#pragma once

#include "present/spirv/pipelines.hpp"

namespace transom::present {

/// The texel buffers of one descriptor set, as data.glsl has them.
///
/// Mesa's CPU driver reads by address one lane at a time, and fetches texels several times as fast.
/// So there the shaders read arrays through views. On a GPU these are only bound, and never read.
class TexelViews {
public:
    struct Stretch {
        VkBuffer buffer = VK_NULL_HANDLE;
        VkDeviceSize bytes = 0;
    };
    /// After the four channels' words.
    enum Binding : std::size_t { scale = 4, scratch };
    using Stretches = std::array<Stretch, Pipelines::texel_buffers>;

    /// Whether shaders should read so much through a view.
    [[nodiscard]] static bool suits(const Gpu& gpu, VkDeviceSize bytes) noexcept;

    /// The set's last submission must have finished. The scale stands in for a stretch that is
    /// null.
    void point(const Gpu& gpu, VkDescriptorSet set, const Stretches& stretches);

private:
    using View = Owned<VkBufferView, vkDestroyBufferView>;

    std::array<View, Pipelines::texel_buffers> views_;
};

} // namespace transom::present
