#include "bench/rounds.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

template <Figure (*Measure)(const Settings&, Scene), Scene Shown>
Figure of(const Settings& settings) {
    return Measure(settings, Shown);
}

} // namespace

const std::vector<Benchmark>& benchmarks() {
    static const std::vector<Benchmark> all = {
        {"watched_field", of<watched, Scene::field>, false, 0.88, 0.99},
        {"watched_points", of<watched, Scene::points>, false, 0.88, 0.88},
        {"watched_volume", of<watched, Scene::volume>, false, 0.88, 0.88},
        {"unwatched_field", of<unwatched, Scene::field>, false, 0.98, 0.99},
        {"unwatched_points", of<unwatched, Scene::points>, false, 0.98, 0.99},
        {"unwatched_volume", of<unwatched, Scene::volume>, false, 0.98, 0.99},
        {"handoff", handoff, true, 0.01, 0.05},
        {"handoff_scaling", handoff_scaling, true, 1.5, 1.5},
        {"frame", frame, true, 1.15, 1.15},
        {"producer_share", producer_share, false, 0.95, 0.97},
        {"vs_lockstep", vs_lockstep, false, 15, 15},
        {"vs_host_copy", vs_host_copy, false, std::nullopt, 12},
        {"latency", latency, true, 1.25, 1.25},
        {"reload", reload, true, 1, 1},
        {"points", points, false, 4, 4},
        {"points_scaling", points_scaling, true, 10, 10}};
    return all;
}

double percentile(std::vector<double> samples, double fraction) {
    std::ranges::sort(samples);
    const double rank = std::ceil(fraction * static_cast<double>(samples.size()));
    return samples.at(static_cast<std::size_t>(std::max(rank, 1.0)) - 1);
}

Figure compare(const Settings& settings, Figure labels, const std::function<double()>& ours,
               const std::function<double()>& baseline) {
    ours();
    baseline();
    std::vector<double> values;
    std::vector<double> baselines;
    std::vector<double> ratios;
    for (int round = 0; round < (settings.quick ? 1 : 7); ++round) {
        values.push_back(ours());
        baselines.push_back(baseline());
        ratios.push_back(values.back() / baselines.back());
    }
    labels.value = percentile(values, 0.5);
    labels.baseline = percentile(baselines, 0.5);
    labels.ratio = labels.value / labels.baseline;
    labels.ratio_low = percentile(ratios, 0);
    labels.ratio_high = percentile(ratios, 1);
    return labels;
}

double rate(const Settings& settings, const std::function<void()>& step,
            const std::function<void()>& finish) {
    const Clock::time_point start = Clock::now();
    int steps = 0;
    for (; steps < 2 || Clock::now() - start < round_length(settings); ++steps) {
        step();
    }
    finish();
    return steps / seconds_since(start);
}

} // namespace bench
