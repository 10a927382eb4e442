// The ticks and the titles of a panel's axes.
#pragma once

#include "present/ui/panel_view.hpp"

namespace transom::present {

/// Where a 2D panel's axes lie: round its images or its whole area. In 3D, the area.
Area frame_of(const PanelView& view);
/// Inside a frame of a Ui. No text goes outside `room`.
void show_axes(const PanelView& view, const std::array<std::string, 3>& titles, const Area& room);
/// A point in the units of the axes, with about the digits that a pixel resolves: "(1.25, 3.5)".
std::string describe_place(const PanelView& view, glm::dvec3 world);

} // namespace transom::present
