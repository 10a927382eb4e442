// Finds the box round a mesh's instances, and the strays among them, from what poses.comp measures.
//
// That shader has only floats, so it measures from an anchor, which follows the instances' median.
// If they turn out to lie far from it, they are measured again.
#pragma once

#include "present/layers/common/data_measurer.hpp"
#include "present/layers/mesh/instances.h"

namespace transom::present {

class InstanceMeasurer {
public:
    explicit InstanceMeasurer(const VulkanDevice& gpu);

    /// Records what comes before poses.comp, and returns its request. The shader's unit is 2 to the
    /// `exponent`.
    glsl::mesh::Request begin(const DrawContext& context, Scalar poses, int exponent,
                              std::uint32_t instances);
    /// Records what comes after it.
    void end(const DrawContext& context) const;
    /// Once the picture has finished. True if the same instances have to be measured again.
    bool finish();

    [[nodiscard]] const std::optional<Bounds>& bounds() const noexcept { return bounds_; }
    /// That round all but the strays, if there are any.
    [[nodiscard]] const std::optional<Bounds>& rest() const noexcept { return finder_.rest(); }
    [[nodiscard]] const Tally& strays() const noexcept { return strays_; }

private:
    [[nodiscard]] glm::dvec3 in_world(glm::vec3 measured) const noexcept;
    [[nodiscard]] std::optional<Bounds> box_of(std::span<const std::uint32_t, 6> keys) const;

    ScratchBuffer found_;
    interop::Buffer copy_;

    glm::dvec3 anchor_ = {};
    int exponent_ = 0;
    /// Set while a picture measures.
    std::optional<std::uint32_t> instances_;
    /// How many measurements in a row were from too far off.
    int misses_ = 0;

    std::optional<Bounds> bounds_;
    StrayFinder finder_;
    Tally strays_;
};

} // namespace transom::present
