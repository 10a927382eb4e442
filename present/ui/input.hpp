// What the user does with the mouse, as any target reports it.
#pragma once

#include "present/camera.hpp"

#include <cstdint>
#include <utility>

namespace transom::present {

struct Event {
    enum class Kind { move, press, release, scroll };

    Kind kind;
    /// For a move, the cursor in pixels from the top left. For a scroll, `y` is the wheel's
    /// notches.
    double x = 0;
    double y = 0;
    /// 0, 1 and 2 are the left, right and middle button.
    unsigned button = 0;
};

struct Mouse {
    float x = 0;
    float y = 0;
    /// One bit for each button that is down.
    std::uint32_t buttons = 0;

    bool operator==(const Mouse&) const = default;
};

/// Follows the events that no widget takes.
class Pointer {
public:
    /// `height` is the picture's, in pixels.
    void follow(const Event& event, double height) noexcept {
        if (event.kind == Event::Kind::move) {
            if ((mouse_.buttons & 1U) != 0) {
                gesture_.drag_x += (event.x - mouse_.x) / height;
                gesture_.drag_y += (event.y - mouse_.y) / height;
            }
            mouse_.x = static_cast<float>(event.x);
            mouse_.y = static_cast<float>(event.y);
        } else if (event.kind == Event::Kind::scroll) {
            gesture_.scroll += event.y;
        } else if (event.kind == Event::Kind::press) {
            mouse_.buttons |= 1U << event.button;
        } else {
            mouse_.buttons &= ~(1U << event.button);
        }
    }

    [[nodiscard]] const Mouse& mouse() const noexcept { return mouse_; }
    Gesture take_gesture() noexcept { return std::exchange(gesture_, {}); }

private:
    Mouse mouse_;
    Gesture gesture_;
};

} // namespace transom::present
