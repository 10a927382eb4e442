#include "present/view/sight.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

/// From a camera that looks along -z with y up to one that looks along z with y down, and back.
const glm::dmat4 half_turn = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1};
const glm::dmat4 vulkan_to_opengl = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 2, 0, 0, 0, -1, 1};

/// The distance to the target, in those to the near plane.
constexpr double near_planes = 100;

} // namespace

glm::dvec2 Sight::to_pixels(glm::dvec3 world, glm::dvec2 panel) const noexcept {
    const glm::dvec4 clip = projection * (view * glm::dvec4(world, 1));
    return (glm::dvec2(clip) / clip.w + 1.0) * panel / 2.0;
}

glm::dvec3 Sight::to_world(glm::dvec2 pixel, std::optional<double> depth,
                           glm::dvec2 panel) const noexcept {
    const glm::dvec4 target = projection * glm::dvec4(0, 0, -distance, 1);
    const glm::dvec4 world =
        glm::inverse(projection * view) *
        glm::dvec4(2.0 * pixel / panel - 1.0, depth.value_or(target.z / target.w), 1);
    return world / world.w;
}

glm::dmat4 lens(glm::dvec2 focal, glm::dvec2 centre, glm::dvec2 size, double distance,
                bool is_flat) {
    const glm::dvec2 scale = 2.0 * focal / size;
    const glm::dvec2 shift = 2.0 * centre / size - 1.0;
    if (is_flat) {
        return {scale.x,         0, 0,       0,       0, -scale.y, 0, 0, 0, 0,
                -0.5 / distance, 0, shift.x, shift.y, 0, 1};
    }
    // Depth's precision depends on the near plane alone, so the far one can be out of the way.
    const double near = distance / near_planes;
    const double depth = 1 / (1 - 1e-6);
    return {scale.x,  0,      0,  0, 0, -scale.y,      0, 0, -shift.x,
            -shift.y, -depth, -1, 0, 0, -near * depth, 0};
}

Camera to_camera(const Sight& sight, glm::dvec2 size, Convention convention) {
    const bool is_opengl = convention == Convention::opengl;
    const glm::mat4 view = is_opengl ? sight.view : half_turn * sight.view;
    const glm::mat4 projection =
        is_opengl ? vulkan_to_opengl * sight.projection : sight.projection * half_turn;
    const glm::vec2 focal =
        glm::dvec2(sight.projection[0][0], -sight.projection[1][1]) * size / 2.0;
    const glm::vec2 centre = size / 2.0 - (is_opengl ? 0 : 0.5);
    const glm::vec3 eye = sight.eye;
    Camera camera = {.fx = focal.x,
                     .fy = focal.y,
                     .cx = centre.x,
                     .cy = centre.y,
                     .width = static_cast<int>(size.x),
                     .height = static_cast<int>(size.y),
                     .position = {eye.x, eye.y, eye.z},
                     .convention = convention,
                     .orthographic = sight.is_flat};
    std::copy_n(glm::value_ptr(view), 16, camera.view);
    std::copy_n(glm::value_ptr(projection), 16, camera.projection);
    return camera;
}

Sight to_sight(const Camera& camera, double distance) {
    const bool is_opengl = camera.convention == Convention::opengl;
    const glm::dmat4 given = glm::make_mat4(camera.view);
    const glm::dmat4 view = is_opengl ? given : half_turn * given;
    const glm::dvec2 centre = glm::dvec2(camera.cx, camera.cy) + (is_opengl ? 0 : 0.5);
    return {view,
            lens({camera.fx, camera.fy}, centre, {camera.width, camera.height}, distance,
                 camera.orthographic),
            glm::inverse(view)[3], distance, camera.orthographic};
}

std::optional<double> distance_of(const Camera& camera) {
    const double slope = camera.projection[10];
    const double near =
        camera.projection[14] / (camera.convention == Convention::opengl ? slope - 1 : -slope);
    return !camera.orthographic && near > 0 && std::isfinite(near)
               ? std::optional(near_planes * near)
               : std::nullopt;
}

glm::dvec3 up_of(const glm::dmat4& pose, glm::dvec3 usual) {
    const glm::dvec3 right = glm::normalize(glm::dvec3(pose[0]));
    const glm::dvec3 own = glm::normalize(glm::dvec3(pose[1]));
    for (const glm::dvec3& up : {usual, {0, 1, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, -1}}) {
        if (std::abs(glm::dot(up, right)) < 1e-5 && glm::dot(up, own) > 0.05) {
            return up;
        }
    }
    return own;
}

VkRect2D panel_area(std::size_t panel, std::size_t panels, VkExtent2D picture) {
    const std::size_t columns =
        panels <= 3 ? panels : static_cast<std::size_t>(std::ceil(std::sqrt(panels)));
    const std::size_t rows = (panels + columns - 1) / columns;
    const auto span = [](std::size_t index, std::size_t count, std::uint32_t whole) {
        const auto start = static_cast<std::uint32_t>(index * whole / count);
        return std::pair(
            static_cast<std::int32_t>(start),
            std::max(static_cast<std::uint32_t>((index + 1) * whole / count) - start, 1U));
    };
    const auto [x, width] = span(panel % columns, columns, picture.width);
    const auto [y, height] = span(panel / columns, rows, picture.height);
    return {{x, y}, {width, height}};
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
