#pragma once

#include "present/layers/layer_instance.hpp"
#include "present/ui/area.hpp"
#include "present/ui/controls.hpp"
#include "present/ui/rate_meter.hpp"

namespace transom::present {

/// The control panel of a window or a page: buttons, the program's widgets, the layers and some
/// statistics. The viewer fills one in for each update, shows it, and then carries out `actions`.
struct ControlPanel {
    /// What the user asked for. Widgets are not here, as they set their values directly.
    struct UiActions {
        bool toggles_pause = false;
        bool steps = false;
        bool toggles_recording = false;
        bool saves = false;
        bool resets_cameras = false;
        bool toggles_flying = false;
        bool shows_other_layers = false;
        /// A widget changed a specialisation constant, so the reloader has a pipeline to build.
        bool needs_building = false;
        std::optional<double> budget = std::nullopt;
    };

    /// Call it inside an ImGui frame. Returns what the panel covers.
    Area show();

    const Layers& layers;
    std::vector<std::shared_ptr<Control>> controls;
    RateMeter::Rates rates;
    std::uint64_t bytes_allocated;
    Transport transport;
    /// Unset under `lockstep` pacing, where the budget does not apply.
    std::optional<double> budget;
    /// Unset if pausing is unavailable, as it would block the thread that handles window events.
    std::optional<bool> is_paused;
    /// Why no new pictures are coming, unless the Pause button already shows the reason.
    std::string hold_up;
    /// Unset in 2D.
    std::optional<bool> is_flying;
    /// Whether to show the Record and Save buttons.
    bool writes_files;
    bool is_recording;
    std::string recording_status;
    bool is_saving;
    std::string saving_status;
    /// The tooltip for the element under the cursor, or empty.
    std::string hovered;

    UiActions actions = {};

private:
    void show_buttons();
    void show_layers();
    void show_figures();
    void show_budget();
};

} // namespace transom::present
