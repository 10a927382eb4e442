#pragma once

namespace transom::present {

/// A rectangle of the picture, in pixels.
struct Area {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    [[nodiscard]] bool contains(double x, double y) const noexcept {
        return x >= left && x < right && y >= top && y < bottom;
    }
};

} // namespace transom::present
