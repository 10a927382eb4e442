#pragma once

#include "interop/vulkan/memory.hpp"

#include <span>

namespace transom::present {

/// Host memory that copies and shaders can reach, and that grows. It must not change once a command
/// of the picture has used it.
class HostBuffer {
public:
    HostBuffer(const interop::VulkanDevice& gpu, const char* label) : gpu_(gpu), label_(label) {}

    /// What it held is lost if it has to grow.
    void reserve(std::size_t bytes) {
        if (!buffer_.handle || bytes > bytes_) {
            buffer_ = {};
            bytes_ = bytes + bytes / 8 + 16;
            buffer_ = interop::make_buffer(
                gpu_, bytes_,
                VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                interop::Placement::host);
            gpu_.labels().name(buffer_.handle.get(), label_);
        }
    }
    void release() noexcept { buffer_ = {}; }

    [[nodiscard]] VkBuffer handle() const noexcept { return buffer_.handle.get(); }
    [[nodiscard]] VkDeviceAddress address() const noexcept { return buffer_.address; }
    /// So many, after skipping `first`.
    [[nodiscard]] std::span<std::uint32_t> words(std::size_t first,
                                                 std::size_t count) const noexcept {
        return {static_cast<std::uint32_t*>(buffer_.mapped) + first, count};
    }

private:
    const interop::VulkanDevice& gpu_;
    const char* label_;
    interop::Buffer buffer_;
    std::size_t bytes_ = 0;
};

} // namespace transom::present
