#pragma once

#include "interop/memory.hpp"
#include "present/spirv/pipelines.hpp"
#include "present/ui/mesh.hpp"

namespace transom::present {

/// Draws a UiMesh. The last picture must have finished before each `draw`.
class Overlay {
public:
    explicit Overlay(const Gpu& gpu) : gpu_(gpu) {}

    /// Inside a render pass with no depth buffer.
    void draw(VkCommandBuffer commands, Pipelines& pipelines, const UiMesh& mesh,
              VkExtent2D extent);

private:
    const Gpu& gpu_;
    /// The atlas, and then the vertices.
    interop::Buffer buffer_;
    std::size_t room_ = 0;
    std::shared_ptr<const UiMesh::Atlas> uploaded_;
};

} // namespace transom::present
