#pragma once

#include "present/ui/control.hpp"

namespace transom::present {

/// Shows the program's widgets in their order, with each group where its first member would be.
/// Call it inside an ImGui window.
void show_controls(const std::vector<std::shared_ptr<Control>>& controls);

} // namespace transom::present
