#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/render/pipelines.hpp"

namespace transom::present {

/// Device memory in which a built-in layer's compute shaders leave results for its draws.
/// It must not change once a command of the picture has used it.
class ScratchBuffer {
public:
    explicit ScratchBuffer(const VulkanDevice& gpu) : gpu_(gpu) {}

    /// Makes it at least so large. True if it is a new buffer, whose contents are undefined.
    /// `record_words` is what `read_scratch` in data.glsl reads at once.
    bool reserve(std::size_t bytes, std::uint32_t record_words = 1);
    void release() noexcept;

    // Null and zero until the first `reserve`.
    [[nodiscard]] VkBuffer handle() const noexcept { return buffer_.handle.get(); }
    [[nodiscard]] VkDeviceAddress address() const noexcept { return buffer_.address; }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
    [[nodiscard]] std::uint32_t record_words() const noexcept { return record_words_; }

private:
    const VulkanDevice& gpu_;
    interop::Buffer buffer_;
    std::size_t bytes_ = 0;
    std::uint32_t record_words_ = 1;
};

} // namespace transom::present
