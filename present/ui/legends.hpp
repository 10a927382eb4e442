// The overlays that also appear in screenshots and recordings.
#pragma once

#include "present/layers/layer_instance.hpp"
#include "present/ui/area.hpp"
#include "present/ui/controls.hpp"
#include "present/ui/tags.hpp"

namespace transom::present {

/// A snapshot of the colour bars, tags, panel titles, plots and errors to draw.
class Legends {
public:
    /// A tag on the screen, and where a click on it takes its panel's camera.
    struct Link {
        Area area;
        std::size_t panel;
        Bounds place;
    };

    /// `reports` has one entry for each layer.
    Legends(const Layers& layers, const std::vector<Report>& reports, std::size_t panels,
            std::vector<Curve> curves);

    [[nodiscard]] bool is_empty() const noexcept;
    /// Call it inside an ImGui frame. Tags are shortened to stay clear of what is `covered`.
    // NOLINTNEXTLINE(modernize-use-nodiscard): nobody can click on a capture
    std::vector<Link> show(const Area& covered = {}) const;

private:
    struct Panel {
        std::string title;
        std::vector<Legend> bars;
        std::vector<Tag> tags;
    };

    void show_panel(std::size_t index, const Area& covered, std::vector<Link>& links) const;
    void show_errors() const;

    std::vector<Panel> panels_;
    std::vector<Curve> curves_;
    std::vector<std::string> errors_;
};

/// Draws the plots in rows from the bottom left corner. Call it inside an ImGui frame.
void show_curves(const std::vector<Curve>& curves);

} // namespace transom::present
