#pragma once

#include "present/camera/viewports.hpp"
#include "present/ui/panel_view.hpp"
#include "present/viewer/drawn_layer.hpp"

#include <span>

namespace transom::present {

/// Keeps each panel's camera, and the box of its axes, fitted to the panel's layers.
class PanelViews {
public:
    PanelViews(Viewports& viewports, Commands& commands, Pipelines& pipelines)
        : viewports_(viewports), commands_(commands), pipelines_(pipelines) {}

    /// With no lease, it takes the bounds as they were last measured. True if the camera has moved,
    /// or which strays it leaves out has changed.
    bool frame(std::size_t panel, std::span<DrawnLayer> layers, const vulkan::Lease* lease);
    /// `common` with the panel's area, camera and cursor, for a picture of that layout.
    DrawContext context_of(std::size_t panel, std::span<DrawnLayer> layers,
                           const DrawContext& common, const PictureLayout& layout);
    /// As `PanelView::box`.
    [[nodiscard]] const std::optional<Bounds>& box(std::size_t panel) const noexcept {
        return boxes_[panel];
    }

private:
    Viewports& viewports_;
    Commands& commands_;
    Pipelines& pipelines_;
    /// For each panel, whether the last picture had a frame's camera in place of the panel's own.
    std::array<bool, most_panels> has_frames_camera_ = {};
    std::array<std::optional<Bounds>, most_panels> boxes_ = {};
};

/// What the panel's box stands for, if all of its layers agree on that. There is a report for each
/// layer.
std::optional<Units> units_of(std::size_t panel, std::span<const DrawnLayer> layers,
                              const std::vector<Report>& reports);

} // namespace transom::present
