// The colours and drawing helpers that legends and plots share.
#pragma once

#include <imgui.h>

#include <cmath>
#include <string>

namespace transom::present {

constexpr ImU32 text_color = IM_COL32(228, 230, 235, 255);
constexpr ImU32 dim_text_color = IM_COL32(160, 165, 175, 255);
constexpr ImU32 backdrop_color = IM_COL32(18, 19, 23, 205);
/// As the layers draw them.
constexpr ImU32 nan_color = IM_COL32(255, 0, 255, 255);
constexpr ImU32 infinity_color = IM_COL32(0, 255, 255, 255);

inline float width_of(const std::string& text) {
    return ImGui::CalcTextSize(text.c_str()).x;
}

/// `anchor` is the point of the text to put at `at`, from (0, 0) for its top left to (1, 1) for its
/// bottom right. The position is rounded, since glyphs are sharp only on whole pixels.
inline void draw_text(ImVec2 at, ImVec2 anchor, const std::string& text, ImU32 color = text_color) {
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    ImGui::GetBackgroundDrawList()->AddText(
        {std::round(at.x - anchor.x * size.x), std::round(at.y - anchor.y * size.y)}, color,
        text.c_str());
}

inline void draw_backdrop(ImVec2 low, ImVec2 high, ImU32 color = backdrop_color) {
    ImGui::GetBackgroundDrawList()->AddRectFilled({std::round(low.x), std::round(low.y)},
                                                  {std::round(high.x), std::round(high.y)}, color,
                                                  ImGui::GetStyle().WindowRounding);
}

} // namespace transom::present
