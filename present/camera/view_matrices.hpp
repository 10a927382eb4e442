// A camera as the layers use it, and as users see it.
#pragma once

#include <transom/camera.hpp>

#include <glm/mat4x4.hpp>
#include <vulkan/vulkan.h>

namespace transom::present {

struct Bounds {
    glm::dvec3 low;
    glm::dvec3 high;

    bool operator==(const Bounds&) const = default;
};

struct Sight {
    /// To a camera that looks along -z with y up, and from there to Vulkan's clip space.
    glm::dmat4 view;
    glm::dmat4 projection;
    glm::dvec3 eye;
    /// From the eye to what it turns about.
    double distance;
    /// Whether it is orthographic.
    bool is_flat;

    bool operator==(const Sight&) const = default;

    /// From the top left corner of a panel of that size.
    [[nodiscard]] glm::dvec2 to_pixels(glm::dvec3 world, glm::dvec2 panel) const noexcept;
    /// Without a depth, as far away as the target.
    [[nodiscard]] glm::dvec3 to_world(glm::dvec2 pixel, std::optional<double> depth,
                                      glm::dvec2 panel) const noexcept;
};

/// Focal lengths and the centre are in pixels, with a pixel's centre at a half. The clipping planes
/// follow from the distance.
glm::dmat4 lens(glm::dvec2 focal, glm::dvec2 centre, glm::dvec2 size, double distance,
                bool is_flat);

Camera to_camera(const Sight& sight, glm::dvec2 size, Convention convention);
Sight to_sight(const Camera& camera, double distance);
/// The distance that gives a perspective camera's near plane, if its projection has one.
std::optional<double> distance_of(const Camera& camera);
/// The world's up for a camera's pose: `usual` or an axis if the camera is level with that, and
/// otherwise its own.
glm::dvec3 up_of(const glm::dmat4& pose, glm::dvec3 usual);

inline glm::dvec2 size_of(VkExtent2D extent) noexcept {
    return {extent.width, extent.height};
}

/// Up to three panels make a row, and more make a grid.
VkRect2D panel_area(std::size_t panel, std::size_t panels, VkExtent2D picture);
/// The largest area of that aspect in the middle of another.
VkRect2D fit_into(VkRect2D area, glm::dvec2 aspect);

} // namespace transom::present
