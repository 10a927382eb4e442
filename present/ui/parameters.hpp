// Draws the widgets for shaders' parameters. Call these functions inside an ImGui window.
#pragma once

#include "present/shader/program/program.hpp"

#include <functional>
#include <span>

namespace transom::present {

/// That of a slider, which leaves room for its name.
float control_width();
/// Shows `widget` with its name beside it. Returns its result: whether the user changed it.
bool show_named(const std::string& name, const std::function<bool()>& widget);
/// A picker for three or four channels. Returns whether the user changed them.
bool edit_color(std::span<double> numbers);

/// Returns true if the user changed a specialisation constant, which needs a new pipeline.
bool show_parameters(Program& program);

} // namespace transom::present
