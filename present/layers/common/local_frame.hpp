#pragma once

#include "present/camera/view_matrices.hpp"

#include <transom/element.hpp>

#include <glm/mat4x4.hpp>

#include <optional>

namespace transom::present {

/// The coordinates that a built-in layer's shaders draw in: the world's, less an origin near the
/// camera's target, over a power of two near its distance. Floats then have all their digits for
/// what is in view, wherever that lies and whatever its size. Depths come out as those of the
/// world's matrices do once they are reversed (depth.hpp), so users' shaders compose with these
/// layers.
///
/// A layer with a transform reads its positions in a second such frame, about the point of its own
/// coordinates that is moved to the target. `placement` leads from there to the first.
class LocalFrame {
public:
    LocalFrame() = default;
    /// For positions that are wide integers the origin is whole, and for floats it is a float.
    LocalFrame(const ViewMatrices& matrices, Scalar positions,
               const std::optional<glm::dmat4>& transform);

    // Of the frame that positions are read in.
    [[nodiscard]] glm::dvec3 origin() const noexcept { return origin_; }
    /// The unit is 2 to this power.
    [[nodiscard]] int exponent() const noexcept { return exponent_; }

    /// To the camera's space, in the frame's unit, and from there to clip space.
    [[nodiscard]] const glm::dmat4& view() const noexcept { return view_; }
    [[nodiscard]] const glm::dmat4& projection() const noexcept { return projection_; }

    [[nodiscard]] const glm::dmat4& placement() const noexcept { return placement_; }
    /// Makes that put everything at a z of zero, which is where a 2D panel sees it.
    void flatten() noexcept;
    /// By how much that stretches a length, at most.
    [[nodiscard]] double placement_scale() const noexcept;

    // From the world, to the frame that shaders draw in.
    [[nodiscard]] glm::dvec3 world_point(glm::dvec3 world) const noexcept;
    [[nodiscard]] double world_unit() const noexcept { return std::ldexp(1.0, world_exponent_); }
    /// A plane's coefficients, with a normal of length 1.
    [[nodiscard]] glm::dvec4 world_plane(glm::dvec3 point, glm::dvec3 normal) const noexcept;

    // From the layer's own coordinates. Both stay within what a shader can multiply.
    [[nodiscard]] glm::dvec3 vector(glm::dvec3 world) const noexcept;
    [[nodiscard]] glm::dvec3 point(glm::dvec3 world) const noexcept {
        return vector(world - origin_);
    }
    /// One above zero stays so.
    [[nodiscard]] float length(double world) const noexcept;

private:
    glm::dvec3 origin_ = {};
    int exponent_ = 0;
    glm::dvec3 world_origin_ = {};
    int world_exponent_ = 0;
    glm::dmat4 placement_ = glm::dmat4(1);
    glm::dmat4 view_ = glm::dmat4(1);
    glm::dmat4 projection_ = glm::dmat4(1);
};

} // namespace transom::present
