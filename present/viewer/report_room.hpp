#pragma once

#include "present/camera/viewports.hpp"
#include "present/viewer/drawn_layer.hpp"

#include <span>

namespace transom::present {

/// Gives a header to each panel that has had tags.
void make_room_for_tags(Viewports& viewports, std::span<const DrawnLayer> layers);
/// The same, and makes room for the errors. There is a report for each layer.
void make_room_for_reports(Viewports& viewports, const Layers& listed,
                           std::span<const DrawnLayer> layers, const std::vector<Report>& reports);

} // namespace transom::present
