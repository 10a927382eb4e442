// What the benchmarks share: timing in rounds, and the functions that measure.
#pragma once

#include "base/seconds.hpp"
#include "cli/benchmark.hpp"

#include <chrono>
#include <functional>

namespace bench {

using Clock = std::chrono::steady_clock;
using Settings = cli::BenchmarkSettings;
using cli::Figure;
using cli::NoBaseline;
using transom::Seconds;

/// Where a timer stands in for a display.
constexpr Seconds refresh{1.0 / 60};

inline double seconds_since(Clock::time_point start) {
    return Seconds(Clock::now() - start).count();
}

/// How long one side of a round should take.
inline Seconds round_length(const Settings& settings) {
    return Seconds(settings.quick ? 0.05 : 0.5);
}

double percentile(std::vector<double> samples, double fraction);

/// Alternates the two, so that a machine that drifts treats them alike. A target with a narrow
/// margin needs more `rounds`.
Figure compare(const Settings& settings, Figure labels, const std::function<double()>& ours,
               const std::function<double()>& baseline, int rounds = 7);

/// Repeats `step` for a round, at least twice, then calls `finish`. Returns steps a second.
double rate(const Settings& settings, const std::function<void()>& step,
            const std::function<void()>& finish);

/// A 1280 x 720 field, a million points, or 64 x 64 x 64 voxels.
enum class Scene { field, points, volume };
/// Points have a benchmark of their own.
enum class Layer {
    image,
    surface,
    lines,
    mesh,
    arrows,
    volume,
    cells,
    cut_cells,
    instances,
    stretched_image,
    stretched_volume
};

Figure watched(const Settings& settings, Scene scene);
Figure unwatched(const Settings& settings, Scene scene);
Figure handoff(const Settings& settings);
Figure handoff_scaling(const Settings& settings);
Figure frame(const Settings& settings);
Figure vs_host_copy(const Settings& settings);
Figure producer_share(const Settings& settings);
Figure vs_lockstep(const Settings& settings);
Figure latency(const Settings& settings);
Figure points(const Settings& settings);
Figure points_scaling(const Settings& settings);
Figure antialiasing(const Settings& settings);
Figure points_4k(const Settings& settings);
Figure hovering(const Settings& settings);
Figure large_image(const Settings& settings);
Figure instances(const Settings& settings);
Figure splats(const Settings& settings);
Figure splats_scaling(const Settings& settings);
Figure scaling(const Settings& settings, Layer layer);
Figure reload(const Settings& settings);

} // namespace bench
