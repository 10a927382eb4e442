#pragma once

#include "present/camera/view_matrices.hpp"

#include <transom/element.hpp>

#include <glm/mat4x4.hpp>

namespace transom::present {

/// The coordinates that a built-in layer's shaders draw in: the world's, less an origin near the
/// camera's target, over a power of two near its distance. Floats then have all their digits for
/// what is in view, wherever that lies and whatever its size. Depths come out as those of the
/// world's matrices do once they are reversed (depth.hpp), so users' shaders compose with these
/// layers.
class LocalFrame {
public:
    LocalFrame() = default;
    /// For positions that are wide integers the origin is whole, and for floats it is a float.
    LocalFrame(const ViewMatrices& matrices, Scalar positions);

    [[nodiscard]] glm::dvec3 origin() const noexcept { return origin_; }
    /// The unit is 2 to this power.
    [[nodiscard]] int exponent() const noexcept { return exponent_; }

    /// To the camera's space, in the frame's unit, and from there to clip space.
    [[nodiscard]] const glm::dmat4& view() const noexcept { return view_; }
    [[nodiscard]] const glm::dmat4& projection() const noexcept { return projection_; }

    // From the world. Both stay within what a shader can multiply.
    [[nodiscard]] glm::dvec3 vector(glm::dvec3 world) const noexcept;
    [[nodiscard]] glm::dvec3 point(glm::dvec3 world) const noexcept {
        return vector(world - origin_);
    }
    /// One above zero stays so.
    [[nodiscard]] float length(double world) const noexcept;

private:
    glm::dvec3 origin_ = {};
    int exponent_ = 0;
    glm::dmat4 view_ = glm::dmat4(1);
    glm::dmat4 projection_ = glm::dmat4(1);
};

} // namespace transom::present
