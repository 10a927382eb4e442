#include "present/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace transom::present {

void OrbitCamera::apply(const Gesture& gesture) noexcept {
    constexpr double half_turn = std::numbers::pi;
    constexpr double steepest = half_turn / 2 - 0.01;
    yaw_ = std::remainder(yaw_ - gesture.drag_x * half_turn, 2 * half_turn);
    pitch_ = std::clamp(pitch_ + gesture.drag_y * half_turn, -steepest, steepest);
    zoom_ = std::clamp(zoom_ * std::pow(0.9, gesture.scroll), 0.01, 20.0);
}

OrbitCamera::Pose OrbitCamera::pose(float aspect) const noexcept {
    constexpr float field_of_view = 0.6F;
    const float narrowest = std::atan(std::tan(field_of_view / 2) * std::min(aspect, 1.0F));
    const float distance = static_cast<float>(zoom_) * scene_radius / std::sin(narrowest);
    const glm::vec3 eye = distance * glm::vec3(std::cos(pitch_) * std::sin(yaw_), std::sin(pitch_),
                                               std::cos(pitch_) * std::cos(yaw_));
    glm::mat4 projection =
        glm::perspectiveRH_ZO(field_of_view, aspect, distance / 50, distance + 8 * scene_radius);
    projection[1][1] *= -1;
    return {glm::lookAtRH(eye, glm::vec3(0), glm::vec3(0, 1, 0)), projection, eye};
}

} // namespace transom::present
