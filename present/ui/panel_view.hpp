#pragma once

#include "present/camera/picture_layout.hpp"
#include "present/layers/layer.hpp"

namespace transom::present {

/// How a picture shows one panel.
struct PanelView {
    Area area;
    ViewMatrices matrices;
    /// What the axes go round. In 2D that is the images, while the camera is fitted to them and
    /// nothing lies outside them, and otherwise it is unset and they go round the area.
    std::optional<Bounds> box;
    std::optional<Units> units = std::nullopt;
};

/// What the legends need to know of a finished picture. It has no panels if none has been drawn.
struct PictureFacts {
    std::uint64_t frame = 0;
    PictureLayout layout = {};
    std::vector<PanelView> panels = {};
    /// One for each layer.
    std::vector<Report> reports = {};
};

} // namespace transom::present
