#pragma once

#include "base/seconds.hpp"

#include <cstdint>

namespace transom::interop {

/// What a bridge's producers have done, from which a viewer works out how busy the device is. The
/// times are totals since the bridge was made.
struct Activity {
    /// For how long streams have had work queued, added up. Zero for host code.
    Seconds streaming = {};
    /// The time spent on copies for the viewers' sake, and the part of it that budgets cover.
    Seconds copying = {};
    Seconds budgeted_copying = {};
    /// Calls of `wants_frame`, and frames that began a step without one.
    std::uint64_t steps = 0;
    /// See `StallMeter::contention`.
    double contention = 0;
    bool is_paused = false;
    int active_consumers = 0;
};

} // namespace transom::interop
