// Turns presses and releases of the left button into clicks. What lies under a click is known only
// once a picture has been probed there, which may be before the click or after it.
#pragma once

#include <transom/camera.hpp>
#include <transom/controls.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <deque>

namespace transom::present {

/// What a probe of the picture has found.
struct Hovered {
    /// Where the cursor was, in the picture's pixels.
    glm::dvec2 cursor;
    std::optional<Picked> picked = std::nullopt;
    /// In the world, if it has a depth.
    std::optional<glm::dvec3> place = std::nullopt;
    /// What a click on it looks through.
    std::optional<Camera> camera = std::nullopt;
};

/// Plain logic, and not thread-safe.
class Clicks {
public:
    /// A click that has turned out to be on a camera.
    struct Jump {
        Camera camera;
        int panel;
    };

    void press(glm::dvec2 cursor) noexcept { pressed_at_ = cursor; }
    /// A press that has moved by more than `slack` pixels is a drag.
    void move(glm::dvec2 cursor, double slack) noexcept;
    void release(const Mouse& mouse);
    /// Ends the click that waits, if there is one: with what was found, if that was at its place.
    /// Otherwise it goes on waiting, unless `is_final`.
    std::optional<Jump> settle(const std::optional<Hovered>& found, double slack, bool is_final);

    /// The oldest that has not been taken.
    std::optional<Mouse> take();

private:
    struct Waiting {
        glm::dvec2 cursor;
        Mouse mouse;
    };

    void queue(Mouse click);

    std::optional<glm::dvec2> pressed_at_;
    std::optional<Waiting> waiting_;
    std::deque<Mouse> queue_;
};

} // namespace transom::present
