#include "bench/rounds.hpp"

#include <algorithm>
#include <cmath>

namespace bench {

double percentile(std::vector<double> samples, double fraction) {
    std::ranges::sort(samples);
    const double rank = std::ceil(fraction * static_cast<double>(samples.size()));
    return samples.at(static_cast<std::size_t>(std::max(rank, 1.0)) - 1);
}

Figure compare(const Settings& settings, Figure labels, const std::function<double()>& ours,
               const std::function<double()>& baseline, int rounds) {
    ours();
    baseline();
    std::vector<double> values;
    std::vector<double> baselines;
    std::vector<double> ratios;
    for (int round = 0; round < (settings.quick ? 1 : rounds); ++round) {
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
