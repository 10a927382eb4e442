// The widgets of shaders' parameters and of the program's controls. Call inside an ImGui window.
#pragma once

#include "present/program/program.hpp"
#include "present/ui/controls.hpp"

namespace transom::present {

/// Shows `widget` with its name beside it, and returns what that does.
bool show_named(const std::string& name, const std::function<bool()>& widget);

/// True if a constant was turned, for which the reloader has to build a pipeline.
bool show_parameters(Program& program);
void show_control(Control& control);

} // namespace transom::present
