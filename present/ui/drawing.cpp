#include "present/ui/drawing.hpp"

#include <algorithm>
#include <span>

namespace transom::present {
namespace {

UiLook& look() {
    return *static_cast<UiLook*>(ImGui::GetIO().UserData);
}

} // namespace

const Theme& theme() {
    return look().theme;
}

Typing& typing() {
    return look().typing;
}

std::string legible(const std::string& text) {
    return look().glyphs.legible(text);
}

float width_of(const std::string& text) {
    return ImGui::CalcTextSize(legible(text).c_str()).x;
}

std::string fitted(const std::string& text, float width) {
    std::string line = text;
    std::ranges::replace(line, '\n', ' ');
    const char* ending = "";
    while (!line.empty() && width_of(line + ending) > width) {
        // A character of UTF-8 starts with a byte that is not 10xxxxxx.
        while (line.size() > 1 && (static_cast<unsigned char>(line.back()) & 0xc0U) == 0x80) {
            line.pop_back();
        }
        line.pop_back();
        ending = "…";
    }
    return line.empty() ? line : line + ending;
}

void draw_text(ImVec2 at, ImVec2 anchor, const std::string& text, ImU32 color) {
    const std::string shown = legible(text);
    const ImVec2 size = ImGui::CalcTextSize(shown.c_str());
    ImGui::GetBackgroundDrawList()->AddText(
        {std::round(at.x - anchor.x * size.x), std::round(at.y - anchor.y * size.y)}, color,
        shown.c_str());
}

// ImGui cannot turn text, so its vertices are turned afterwards. Until then they must not be
// clipped.
void draw_upright_text(ImVec2 at, const std::string& text) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.PushClipRect({-1e5F, -1e5F}, {1e5F, 1e5F});
    const int first = list.VtxBuffer.Size;
    draw_text({0, 0}, {0.5F, 0}, text);
    for (ImDrawVert& vertex : std::span(list.VtxBuffer.begin() + first, list.VtxBuffer.end())) {
        vertex.pos = {std::round(at.x) + vertex.pos.y, std::round(at.y) - vertex.pos.x};
    }
    list.PopClipRect();
}

void fill(const Area& area, ImU32 color, float rounding) {
    ImGui::GetBackgroundDrawList()->AddRectFilled({std::round(area.left), std::round(area.top)},
                                                  {std::round(area.right), std::round(area.bottom)},
                                                  color, rounding);
}

float line_width() {
    return std::max(std::round(ImGui::GetFontSize() / 15), 1.0F);
}

void outline(const Area& area, ImU32 color) {
    const float width = line_width();
    fill({area.left - width, area.top - width, area.right + width, area.top}, color);
    fill({area.left - width, area.bottom, area.right + width, area.bottom + width}, color);
    fill({area.left - width, area.top, area.left, area.bottom}, color);
    fill({area.right, area.top, area.right + width, area.bottom}, color);
}

} // namespace transom::present
