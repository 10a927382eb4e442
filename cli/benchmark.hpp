// What `transom bench` needs of a benchmark. bench/ implements it, and the command knows nothing
// else of that folder. docs/performance.md gives each figure's method.
#pragma once

#include <transom/error.hpp>
#include <transom/stream.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cli {

struct BenchmarkSettings {
    transom::Backend backend = transom::Backend::host;
    int ordinal = 0;
    /// Shortens every run. It shows that the benchmarks work, and little else.
    bool quick = false;
};

/// A further target that a figure has to meet.
struct Condition {
    std::string name;
    double value;
    bool lower_is_better;
    double target;
};

/// Each round measures Transom and then the baseline, and the first round is not counted.
struct Figure {
    std::string unit = {};
    /// What the baseline is.
    std::string against = {};
    /// Medians over the rounds.
    double value = 0;
    double baseline = 0;
    double ratio = 0;
    /// The lowest and the highest round.
    double ratio_low = 0;
    double ratio_high = 0;
    /// Further figures that go with it, by name.
    std::vector<std::pair<std::string, double>> details = {};
    std::vector<Condition> conditions = {};
};

/// A program that a baseline runs is not installed, which is no fault of the bridge.
struct NoBaseline : transom::Error {
    using Error::Error;
};

struct Benchmark {
    const char* name;
    /// Throws transom::Error if it cannot be measured here.
    Figure (*measure)(const BenchmarkSettings&);
    bool lower_is_better;
    /// For the ratio.
    std::optional<double> host_target;
    double gpu_target;
};

/// In the order in which they run. bench/benchmarks.cpp defines it.
const std::vector<Benchmark>& benchmarks();

} // namespace cli
