#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/render/pipelines.hpp"
#include "present/render/ui_mesh.hpp"

namespace transom::present {

/// Draws a UiMesh. The last picture must have finished before each `draw`.
class Overlay {
public:
    explicit Overlay(const VulkanDevice& gpu) : gpu_(gpu) {}

    /// Inside a render pass with no depth buffer.
    void draw(VkCommandBuffer commands, Pipelines& pipelines, const UiMesh& mesh, VkExtent2D extent,
              bool is_transparent);

private:
    const VulkanDevice& gpu_;
    /// The atlas, and then the vertices.
    interop::Buffer buffer_;
    std::size_t capacity_ = 0;
    std::shared_ptr<const UiMesh::Atlas> uploaded_;
};

} // namespace transom::present
