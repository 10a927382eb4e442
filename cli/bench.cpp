#include "bench/bench.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace cli {
namespace {

/// Measures, prints unless the output is JSON, and returns the JSON row.
Json measure(const Options& options, const Subject& subject, const bench::Benchmark& benchmark) {
    const bench::Figure figure =
        benchmark.measure({subject.backend, subject.ordinal, options.quick});
    const bool on_host = subject.backend == transom::Backend::host;
    const double target = on_host ? benchmark.host_target.value_or(0) : benchmark.gpu_target;
    const bool judged = !options.quick && target > 0;
    const bool met = benchmark.lower_is_better ? figure.ratio <= target : figure.ratio >= target;
    if (!options.json) {
        const std::string verdict =
            judged
                ? fmt::format(", target at {} {}: {}", benchmark.lower_is_better ? "most" : "least",
                              target, met ? "met" : "MISSED")
                : "";
        fmt::print(
            "  {:<16} ratio {:.3g} ({:.3g} to {:.3g}){}\n  {:<16} {:.4g} {} against {:.4g}: {}\n",
            benchmark.name, figure.ratio, figure.ratio_low, figure.ratio_high, verdict, "",
            figure.value, figure.unit, figure.baseline, figure.against);
        for (const auto& [name, value] : figure.details) {
            fmt::print("  {:<16} {}: {:.4g}\n", "", name, value);
        }
        std::fflush(stdout);
    }
    Json row = {{"name", benchmark.name},
                {"backend", to_string(subject.backend)},
                {"value", figure.value},
                {"unit", figure.unit},
                {"baseline", figure.baseline},
                {"ratio", figure.ratio},
                {"spread", {figure.ratio_low, figure.ratio_high}},
                {"target", judged ? Json(target) : Json()},
                {"met", judged ? Json(met) : Json()},
                {"against", figure.against},
                {"device", subject.compute_device},
                {"vulkan_device", subject.vulkan_device},
                {"transport", to_string(*subject.transport)}};
    for (const auto& [name, value] : figure.details) {
        row[name] = value;
    }
    return row;
}

} // namespace

int bench(const Options& options) {
    Json results = Json::array();
    Json missing = Json::array();
    bool failed = false;
    for (const Subject& subject : subjects(options)) {
        const char* backend = to_string(subject.backend);
        const auto give_up = [&](const Json& name, const std::string& reason, bool is_failure) {
            missing.push_back({{"name", name}, {"backend", backend}, {"reason", reason}});
            failed = failed || is_failure;
            if (is_failure || !options.json) {
                fmt::print(is_failure ? stderr : stdout, "{}{}: not measured: {}\n", backend,
                           name.is_null() ? "" : " " + name.get<std::string>(), reason);
            }
        };
        if (!subject.transport) {
            give_up(nullptr, subject.reason, subject.expected);
            continue;
        }
        if (!options.json) {
            fmt::print("{}: {} to {}, {}\n", backend, subject.compute_device, subject.vulkan_device,
                       to_string(*subject.transport));
        }
        for (const bench::Benchmark& benchmark : bench::benchmarks()) {
            if (options.only.empty() || std::ranges::count(options.only, benchmark.name) > 0) {
                try {
                    results.push_back(measure(options, subject, benchmark));
                } catch (const bench::NoBaseline& missing_tool) {
                    give_up(benchmark.name, missing_tool.what(), !options.only.empty());
                } catch (const transom::Error& error) {
                    give_up(benchmark.name, error.what(), true);
                }
            }
        }
    }
    if (options.json) {
        print({{"results", results}, {"not_measured", missing}, {"quick", options.quick}});
    }
    return failed ? 1 : 0;
}

} // namespace cli
