#include "present/viewer/report_room.hpp"

#include "present/ui/legends.hpp"

#include <algorithm>

namespace transom::present {

void make_room_for_tags(Viewports& viewports, std::span<const DrawnLayer> layers) {
    viewports.furnish([&](Furnishing& furnishing) {
        for (std::size_t panel = 0; panel < furnishing.panels.size(); ++panel) {
            furnishing.panels[panel].has_tags =
                std::ranges::any_of(layers, [&](const DrawnLayer& layer) {
                    return layer.has_had_tags && layer.is_drawn_in(panel);
                });
        }
    });
}

void make_room_for_reports(Viewports& viewports, const Layers& listed,
                           std::span<const DrawnLayer> layers, const std::vector<Report>& reports) {
    const std::vector<std::string> errors = error_lines_of(listed, reports);
    viewports.furnish([&](Furnishing& furnishing) {
        furnishing.error_lines.resize(errors.size());
        std::ranges::transform(errors, furnishing.error_lines.begin(),
                               [](const std::string& line) { return line.size(); });
    });
    make_room_for_tags(viewports, layers);
}

} // namespace transom::present
