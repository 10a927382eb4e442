// Divides a picture between the data and its margins, so that nothing covers anything. It is plain
// logic.
//
// Margins are measured in font sizes, and never by the text that goes into them. So the data's area
// is known before anything is drawn, and stays put while the numbers on a colour bar change.
#pragma once

#include "present/camera/area.hpp"
#include "present/camera/arrangement.hpp"
#include "present/camera/view_matrices.hpp"

#include <array>
#include <vector>

namespace transom::present {

/// What needs a margin.
struct Furnishing {
    enum class Controls { none, folded, open };

    struct Panel {
        std::size_t bars = 0;
        bool has_tags = false;

        bool operator==(const Panel&) const = default;
    };

    /// Without it, only the rows and the columns count.
    bool has_ui = false;
    bool has_axes = false;
    bool has_caption = false;
    Controls controls = Controls::none;
    std::array<Panel, most_panels> panels = {};
    /// Colour bars that serve several panels.
    std::size_t shared_bars = 0;
    std::size_t plots = 0;
    /// The length of each line of the errors.
    std::vector<std::size_t> error_lines = {};
    Arrangement arrangement = {};

    bool operator==(const Furnishing&) const = default;
};

/// All areas lie on whole pixels. That of something which has been left out is empty or missing.
struct PictureLayout {
    struct Panel {
        /// With its margins.
        Area cell;
        Area data;
        /// For its title and its tags. A single panel with no title has the caption there.
        Area header = {};
        std::vector<Area> bars = {};
        /// The one that the program gave, if any.
        std::string title = {};

        bool operator==(const Panel&) const = default;
    };

    /// What text is enlarged by.
    float scale = 1;
    bool has_axes = false;
    std::vector<Panel> panels = {};
    Area controls = {};
    Area caption = {};
    Area errors = {};
    std::vector<Area> shared_bars = {};
    std::vector<Area> plots = {};

    bool operator==(const PictureLayout&) const = default;
};

/// In pixels.
float font_size(float scale) noexcept;

/// Where the margins would leave the data under a third of a side, text gets smaller. If that is
/// not enough, plots are left out, and then axes, colour bars and headers.
PictureLayout lay_out(const Furnishing& furnishing, std::size_t panels, VkExtent2D picture,
                      float pixel_scale);

} // namespace transom::present
