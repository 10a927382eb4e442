#include "present/camera/view_matrices.hpp"

#include "base/camera_check.hpp"
#include "present/render/depth.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

/// From a camera that looks along -z with y up to one that looks along z with y down, and back.
const glm::dmat4 half_turn = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1};
const glm::dmat4 vulkan_to_opengl = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 2, 0, 0, 0, -1, 1};

/// The distance to the target, divided by the distance to the near plane.
constexpr double near_planes = 100;

/// `position64` if the view has the eye there, to within its own rounding. Otherwise the program
/// has changed the view, or given no position.
glm::dvec3 eye_of(const Camera& camera) {
    const glm::dmat4 view = glm::make_mat4(camera.view64);
    const glm::dvec3 given = glm::make_vec3(camera.position64);
    const glm::dvec3 found = inverse_of(view) * -glm::dvec3(view[3]);
    return length_of(given - found) <= 0x1p-49 * length_of(found) ? given : found;
}

} // namespace

bool ViewMatrices::is_face_on() const noexcept {
    const auto is_along = [&](int axis) {
        const glm::dvec3 row(view[0][axis], view[1][axis], view[2][axis]);
        return std::abs(row[(axis + 1) % 3]) + std::abs(row[(axis + 2) % 3]) <=
               1e-6 * std::abs(row[axis]);
    };
    return is_flat && is_along(0) && is_along(1) && is_along(2);
}

glm::dvec2 ViewMatrices::to_pixels(glm::dvec3 world, glm::dvec2 panel) const noexcept {
    const glm::dvec4 clip = projection * glm::dvec4(glm::dmat3(view) * (world - eye), 1);
    return (glm::dvec2(clip) / clip.w + 1.0) * panel / 2.0;
}

glm::dvec3 ViewMatrices::to_world(glm::dvec2 pixel, std::optional<double> depth,
                                  glm::dvec2 panel) const noexcept {
    // This undoes `lens` term by term: first the depth, and then x and y at that depth.
    const glm::dmat4& p = projection;
    const double z =
        depth ? (p[3][2] - *depth * p[3][3]) / (*depth * p[2][3] - p[2][2]) : -distance;
    const glm::dvec4 on_axis = p[2] * z + p[3];
    const glm::dvec2 across = ((2.0 * pixel / panel - 1.0) * on_axis.w - glm::dvec2(on_axis)) /
                              glm::dvec2(p[0][0], p[1][1]);
    return eye + inverse_of(view) * glm::dvec3(across, z);
}

glm::dmat3 inverse_of(const glm::dmat3& matrix) noexcept {
    glm::dmat3 rows = glm::transpose(matrix);
    const glm::dvec3 lengths(length_of(rows[0]), length_of(rows[1]), length_of(rows[2]));
    rows = {rows[0] / lengths.x, rows[1] / lengths.y, rows[2] / lengths.z};
    const glm::dmat3 inverse = glm::inverse(glm::transpose(rows));
    return {inverse[0] / lengths.x, inverse[1] / lengths.y, inverse[2] / lengths.z};
}

glm::dmat4 lens(glm::dvec2 focal, glm::dvec2 centre, glm::dvec2 size, double distance,
                bool is_flat) {
    const glm::dvec2 scale = 2.0 * focal / size;
    const glm::dvec2 shift = 2.0 * centre / size - 1.0;
    if (is_flat) {
        return {scale.x,         0, 0,       0,       0, -scale.y, 0, 0, 0, 0,
                -0.5 / distance, 0, shift.x, shift.y, 0, 1};
    }
    const double near = distance / near_planes;
    const double depth = 1 / (1 - far_plane_depth);
    return {scale.x,  0,      0,  0, 0, -scale.y,      0, 0, -shift.x,
            -shift.y, -depth, -1, 0, 0, -near * depth, 0};
}

bool sees_alike(const ViewMatrices& one, const ViewMatrices& other) {
    const glm::dmat3 turn = glm::dmat3(one.view) * inverse_of(other.view) - glm::dmat3(1);
    const double zoom = std::abs(other.projection[1][1]);
    const auto lens_of = [&](const glm::dmat4& projection) {
        const glm::dvec2 shift = projection[2] + projection[3];
        return glm::dvec4(projection[0][0] / zoom, projection[1][1] / zoom, shift);
    };
    const double reach = other.is_flat ? 1 / zoom : other.distance;
    return one.is_flat == other.is_flat &&
           glm::distance(lens_of(one.projection), lens_of(other.projection)) < 2e-2 &&
           length_of(turn[0]) + length_of(turn[1]) + length_of(turn[2]) < 1e-3 &&
           length_of(one.eye - other.eye) < 1e-3 * reach;
}

Camera to_camera(const ViewMatrices& matrices, glm::dvec2 size, Convention convention) {
    const bool is_opengl = convention == Convention::opengl;
    const glm::dmat4 view = is_opengl ? matrices.view : half_turn * matrices.view;
    const glm::dmat4 projection =
        is_opengl ? vulkan_to_opengl * matrices.projection : matrices.projection * half_turn;
    const glm::dvec2 centre = matrices.centre - (is_opengl ? 0 : 0.5);
    Camera camera = {.width = static_cast<int>(size.x),
                     .height = static_cast<int>(size.y),
                     .convention = convention,
                     .orthographic = matrices.is_flat,
                     .fx64 = matrices.focal.x,
                     .fy64 = matrices.focal.y,
                     .cx64 = centre.x,
                     .cy64 = centre.y,
                     .position64 = {matrices.eye.x, matrices.eye.y, matrices.eye.z}};
    std::copy_n(glm::value_ptr(view), 16, camera.view64);
    std::copy_n(glm::value_ptr(projection), 16, camera.projection64);
    base::fill_floats(camera);
    return camera;
}

ViewMatrices to_matrices(const Camera& camera, double distance) {
    const Camera full = base::with_doubles(camera);
    const bool is_opengl = full.convention == Convention::opengl;
    // The last row is dropped, as it may have rounding errors.
    const glm::dmat4 given(glm::dmat4x3(glm::make_mat4(full.view64)));
    const glm::dvec2 focal(full.fx64, full.fy64);
    const glm::dvec2 centre = glm::dvec2(full.cx64, full.cy64) + (is_opengl ? 0 : 0.5);
    return {is_opengl ? given : half_turn * given,
            lens(focal, centre, {full.width, full.height}, distance, full.orthographic),
            eye_of(full),
            distance,
            full.orthographic,
            focal,
            centre};
}

std::optional<double> distance_of(const Camera& camera) {
    const glm::dmat4 projection = glm::make_mat4(base::with_doubles(camera).projection64);
    const bool is_opengl = camera.convention == Convention::opengl;
    const double slope = projection[2][2];
    if (slope == 0 || (projection[2][3] == 0) != camera.orthographic) {
        return std::nullopt;
    }
    const double distance = camera.orthographic
                                ? (is_opengl ? -1 : 0.5) / slope
                                : near_planes * projection[3][2] / (is_opengl ? slope - 1 : -slope);
    return distance > 0 && std::isfinite(distance) ? std::optional(distance) : std::nullopt;
}

glm::dvec3 up_of(const glm::dmat3& pose, glm::dvec3 usual) {
    const glm::dvec3 right = glm::normalize(pose[0]);
    const glm::dvec3 own = glm::normalize(pose[1]);
    for (const glm::dvec3& up : {usual, {0, 1, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, -1}}) {
        if (std::abs(glm::dot(up, right)) < 1e-5 && glm::dot(up, own) > 0.05) {
            return up;
        }
    }
    return own;
}

VkRect2D fit_into(VkRect2D area, glm::dvec2 aspect) {
    const glm::dvec2 room = size_of(area.extent);
    const glm::dvec2 size =
        glm::max(glm::round(aspect * std::min(room.x / aspect.x, room.y / aspect.y)), 1.0);
    const glm::ivec2 margin = (room - size) / 2.0;
    return {{area.offset.x + margin.x, area.offset.y + margin.y},
            {static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)}};
}

} // namespace transom::present
