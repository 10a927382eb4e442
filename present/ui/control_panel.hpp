#pragma once

#include "present/camera/area.hpp"
#include "present/layers/listed_layer.hpp"
#include "present/ui/controls.hpp"
#include "present/ui/rate_meter.hpp"

#include <set>

namespace transom::present {

/// The control panel of a window or a page: buttons, the program's widgets, the layers and some
/// statistics. The viewer fills one in for each update, shows it, and then carries out `actions`.
/// It also takes back the layers' choices, `unfolded` and `is_folded`, which the user edits in
/// place.
struct ControlPanel {
    /// What the user asked for. Widgets are not here, as they set their values directly.
    struct UiActions {
        bool toggles_pause = false;
        bool steps = false;
        bool toggles_recording = false;
        bool saves = false;
        bool resets_cameras = false;
        bool toggles_flying = false;
        /// A widget changed a specialisation constant, so the reloader has a pipeline to build.
        bool needs_building = false;
        std::optional<double> budget = std::nullopt;
    };

    /// Call it inside a frame of a Ui. With an empty area it shows only the tooltip.
    void show(const Area& area);

    Layers layers;
    /// One for each layer.
    const std::vector<Report>& reports;
    /// The ids of the layers whose controls are shown.
    std::set<std::uint64_t> unfolded;
    /// Whether it is only a strip, with the button that opens it.
    bool is_folded;
    std::vector<std::shared_ptr<Control>> controls;
    RateMeter::Rates rates;
    std::uint64_t bytes_allocated;
    Transport transport;
    /// Unset under `lockstep` pacing, where the budget does not apply.
    std::optional<double> budget;
    /// Unset if pausing is unavailable, as it would block the thread that handles window events.
    std::optional<bool> is_paused;
    /// Whether anyone has paused the simulation.
    bool is_held;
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
    void show_layer(ListedLayer& layer, const Report& report);
    void show_figures();
    void show_budget();
};

} // namespace transom::present
