// Widgets that the user types into. Call these functions inside an ImGui window. Each returns the
// new value, if the user has just changed it.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>

namespace transom::present {

/// For ImGui's sliders and drags. They get no keys, so `typable` does their typing.
constexpr ImGuiSliderFlags plain_slider =
    ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat;

/// Shows `slider`, which makes one item with this label and of the current item width. After a
/// double click or a Ctrl+click, a field takes its place. A typed number is finite, but may lie
/// beyond the slider's ends.
std::optional<double> typable(const char* label, double value,
                              const std::function<std::optional<double>()>& slider);

/// A typable slider, whose result lies between its ends.
std::optional<float> slide(const char* label, float value, float min, float max, const char* format,
                           ImGuiSliderFlags flags = 0);

/// A line of text, of the current item width.
std::optional<std::string> edit_text(const std::string& text, std::size_t most_bytes);

/// Draws a user's text over the widget whose top left corner is there, and cuts it off at `width`.
void draw_caption_on(ImVec2 corner, float width, const std::string& text);

} // namespace transom::present
