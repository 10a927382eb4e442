#pragma once

#include "present/layers/common/constants.h"
#include "present/render/pipelines.hpp"

#include <array>

namespace transom::present {

/// The texel buffers of one descriptor set, as data.glsl has them.
///
/// Mesa's CPU driver reads by address one lane at a time, and fetches texels several times as fast.
/// So there the shaders read arrays through views. On a GPU these are only bound, and never read.
class TexelViews {
public:
    struct Range {
        VkBuffer buffer = VK_NULL_HANDLE;
        VkDeviceSize bytes = 0;
        /// Of a texel, up to 4.
        std::uint32_t words = 1;
    };
    /// By the indices of constants.h. Each starts where its buffer does.
    using Ranges = std::array<Range, Pipelines::texel_buffers>;

    /// Whether shaders should read so much through a view.
    [[nodiscard]] static bool suits(const VulkanDevice& gpu, VkDeviceSize bytes,
                                    std::uint32_t words) noexcept;

    /// The set's last submission must have finished. Every binding needs some view, so the
    /// palette's buffer stands in for a range that is empty.
    void update(const VulkanDevice& gpu, VkDescriptorSet set, const Ranges& ranges);

private:
    using View = Owned<VkBufferView, vkDestroyBufferView>;

    std::array<View, Pipelines::texel_buffers> views_;
};

} // namespace transom::present
