#pragma once

#include "present/layers/placed.hpp"
#include "present/ui/controls.hpp"
#include "present/ui/meter.hpp"

namespace transom::present {

/// A window's panel: the figures, the buttons, the program's widgets and the layers.
struct Panel {
    /// What the user has asked for. Widgets set their values themselves.
    struct Wishes {
        bool toggles_pause = false;
        bool steps = false;
        bool toggles_recording = false;
        bool resets_cameras = false;
        bool toggles_flying = false;
        bool shows_other_layers = false;
        /// A constant was turned.
        bool needs_building = false;
        std::optional<double> budget = std::nullopt;
    };

    /// Inside an ImGui frame.
    void show();

    const Layers& layers;
    std::vector<std::shared_ptr<Control>> controls;
    Meter::Reading reading;
    Transport transport;
    /// Unset under `lockstep`, which it does not limit.
    std::optional<double> budget;
    /// Unset where pausing would stop the thread that has to answer the window.
    std::optional<bool> is_paused;
    /// Unset in 2D.
    std::optional<bool> is_flying;
    bool is_recording;
    std::string recording_status;
    /// What the cursor rests on, if anything.
    std::string hovered;

    Wishes wishes = {};

private:
    void show_buttons();
    void show_layers();
    void show_figures();
    void show_budget();
};

} // namespace transom::present
