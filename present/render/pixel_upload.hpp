#pragma once

#include "present/render/host_buffer.hpp"
#include "present/render/pipelines.hpp"

namespace transom::present {

/// Draws a picture from the host over a whole target.
class PixelUpload {
public:
    explicit PixelUpload(const VulkanDevice& gpu) : pixels_(gpu, "picture: from the ranks") {}

    /// Inside a render pass with colours alone, once for a submission. Each pixel is blue, green,
    /// red and alpha, which is multiplied in. The rows may be padded. Throws PipelineMissing.
    void draw(VkCommandBuffer commands, Pipelines& pipelines, std::span<const std::uint32_t> pixels,
              VkExtent2D extent, bool is_transparent);
    void release() noexcept { pixels_.release(); }

private:
    HostBuffer pixels_;
};

} // namespace transom::present
