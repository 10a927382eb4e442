// Draws the Curve and Histogram layers of a panel.
#pragma once

#include "present/camera/area.hpp"
#include "present/layers/layer.hpp"

namespace transom::present {

struct ChartedLayer {
    std::string name;
    std::shared_ptr<const ArrayChart> chart;
    /// Of its values' axis. Unset if it has no value to fit that to.
    std::optional<Ends> ends;
};

/// The curves share one pair of axes, and the histograms another beside it. Call it inside a frame
/// of a Ui.
void show_array_charts(std::span<const ChartedLayer> layers, const Area& area);

} // namespace transom::present
