#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/layers/draw_context.hpp"

namespace transom::present {

/// Device memory in which a built-in layer's compute shaders leave results for its draws.
class ScratchBuffer {
public:
    explicit ScratchBuffer(const VulkanDevice& gpu) : gpu_(gpu) {}

    /// Makes it at least so large. True if it is a new buffer, whose contents are undefined.
    bool reserve(const DrawContext& context, std::size_t bytes);

    // Null and zero until the first `reserve`.
    [[nodiscard]] VkBuffer handle() const noexcept { return buffer_.handle.get(); }
    [[nodiscard]] VkDeviceAddress address() const noexcept { return buffer_.address; }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

private:
    const VulkanDevice& gpu_;
    interop::Buffer buffer_;
    std::size_t bytes_ = 0;
};

} // namespace transom::present
