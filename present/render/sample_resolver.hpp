// An antialiased picture is the mean of four plain ones, whose geometry is shifted by fractions of
// a pixel. Multisampling would miss all that compute shaders draw, and a larger picture could
// outgrow the device's limits.
#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/render/pipelines.hpp"

#include <glm/vec2.hpp>

#include <optional>

namespace transom::present {

/// A rotated grid, so that edges along either axis get four levels.
constexpr std::array<glm::dvec2, 4> sample_shifts = {
    {{-0.125, -0.375}, {0.375, -0.125}, {0.125, 0.375}, {-0.375, 0.125}}};

using SampleImages = std::array<interop::Image, sample_shifts.size()>;

class SampleResolver {
public:
    explicit SampleResolver(const VulkanDevice& gpu) : gpu_(gpu) {}

    /// Inside a render pass with colours alone, once for a submission. Throws PipelineMissing.
    void draw(VkCommandBuffer commands, const SampleImages& samples, VkExtent2D extent);

private:
    void build();

    const VulkanDevice& gpu_;
    std::optional<PipelineLayout> layout_;
    std::optional<DescriptorSet> set_;
    Pipeline pipeline_;
};

} // namespace transom::present
