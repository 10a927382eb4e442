// The colours of all that is drawn beside the data.
#pragma once

#include <imgui.h>

#include <array>
#include <cmath>

namespace transom::present {

/// As the layers draw them.
constexpr ImU32 nan_color = IM_COL32(255, 0, 255, 255);
constexpr ImU32 infinity_color = IM_COL32(0, 255, 255, 255);

struct Theme {
    bool is_light;
    ImU32 text;
    ImU32 dim_text;
    /// For the edges of a box, and for the ground of a plot.
    ImU32 faint;
    ImU32 tint;
    ImU32 curve;
    /// Shades of the two above that can be read on the background.
    ImU32 nan_text;
    ImU32 infinity_text;
};

/// Black text has more contrast than white from a luminance of 0.18 on.
inline Theme theme_for(const std::array<float, 3>& background) {
    const auto light = [&](std::size_t channel) { return std::pow(background[channel], 2.2F); };
    if (0.2126F * light(0) + 0.7152F * light(1) + 0.0722F * light(2) > 0.18F) {
        return {true,
                IM_COL32(10, 10, 12, 255),
                IM_COL32(10, 10, 12, 200),
                IM_COL32(0, 0, 0, 85),
                IM_COL32(0, 0, 0, 10),
                IM_COL32(20, 90, 170, 255),
                IM_COL32(160, 0, 160, 255),
                IM_COL32(0, 115, 125, 255)};
    }
    return {false,
            IM_COL32(240, 241, 245, 255),
            IM_COL32(240, 241, 245, 190),
            IM_COL32(255, 255, 255, 80),
            IM_COL32(255, 255, 255, 10),
            IM_COL32(110, 175, 255, 255),
            IM_COL32(255, 110, 255, 255),
            infinity_color};
}

} // namespace transom::present
