#pragma once

#include <glm/mat4x4.hpp>

namespace transom::present {

/// What the user has done with the mouse.
struct Gesture {
    /// In heights of the window, so that it does not depend on the screen's scale.
    double drag_x = 0;
    double drag_y = 0;
    /// In notches of the wheel.
    double scroll = 0;
};

/// Looks at the origin, y up, from where a ball of radius `scene_radius` just fills the picture.
class OrbitCamera {
public:
    static constexpr float scene_radius = 1.35F;

    struct Pose {
        glm::mat4 view;
        /// To Vulkan's clip space.
        glm::mat4 projection;
        glm::vec3 eye;
    };

    void apply(const Gesture& gesture) noexcept;
    /// `aspect` is width over height.
    [[nodiscard]] Pose pose(float aspect) const noexcept;

private:
    double yaw_ = 0.5;
    double pitch_ = 0.6;
    double zoom_ = 1;
};

} // namespace transom::present
