#pragma once

#include "present/render/cost_meter.hpp"
#include "present/ui/controls.hpp"
#include "present/viewer/capture_queue.hpp"
#include "present/viewer/layer_list.hpp"
#include "present/viewer/lifetime.hpp"
#include "present/viewer/options.hpp"
#include "present/viewer/ranks/seat.hpp"

namespace transom::present {

/// The state that both the program's threads and the render loop use. Each member is thread-safe by
/// itself, and there is no lock over the whole.
struct SharedState {
    SharedState(const Bridge& bridge, ViewerOptions given)
        : options(checked_options(std::move(given))), subscription(bridge, true),
          owned_viewports(std::make_shared<Viewports>(
              checked_size("viewer", options.width, options.height, subscription))) {
        furnish();
    }
    /// For a guest, the second viewer that `transom attach` opens on a job's bridge (attached.hpp).
    /// The job's own state must outlive it.
    SharedState(SharedState& job, ViewerOptions given)
        : original(&job), options(std::move(given)), subscription(job.subscription, true),
          owned_viewports(std::make_shared<Viewports>(job.viewports.extent())),
          controls(job.controls) {
        viewports.copy_cameras(job.viewports);
        furnish();
    }

    /// Makes room for the plots and the caption as they are now, and has them drawn.
    void note_controls() {
        if (const std::size_t extras =
                2 * controls->plots().count() + (controls->has_caption() ? 1 : 0);
            furnished_extras_.exchange(extras) != extras) {
            furnish();
            subscription.wake();
        }
        widgets_changed.raise();
    }

    /// In a guest, the viewer whose layers and widgets it mirrors. Null otherwise.
    SharedState* const original = nullptr;
    const ViewerOptions options;
    interop::Subscription subscription;
    Lifetime lifetime{subscription, original != nullptr};
    CostMeter costs{subscription};
    /// Starts as the option, and follows the control panel's slider.
    std::atomic<double> budget = *options.budget;

    /// The first is raised when a shader's parameter changes or it is reloaded, and the second when
    /// a widget or a plot changes.
    ChangeFlag parameters_changed{subscription};
    ChangeFlag widgets_changed{subscription};
    /// Counts changes to widgets and plots. Guests compare it, as they cannot share the flag.
    std::atomic<std::uint64_t> control_changes = 0;

    /// A joint picture can outlive the viewer that has asked for it.
    const std::shared_ptr<Viewports> owned_viewports;
    Viewports& viewports = *owned_viewports;
    const std::shared_ptr<Controls> controls = std::make_shared<Controls>([this] {
        ++control_changes;
        note_controls();
    });
    Reloader reloader;
    LayerList layers{subscription, viewports, reloader, parameters_changed, options.ui};
    CaptureQueue captures;
    /// Null unless this is rank 0 of a viewer that spans ranks. It is set before any thread starts.
    std::shared_ptr<Seat> seat;

private:
    void furnish() {
        const std::size_t plots = controls->plots().count();
        const bool has_caption = controls->has_caption();
        viewports.furnish([&](Furnishing& furnishing) {
            furnishing.has_ui = options.ui;
            furnishing.has_axes = options.axes;
            furnishing.plots = plots;
            furnishing.has_caption = has_caption;
        });
    }

    /// Changes with the number of plots and with having a caption, so that plotting takes no other
    /// lock.
    std::atomic<std::size_t> furnished_extras_ = 0;
};

} // namespace transom::present
