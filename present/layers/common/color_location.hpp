#pragma once

#include "present/layers/layer.hpp"

namespace transom::present {

/// Something that a layer's colours could be of.
struct ColorSite {
    Location location;
    /// For errors: "vertices", "faces" and so on.
    const char* name;
    std::vector<std::size_t> shape;

    [[nodiscard]] std::size_t count() const noexcept;
};

/// The site that the user has named, or else the only one whose count fits the colours. Throws the
/// layer's error if there is none, or several. `option` and `choice` name the two options in those.
const ColorSite& locate_colors(const LayerSpec& layer, const View& colors, Location named,
                               const std::vector<ColorSite>& sites, const char* option = "color",
                               const char* choice = "color_on");

} // namespace transom::present
