// A camera as matrices, which the layers use, and its conversion to and from the public Camera.
#pragma once

#include <transom/camera.hpp>

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <vulkan/vulkan.h>

#include <cmath>

namespace transom::present {

constexpr int most_panels = 16;

struct Bounds {
    glm::dvec3 low;
    glm::dvec3 high;

    bool operator==(const Bounds&) const = default;

    /// The box round both.
    [[nodiscard]] Bounds with(const Bounds& other) const noexcept {
        return {glm::min(low, other.low), glm::max(high, other.high)};
    }
};

struct ViewMatrices {
    /// `view` maps the world to a camera that looks along -z with y up, and `projection` maps that
    /// to Vulkan's clip space.
    glm::dmat4 view;
    glm::dmat4 projection;
    /// Far from the origin, subtract this before rotating: `view`'s translation is rounded.
    glm::dvec3 eye;
    /// From the eye to the point that it orbits.
    double distance;
    /// Whether it is orthographic.
    bool is_flat;
    /// What `projection` was made from: see `lens`.
    glm::dvec2 focal = {};
    glm::dvec2 centre = {};

    bool operator==(const ViewMatrices&) const = default;

    /// Whether it is orthographic, with the world's x and y along the picture's.
    [[nodiscard]] bool is_face_on() const noexcept;
    /// In pixels from the top left corner of a panel of that size.
    [[nodiscard]] glm::dvec2 to_pixels(glm::dvec3 world, glm::dvec2 panel) const noexcept;
    /// Without a depth, the result lies at the distance of the orbit's centre.
    [[nodiscard]] glm::dvec3 to_world(glm::dvec2 pixel, std::optional<double> depth,
                                      glm::dvec2 panel) const noexcept;
};

/// Unlike glm::length, it squares nothing that could overflow.
inline double length_of(glm::dvec3 vector) noexcept {
    return std::hypot(vector.x, vector.y, vector.z);
}
/// Unlike glm::inverse, it works at any scale.
glm::dmat3 inverse_of(const glm::dmat3& matrix) noexcept;

/// A projection matrix. Focal lengths and the centre are in pixels, with a pixel's centre at a
/// half. The clipping planes follow from the distance.
glm::dmat4 lens(glm::dvec2 focal, glm::dvec2 centre, glm::dvec2 size, double distance,
                bool is_flat);

/// Whether both are one view, as those of pictures of two sizes can be, whose sides were rounded.
bool sees_alike(const ViewMatrices& one, const ViewMatrices& other);

Camera to_camera(const ViewMatrices& matrices, glm::dvec2 size, Convention convention);
ViewMatrices to_matrices(const Camera& camera, double distance);
/// The distance that gives the camera's near plane, or its far one if it is orthographic. Nothing
/// if it has no projection.
std::optional<double> distance_of(const Camera& camera);
/// The up vector to orbit about, for a camera's pose. It is `usual` or a world axis if the camera
/// has no roll about that, and otherwise the camera's own up.
glm::dvec3 up_of(const glm::dmat3& pose, glm::dvec3 usual);

inline glm::dvec2 size_of(VkExtent2D extent) noexcept {
    return {extent.width, extent.height};
}

/// The largest area of that aspect in the middle of another.
VkRect2D fit_into(VkRect2D area, glm::dvec2 aspect);

} // namespace transom::present
