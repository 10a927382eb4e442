// Drawing that the legends and the plots share.
#pragma once

#include <imgui.h>

#include <cmath>
#include <string>

namespace transom::present {

constexpr ImU32 ink = IM_COL32(228, 230, 235, 255);
constexpr ImU32 faint_ink = IM_COL32(160, 165, 175, 255);
constexpr ImU32 plate = IM_COL32(18, 19, 23, 205);

/// Glyphs are sharp only on whole pixels. `anchor` is the point of the text that lies at `at`, from
/// (0, 0) at its top left to (1, 1).
inline void write_at(ImVec2 at, ImVec2 anchor, const std::string& text, ImU32 colour = ink) {
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    ImGui::GetBackgroundDrawList()->AddText(
        {std::round(at.x - anchor.x * size.x), std::round(at.y - anchor.y * size.y)}, colour,
        text.c_str());
}

inline void draw_plate(ImVec2 low, ImVec2 high, ImU32 colour = plate) {
    ImGui::GetBackgroundDrawList()->AddRectFilled({std::round(low.x), std::round(low.y)},
                                                  {std::round(high.x), std::round(high.y)}, colour,
                                                  ImGui::GetStyle().WindowRounding);
}

} // namespace transom::present
