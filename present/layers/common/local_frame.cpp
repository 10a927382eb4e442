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

double longest_axis(const glm::dmat4& matrix) {
    return std::max({length_of(matrix[0]), length_of(matrix[1]), length_of(matrix[2])});
}

glm::dvec3 in_unit(glm::dvec3 vector, int exponent) {
    const double farthest = std::ldexp(2.0, glsl::farthest_exponent);
    return glm::clamp(vector * std::ldexp(1.0, -exponent), -farthest, farthest);
}

/// The origin lies on a grid that is a few times as coarse as the view is high. So it is zero for
/// data about zero, and elsewhere rarely moves, which would change how positions round.
glm::dvec3 origin_near(glm::dvec3 target, double half_height, Scalar positions, int exponent) {
    const double step = std::max(std::ldexp(16.0, exponent_of(half_height)),
                                 is_wide_integer(positions) ? 1.0 : 0.0);
    glm::dvec3 origin = {};
    for (int axis = 0; axis < 3; ++axis) {
        origin[axis] =
            std::isfinite(target[axis]) ? target[axis] - std::remainder(target[axis], step) : 0;
    }
    return is_plain(positions, exponent)
               ? glm::dvec3(glm::vec3(glm::clamp(origin, -double{FLT_MAX}, double{FLT_MAX})))
               : origin;
}

} // namespace

LocalFrame::LocalFrame(const ViewMatrices& matrices, Scalar positions,
                       const std::optional<glm::dmat4>& transform)
    : exponent_(exponent_of(matrices.distance)), world_exponent_(exponent_),
      view_(glm::dmat3(matrices.view)), projection_(matrices.projection) {
    const glm::dvec3 back = glm::normalize(glm::dvec3(glm::row(matrices.view, 2)));
    const glm::dvec3 target = matrices.eye - matrices.distance * back;
    const double half_height =
        (matrices.is_flat ? 1 : matrices.distance) / std::abs(matrices.projection[1][1]);
    origin_ = world_origin_ =
        origin_near(target, half_height, transform ? Scalar::f64 : positions, exponent_);
    if (transform) {
        // The margin keeps a rotation's rounding from tossing the unit to and fro.
        const double scale = longest_axis(*transform) > 0 ? 1.01 * longest_axis(*transform) : 1;
        exponent_ = exponent_of(world_unit() / std::ldexp(1.0, exponent_of(scale)));
        origin_ =
            origin_near(inverse_of(glm::dmat3(*transform)) * (target - glm::dvec3((*transform)[3])),
                        half_height / scale, positions, exponent_);
        placement_ = glm::dmat3(*transform) * std::ldexp(1.0, exponent_ - world_exponent_);
        placement_[3] = {world_point(*transform * glm::dvec4(origin_, 1)), 1};
    }
    view_[3] = view_ * glm::dvec4(-world_point(matrices.eye), 1);

    // In perspective, clip space is scaled as well, which changes nothing after the division by w.
    const double unit = world_unit();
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

void LocalFrame::flatten() noexcept {
    placement_[0].z = placement_[1].z = placement_[2].z = 0;
    placement_[3].z = world_point({}).z;
}

double LocalFrame::placement_scale() const noexcept {
    return longest_axis(placement_);
}

glm::dvec3 LocalFrame::world_point(glm::dvec3 world) const noexcept {
    return in_unit(world - world_origin_, world_exponent_);
}

glm::dvec4 LocalFrame::world_plane(glm::dvec3 point, glm::dvec3 normal) const noexcept {
    normal /= length_of(normal);
    return {normal, -glm::dot(normal, world_point(point))};
}

glm::dvec3 LocalFrame::vector(glm::dvec3 world) const noexcept {
    return in_unit(world, exponent_);
}

float LocalFrame::length(double world) const noexcept {
    return world > 0 ? std::max(static_cast<float>(vector(glm::dvec3(world)).x), 1e-30F) : 0;
}

} // namespace transom::present
