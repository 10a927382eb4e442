// What stands in a picture's margins, in screenshots and recordings too.
#pragma once

#include "present/layers/listed_layer.hpp"
#include "present/ui/array_charts.hpp"
#include "present/ui/controls.hpp"
#include "present/ui/panel_view.hpp"
#include "present/ui/tags.hpp"

#include <transom/viewer.hpp>

namespace transom::present {

/// A snapshot of the colour bars, axes, tags, titles, plots and errors to draw.
class Legends {
public:
    /// A tag on the screen, and where a click on it takes its panel's camera.
    struct Link {
        Area area;
        std::size_t panel;
        Bounds place;
    };

    Legends(const Layers& layers, const PictureFacts& picture, const Controls& controls,
            const ViewerOptions& options);

    [[nodiscard]] bool is_empty() const noexcept;
    /// Call it inside a frame of a Ui.
    // NOLINTNEXTLINE(modernize-use-nodiscard): nobody can click on a capture
    std::vector<Link> show(const PictureLayout& layout) const;

private:
    /// Unset while its layers have no value to show.
    struct Bar {
        std::optional<Legend> legend = std::nullopt;
        bool wraps = false;
    };
    struct Panel {
        std::string title;
        std::vector<Bar> bars;
        std::vector<Tag> tags;
        std::vector<ChartedLayer> charts;
        std::optional<PanelView> view;
    };

    void add_bars(const Layers& layers, const std::vector<Report>& reports);
    static float show_bars(const std::vector<Bar>& bars, const std::vector<Area>& areas,
                           const Area& data, const Area& frame);
    void show_errors(const Area& area) const;

    std::vector<Panel> panels_;
    std::vector<Bar> shared_bars_;
    std::vector<Plot> plots_;
    std::vector<std::string> errors_;
    std::string caption_;
    /// Whether the program has given the first panel one.
    bool has_title_ = false;
    /// Unset with no axes.
    std::optional<std::array<std::string, 3>> axis_titles_;
};

/// Why layers were left out or their shaders did not reload, a line at a time.
std::vector<std::string> error_lines_of(const Layers& layers, const std::vector<Report>& reports);

} // namespace transom::present
