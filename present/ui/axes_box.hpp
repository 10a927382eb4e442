// The box round a 3D panel's data, as it lies on the screen. Only the faces behind the data are
// drawn, and labels go outside its outline, so that the axes cover nothing.
#pragma once

#include "present/render/ui_mesh.hpp"
#include "present/ui/panel_view.hpp"
#include "present/ui/theme.hpp"

namespace transom::present {

struct BoxEdge {
    /// It runs along this axis, from its low end.
    int axis;
    glm::dvec3 from;
    glm::dvec3 to;
    /// Of its two faces. With one it is on the outline, and with two it lies in front of the data.
    int faces_in_front;

    [[nodiscard]] glm::dvec3 at(double share) const noexcept { return from + (to - from) * share; }
};

/// None in 2D.
std::vector<BoxEdge> edges_of(const PanelView& view);
/// In the picture's pixels. Unset behind the camera.
std::optional<glm::vec2> on_screen(const PanelView& view, glm::dvec3 world);
/// The part of an edge that is in view: its ends, as shares of the whole.
std::optional<glm::dvec2> visible_part(const PanelView& view, const BoxEdge& edge);
/// The lines of all panels' boxes, to be drawn before the layers. Empty if there are no axes.
UiMesh edges_behind(const PictureFacts& picture, const Theme& theme);

} // namespace transom::present
