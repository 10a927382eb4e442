#include "present/layers/placement.hpp"

#include <glm/common.hpp>

#include <cfloat>

namespace transom::present {

std::array<glm::dvec3, 8> corners_of(const Bounds& box) {
    std::array<glm::dvec3, 8> corners = {};
    for (unsigned which = 0; which < corners.size(); ++which) {
        corners[which] =
            glm::mix(box.low, box.high, glm::bvec3(which & 1U, which & 2U, which & 4U));
    }
    return corners;
}

std::optional<Bounds> Placement::in_world(const std::optional<Bounds>& own) const {
    if (!own || !transform) {
        return own;
    }
    Bounds around = {glm::dvec3(DBL_MAX), glm::dvec3(-DBL_MAX)};
    for (const glm::dvec3& corner : corners_of(*own)) {
        const glm::dvec3 moved = *transform * glm::dvec4(corner, 1);
        if (!std::isfinite(length_of(moved))) {
            return std::nullopt;
        }
        around = around.with({moved, moved});
    }
    return around;
}

} // namespace transom::present
