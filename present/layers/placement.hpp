#pragma once

#include "present/camera/view_matrices.hpp"

#include <array>
#include <optional>
#include <vector>

namespace transom::present {

/// Where a layer lies in one frame, as far as its arrays decide that.
struct Placement {
    /// From its own coordinates to the world. Unset if they are the same.
    std::optional<glm::dmat4> transform = std::nullopt;
    /// Along its columns, rows and slabs. Each is monotonic, or empty.
    std::array<std::vector<double>, 3> coordinates = {};
    /// The live numbers of each view that `add_host_numbers` was given, in order.
    std::vector<std::vector<double>> host_numbers = {};

    [[nodiscard]] bool has_coordinates() const noexcept {
        return coordinates[0].size() + coordinates[1].size() + coordinates[2].size() > 0;
    }
    /// The box in the world round one in the layer's coordinates.
    [[nodiscard]] std::optional<Bounds> in_world(const std::optional<Bounds>& own) const;
};

std::array<glm::dvec3, 8> corners_of(const Bounds& box);

} // namespace transom::present
