#pragma once

#include <transom/layout.hpp>

#include <glm/mat4x4.hpp>

#include <cstdint>

namespace transom::present {

/// The C++ side of the uniform block in <transom/view.glsl>, which documents the members.
struct ViewBlock {
    static constexpr unsigned set = 7;

    glm::mat4 view;
    glm::mat4 projection;
    glm::mat4 view_projection;
    glm::mat4 inverse_view_projection;
    glm::vec3 eye;
    float time;
    glm::vec2 viewport;
    glm::vec2 mouse;
    std::uint32_t buttons;
    std::uint32_t frame;
    glm::vec2 origin;
};
TRANSOM_STRUCT(ViewBlock, view, projection, view_projection, inverse_view_projection, eye, time,
               viewport, mouse, buttons, frame, origin)

} // namespace transom::present
