#pragma once

#include "present/cost_meter.hpp"
#include "present/ui/controls.hpp"
#include "present/viewer/capture_queue.hpp"
#include "present/viewer/layer_list.hpp"
#include "present/viewer/lifetime.hpp"
#include "present/viewer/options.hpp"

namespace transom::present {

/// What the program's threads and the render loop both use. Each part is thread-safe by itself.
struct Shared {
    Shared(const Bridge& bridge, ViewerOptions given)
        : options(checked_options(std::move(given))), subscription(bridge, true),
          stage(checked_size("viewer", options.width, options.height, subscription.gpu())) {}

    const ViewerOptions options;
    interop::Subscription subscription;
    Lifetime lifetime{subscription};
    CostMeter costs{subscription};
    /// The panel's slider changes it.
    std::atomic<double> budget = *options.budget;

    /// That the layers would look different, and that the widgets would.
    ChangeFlag restyled{subscription};
    ChangeFlag widgets_changed{subscription};

    Stage stage;
    Controls controls{[this] { widgets_changed.raise(); }};
    Reloader reloader;
    LayerList layers{subscription, stage, reloader, restyled};
    CaptureQueue captures;
};

} // namespace transom::present
