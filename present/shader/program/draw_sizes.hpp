// The sizes that drawing a program once takes: vertex counts, scratch buffers and workgroups. They
// depend on the frame's arrays and on the picture. Those with a device limit throw past it.
#pragma once

#include "present/shader/program/program_build.hpp"

#include <functional>

namespace transom::present {

class DrawSizes {
public:
    /// Gives an array's shape and live count.
    using Measure = std::function<std::pair<Shape, std::size_t>(const AnyArray&)>;

    DrawSizes(const interop::VulkanDevice* gpu, const Shader& shader, const Interface& interface,
              VkExtent2D picture, Measure measure)
        : limits_(limits_of(gpu)), shader_(shader), interface_(interface), picture_(picture),
          measure_(std::move(measure)) {}

    /// A number, or an array's live count. An {n, 3} array that is read as vec3s counts as n.
    [[nodiscard]] std::size_t count(const Count& count) const;
    [[nodiscard]] std::size_t scratch_bytes(const Descriptor& descriptor) const;
    [[nodiscard]] std::array<std::uint32_t, 2>
    groups(const SpecialisedPipelines& specialised) const;

    /// Throws if the dispatch or any scratch buffer is too large.
    void check_all(const SpecialisedPipelines& specialised) const;

private:
    const VkPhysicalDeviceLimits& limits_;
    const Shader& shader_;
    const Interface& interface_;
    VkExtent2D picture_;
    Measure measure_;
};

} // namespace transom::present
