// What rank 0 tells the others about a picture.
#pragma once

#include "present/layers/listed_layer.hpp"
#include "present/ranks/fields.hpp"

namespace transom::present {

/// What rank 0's user and program have chosen for a layer.
struct LayerSetting {
    bool is_visible = true;
    Style style = {};
    bool wants_histogram = false;
    std::vector<std::pair<std::string, std::vector<double>>> parameters = {};
};

/// As `PanelContext` has them.
struct PanelSetting {
    VkRect2D area;
    ViewMatrices matrices;
    glm::vec2 cursor = {};
    std::uint32_t buttons = 0;
    bool has_frames_camera = false;
};

struct Order {
    /// Whether it has turned out that the last picture will do.
    bool is_withdrawn = true;
    VkExtent2D extent = {};
    float pixel_scale = 1;
    float seconds = 0;
    bool is_on_dark = true;
    bool antialiases = false;
    std::optional<std::size_t> picked_panel = std::nullopt;
    /// Until the cameras have been fitted to the whole.
    std::vector<PanelSetting> panels = {};
    std::vector<LayerSetting> layers = {};
};

/// What follows from fitting the cameras.
struct Framed {
    /// As `DrawnLayer` has them.
    struct Layer {
        bool lies_behind;
        bool has_strays_outside;
    };

    std::vector<PanelSetting> panels = {};
    std::vector<Layer> layers = {};
};

inline auto fields(Archived, LayerSetting& setting) {
    auto& [is_visible, style, wants_histogram, parameters] = setting;
    return std::tie(is_visible, style, wants_histogram, parameters);
}

inline auto fields(Archived, Order& order) {
    auto& [is_withdrawn, extent, pixel_scale, seconds, is_on_dark, antialiases, picked_panel,
           panels, layers] = order;
    return std::tie(is_withdrawn, extent, pixel_scale, seconds, is_on_dark, antialiases,
                    picked_panel, panels, layers);
}

inline auto fields(Archived, Framed& framed) {
    return std::tie(framed.panels, framed.layers);
}

/// Of all that must be the same on every rank. The first has all that decides a layer's
/// collectives.
std::uint64_t signature_of(const LayerSpec& spec);
std::uint64_t signature_of(const Layers& layers);

} // namespace transom::present
