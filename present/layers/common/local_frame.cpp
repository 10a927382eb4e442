#include "present/layers/common/local_frame.hpp"

#include "present/layers/common/numbers.hpp"
#include "present/render/depth.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

int exponent_of(double length) {
    return std::ilogb(std::clamp(length, DBL_MIN, DBL_MAX / 16));
}

} // namespace

LocalFrame::LocalFrame(const ViewMatrices& matrices, Scalar positions)
    : exponent_(exponent_of(matrices.distance)), view_(glm::dmat3(matrices.view)),
      projection_(matrices.projection) {
    const glm::dvec3 back = glm::normalize(glm::dvec3(glm::row(matrices.view, 2)));
    const glm::dvec3 target = matrices.eye - matrices.distance * back;
    // The origin lies on a grid that is a few times as coarse as the view is high. So it is zero
    // for data about zero, and elsewhere rarely moves, which would change how positions round.
    const double half_height =
        (matrices.is_flat ? 1 : matrices.distance) / std::abs(matrices.projection[1][1]);
    const double step = std::max(std::ldexp(16.0, exponent_of(half_height)),
                                 is_wide_integer(positions) ? 1.0 : 0.0);
    for (int axis = 0; axis < 3; ++axis) {
        origin_[axis] =
            std::isfinite(target[axis]) ? target[axis] - std::remainder(target[axis], step) : 0;
    }
    if (is_plain(positions, exponent_)) {
        origin_ = glm::vec3(glm::clamp(origin_, -double{FLT_MAX}, double{FLT_MAX}));
    }
    view_[3] = view_ * glm::dvec4(-point(matrices.eye), 1);

    // In perspective, clip space is scaled as well, which changes nothing after the division by w.
    const double unit = std::ldexp(1.0, exponent_);
    if (matrices.is_flat) {
        projection_ *= glm::dmat4(glm::dmat3(unit));
    } else {
        projection_[3] /= unit;
    }
    for (int column = 0; column < 4; ++column) {
        projection_[column].z =
            projection_[column].w - (1 - far_plane_depth) * projection_[column].z;
    }
    if (!matrices.is_flat) {
        // That is all that rounding has left of it.
        projection_[2].z = 0;
    }
}

glm::dvec3 LocalFrame::vector(glm::dvec3 world) const noexcept {
    const double farthest = std::ldexp(2.0, glsl::farthest_exponent);
    return glm::clamp(world * std::ldexp(1.0, -exponent_), -farthest, farthest);
}

float LocalFrame::length(double world) const noexcept {
    return world > 0 ? std::max(static_cast<float>(vector(glm::dvec3(world)).x), 1e-30F) : 0;
}

} // namespace transom::present
