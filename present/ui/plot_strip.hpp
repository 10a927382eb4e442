#pragma once

#include "present/camera/area.hpp"
#include "present/ui/plots.hpp"

namespace transom::present {

/// Draws one of the plots under the data. Call it inside a frame of a Ui.
void show_plot(const Plot& plot, const Area& area);

} // namespace transom::present
