// Text and lines for the legends. Call these functions inside a frame of a Ui.
#pragma once

#include "present/camera/area.hpp"
#include "present/ui/glyphs.hpp"
#include "present/ui/theme.hpp"
#include "present/ui/typing.hpp"

#include <string>

namespace transom::present {

/// What a Ui keeps behind ImGui's `UserData`.
struct UiLook {
    Theme theme;
    Glyphs glyphs = {};
    Typing typing = {};
};

const Theme& theme();
Typing& typing();
/// Pass any text of a user's through this before ImGui gets it: see `Glyphs::legible`. The
/// functions below do so themselves.
std::string legible(const std::string& text);

float width_of(const std::string& text);
/// Cut short with an ellipsis, if it is wider.
std::string fitted(const std::string& text, float width);

/// `anchor` is the point of the text to put at `at`, from (0, 0) for its top left to (1, 1) for its
/// bottom right. The position is rounded, since glyphs are sharp only on whole pixels.
void draw_text(ImVec2 at, ImVec2 anchor, const std::string& text, ImU32 color = theme().text);
/// Reads upwards. `at` is the middle of its left side.
void draw_upright_text(ImVec2 at, const std::string& text);

/// On whole pixels.
void fill(const Area& area, ImU32 color, float rounding = 0);
/// The width of a thin line.
float line_width();
/// A thin line just outside the area.
void outline(const Area& area, ImU32 color);

} // namespace transom::present
