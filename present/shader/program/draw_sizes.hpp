// How much of everything one picture takes. Each function throws past the device's limit.
#pragma once

#include "present/program/build.hpp"

#include <functional>

namespace transom::present {

class Sizes {
public:
    /// Gives an array's shape and live count.
    using Measure = std::function<std::pair<Shape, std::size_t>(const AnyArray&)>;

    Sizes(const interop::Gpu& gpu, const Shader& shader, const Interface& interface,
          VkExtent2D picture, Measure measure)
        : limits_(gpu.limits()), shader_(shader), interface_(interface), picture_(picture),
          measure_(std::move(measure)) {}

    /// `{n, 3}` floats that a shader reads as vectors count as n.
    [[nodiscard]] std::size_t count(const Count& count) const;
    [[nodiscard]] std::size_t scratch_bytes(const Descriptor& descriptor) const;
    [[nodiscard]] std::array<std::uint32_t, 2> groups(const Specialised& specialised) const;

    void check_all(const Specialised& specialised) const;

private:
    const VkPhysicalDeviceLimits& limits_;
    const Shader& shader_;
    const Interface& interface_;
    VkExtent2D picture_;
    Measure measure_;
};

} // namespace transom::present
