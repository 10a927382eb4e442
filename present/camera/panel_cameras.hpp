// The cameras of all panels, and the links between them. It is plain logic.
//
// Linked panels have one camera, which frames all of their data. The panel that was moved last is
// the group's leader, and the others have copies of its camera. So a panel's camera is exactly what
// was last given to it, in its own coordinates.
//
// In 2D a copy may be rescaled. An image that has no place of its own counts in pixels, so two
// resolutions of one picture have different coordinates. Such images are matched by their outlines.
#pragma once

#include "present/camera/controller.hpp"

#include <array>
#include <span>
#include <vector>

namespace transom::present {

/// The box round the images of a 2D panel.
struct ImageOutline {
    Bounds box;
    /// Whether none of them has a box, coordinates or a transform.
    bool is_in_pixels;
};

/// What a panel's camera is to frame: see `Viewports::frame`.
struct Framing {
    std::optional<Bounds> all = std::nullopt;
    std::optional<Bounds> rest = std::nullopt;
    std::optional<glm::dvec3> up = std::nullopt;
    std::optional<ImageOutline> images = std::nullopt;
};

class PanelCameras {
public:
    /// Each has two or more panels, and no panel is in two.
    using Groups = std::vector<std::vector<std::size_t>>;

    PanelCameras();

    [[nodiscard]] const CameraController& operator[](std::size_t panel) const noexcept {
        return panels_[panel].camera;
    }
    /// Calls `change` with the panel's camera. The cameras that are linked to it follow.
    template <class Change>
    void move(std::size_t panel, const Change& change) {
        change(panels_[panel].camera);
        lead(panel);
    }
    /// The same for the program, which may count in the pixels of an image that is yet to be drawn.
    template <class Change>
    void set(std::size_t panel, const Change& change) {
        move(panel, change);
        panels_[panel].is_newly_set = true;
    }

    /// Panels past the end of the list are empty.
    void set_contents(std::span<const CameraController::Contents> contents);
    void frame(std::size_t panel, const Framing& framing);
    void reset();
    /// For a program that gets none of the user's events.
    void take_left_drags() noexcept;

    [[nodiscard]] const Groups& links() const noexcept { return links_; }
    /// Replaces all links. A new group takes the camera of its first panel, and a panel that leaves
    /// one keeps its view.
    void link(Groups groups);

private:
    struct Panel {
        CameraController camera;
        /// Its own. The camera has those of its whole group.
        CameraController::Contents contents;
        Framing framing;
        std::size_t leader = 0;
        /// Whether the program has set it since it was last framed.
        bool is_newly_set = false;
    };

    /// It has at least the panel itself.
    [[nodiscard]] std::vector<std::size_t> group_of(std::size_t panel) const;
    /// From one panel's coordinates to those of another in its group.
    [[nodiscard]] Rescaling between(std::size_t from, std::size_t to) const;
    void lead(std::size_t leader);
    /// Keeps a group's view when the images of its leader get another resolution.
    void follow_resolution(std::size_t panel, const std::optional<ImageOutline>& now);
    void merge_contents();

    std::array<Panel, most_panels> panels_ = {};
    Groups links_;
};

/// Throws for a panel that does not exist.
std::size_t checked_panel(int panel);
/// Throws unless each group has two or more panels, and no panel is named twice.
PanelCameras::Groups checked_links(const std::vector<std::vector<int>>& groups);

} // namespace transom::present
