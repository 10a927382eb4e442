// Blends translucent geometry in the order of its depth, whatever order it is drawn in. The method
// is hybrid transparency, after Maule, Comba, Torchelsen and Bastos. The layers are drawn twice:
//
// 1. Each fragment sorts its depth and its opacity into its pixel's slots, with a chain of atomic
//    maxima. The nearest few stay, and all add to the pixel's total.
// 2. Each fragment finds from the slots how much of it can be seen, and adds that much of its
//    colour to the pixel's sums. Those at one depth share their light, as do those past the last
//    slot.
//
// Every step is an integer maximum or sum, so the result does not depend on any order. Translucent
// volumes are traced between the two passes. The slots tell them how much of their light gets out,
// and they leave the shadow that they cast on each slot.
#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/render/pipelines.hpp"

namespace transom::present {

class FragmentBuffer {
public:
    explicit FragmentBuffer(const VulkanDevice& gpu) : gpu_(gpu) {}

    /// Before a picture's first command that uses it. Throws if there is no room.
    void reserve(VkExtent2D extent, bool has_shadows);
    void release() noexcept { buffer_ = {}; }

    [[nodiscard]] VkDeviceAddress fragments() const noexcept { return buffer_.address; }
    /// Zero unless it was reserved with them.
    [[nodiscard]] VkDeviceAddress shadows() const noexcept;

    /// Outside a render pass.
    void clear(VkCommandBuffer commands) const;

    /// Volumes go between the fragments' darkening of what lies behind them, and their own light.
    enum class Part { both, darkening, light };
    /// Inside a render pass with colours alone.
    void draw(VkCommandBuffer commands, Pipelines& pipelines, Part part, bool is_transparent) const;

private:
    [[nodiscard]] VkDeviceSize pixels() const noexcept {
        return VkDeviceSize{extent_.width} * extent_.height;
    }

    const VulkanDevice& gpu_;
    interop::Buffer buffer_;
    VkExtent2D extent_ = {};
    bool has_shadows_ = false;
};

} // namespace transom::present
