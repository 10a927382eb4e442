#pragma once

#include "present/layers/findings.hpp"

#include <transom/layer_stats.hpp>

#include <atomic>
#include <mutex>

namespace transom::present {

/// Passes a layer's findings from the render thread to the program. It outlives a change of the
/// layer's options. Thread-safe.
class LatestFindings {
public:
    /// True the first time that the camera leaves out any element.
    bool set(const Findings& findings);

    /// From then on `is_asked_for`.
    [[nodiscard]] LayerStats stats();
    /// Whether the program reads the stats, so that every picture has to measure them.
    [[nodiscard]] bool is_asked_for() const noexcept { return is_asked_for_; }

private:
    std::mutex mutex_;
    LayerStats stats_;
    bool had_strays_ = false;
    std::atomic<bool> is_asked_for_ = false;
};

} // namespace transom::present
