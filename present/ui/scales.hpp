// A row of ticks along a side of an area, with a title: for colour bars and 2D axes. Call these
// functions inside a frame of a Ui.
#pragma once

#include "present/camera/area.hpp"
#include "present/layers/layer.hpp"
#include "present/ui/axis_labels.hpp"

namespace transom::present {

enum class Side { left, right, bottom };

/// Into how many steps ticks can divide that side.
int steps_along(const Area& area, Side side);
/// Ticks count from the left or the bottom. No text goes outside `room`.
void show_scale(const Area& area, Side side, const Ticks& ticks, const std::string& title,
                const Area& room);
/// `wraps` says that there are labels which repeat the colours of others.
void show_bar(const Legend& legend, const Area& area, bool wraps);

} // namespace transom::present
