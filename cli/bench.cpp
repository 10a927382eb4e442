#include "cli/benchmark.hpp"
#include "cli/child.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace cli {
namespace {

bool meets(const Condition& condition) {
    return condition.lower_is_better ? condition.value <= condition.target
                                     : condition.value >= condition.target;
}

std::string verdict_on(const Condition& condition, bool judged) {
    return judged
               ? fmt::format(", target at {} {}: {}", condition.lower_is_better ? "most" : "least",
                             condition.target, meets(condition) ? "met" : "MISSED")
               : "";
}

/// Measures, prints unless the output is JSON, and returns the JSON row.
Json measure(const Options& options, const SelectedDevice& selected, const Benchmark& benchmark) {
    const Figure figure = benchmark.measure({selected.backend, selected.ordinal, options.quick});
    const bool on_host = selected.backend == transom::Backend::host;
    const double target = on_host ? benchmark.host_target.value_or(0) : benchmark.gpu_target;
    const bool judged = !options.quick && target > 0;
    const Condition ratio = {"ratio", figure.ratio, benchmark.lower_is_better, target};
    const bool met = meets(ratio) && std::ranges::all_of(figure.conditions, meets);
    if (!options.json) {
        fmt::print(
            "  {:<16} ratio {:.3g} ({:.3g} to {:.3g}){}\n  {:<16} {:.4g} {} against {:.4g}: {}\n",
            benchmark.name, figure.ratio, figure.ratio_low, figure.ratio_high,
            verdict_on(ratio, judged), "", figure.value, figure.unit, figure.baseline,
            figure.against);
        for (const auto& [name, value] : figure.details) {
            fmt::print("  {:<16} {}: {:.4g}\n", "", name, value);
        }
        for (const Condition& condition : figure.conditions) {
            fmt::print("  {:<16} {}: {:.3g}{}\n", "", condition.name, condition.value,
                       verdict_on(condition, judged));
        }
        std::fflush(stdout);
    }
    Json row = {{"name", benchmark.name},
                {"backend", to_string(selected.backend)},
                {"value", figure.value},
                {"unit", figure.unit},
                {"baseline", figure.baseline},
                {"ratio", figure.ratio},
                {"spread", {figure.ratio_low, figure.ratio_high}},
                {"target", judged ? Json(target) : Json()},
                {"met", judged ? Json(met) : Json()},
                {"against", figure.against},
                {"device", selected.compute_device},
                {"vulkan_device", selected.vulkan_device},
                {"transport", to_string(*selected.transport)}};
    for (const auto& [name, value] : figure.details) {
        row[name] = value;
    }
    for (const Condition& condition : figure.conditions) {
        row[condition.name] = condition.value;
    }
    return row;
}

struct Outcome {
    /// Null if it was not measured.
    Json row;
    /// What went wrong, which may have been after the measurement.
    std::string reason;
    bool is_failure = true;
};

/// Each benchmark has a process of its own, so a hang or a crash costs one row.
Outcome measure_in_child(const Options& options, const SelectedDevice& selected,
                         const Benchmark& benchmark) {
    const auto work = [&](const MessageHandler& send) {
        if (selected.transport && !selected.startup_failure.empty()) {
            setenv("TRANSOM_TRANSPORT", to_string(*selected.transport), 1);
        }
        try {
            send({{"row", measure(options, selected, benchmark)}});
        } catch (const NoBaseline& missing_tool) {
            send({{"reason", missing_tool.what()}, {"is_failure", !options.only.empty()}});
        } catch (const std::exception& error) {
            send({{"reason", error.what()}});
        }
    };
    Outcome outcome = {.reason = "it exited early"};
    const std::string problem = run_in_child(options.timeout, work, [&](const Json& message) {
        outcome = {message.value("row", Json()), message.value("reason", ""),
                   message.value("is_failure", true)};
    });
    return problem.empty() ? outcome : Outcome{outcome.row, problem};
}

bool is_chosen(const Options& options, const Benchmark& benchmark) {
    return (options.only.empty() || std::ranges::count(options.only, benchmark.name) > 0) &&
           std::ranges::count(options.skip, benchmark.name) == 0;
}

} // namespace

int bench(const Options& options) {
    const SavedRows saved(options.save);
    Json results = Json::array();
    Json missing = Json::array();
    bool failed = false;
    for (const SelectedDevice& selected : select_devices(options)) {
        const char* backend = to_string(selected.backend);
        const auto give_up = [&](const Json& name, const std::string& reason, bool is_failure) {
            missing.push_back({{"name", name}, {"backend", backend}, {"reason", reason}});
            saved.add(missing.back());
            failed = failed || is_failure;
            if (is_failure || !options.json) {
                fmt::print(is_failure ? stderr : stdout, "{}{}: not measured: {}\n", backend,
                           name.is_null() ? "" : " " + name.get<std::string>(), reason);
            }
        };
        if (!selected.transport) {
            give_up(nullptr, selected.reason, selected.expected);
            continue;
        }
        if (!options.json) {
            fmt::print("{}: {} to {}, {}\n", backend, selected.compute_device,
                       selected.vulkan_device, to_string(*selected.transport));
        }
        if (!selected.startup_failure.empty()) {
            give_up(nullptr,
                    fmt::format("{}; using {}", selected.startup_failure,
                                to_string(*selected.transport)),
                    true);
        }
        for (const Benchmark& benchmark : benchmarks()) {
            if (!is_chosen(options, benchmark)) {
                continue;
            }
            const Outcome outcome = measure_in_child(options, selected, benchmark);
            if (!outcome.row.is_null()) {
                results.push_back(outcome.row);
                saved.add(outcome.row);
            }
            if (!outcome.reason.empty()) {
                give_up(benchmark.name, outcome.reason, outcome.is_failure);
            }
        }
    }
    if (options.json) {
        print({{"results", results}, {"not_measured", missing}, {"quick", options.quick}});
    }
    return failed ? 1 : 0;
}

} // namespace cli
