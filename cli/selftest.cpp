#include "cli/checks.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <future>

namespace cli {
namespace {

using transom::Pacing;
using transom::Transport;

constexpr std::chrono::seconds patience{20};
constexpr std::array status_names = {"pass", "fail", "skip", "inconclusive"};

class Report {
public:
    explicit Report(bool json) : json_(json) {}

    void add(const Subject& subject, Transport transport, Pacing pacing, const char* check,
             const Verdict& verdict) {
        const char* status = status_names.at(static_cast<std::size_t>(verdict.status));
        ++counts_.at(static_cast<std::size_t>(verdict.status));
        rows_.push_back({{"backend", to_string(subject.backend)},
                         {"transport", to_string(transport)},
                         {"pacing", to_string(pacing)},
                         {"check", check},
                         {"status", status},
                         {"reason", verdict.reason},
                         {"device", subject.compute_device},
                         {"vulkan_device", subject.vulkan_device}});
        if (!json_ && subject.transport) {
            fmt::print("  {:<8}{:<9}{:<11}{:<5} {}\n", to_string(transport), to_string(pacing),
                       check, status, verdict.reason);
            std::fflush(stdout);
        }
    }

    /// Returns the exit status.
    [[nodiscard]] int finish() const {
        const auto& [passed, failed, skipped, inconclusive] = counts_;
        if (json_) {
            print({{"results", rows_}});
        } else {
            fmt::print("{} passed, {} failed, {} inconclusive, {} skipped\n", passed, failed,
                       inconclusive, skipped);
            std::fflush(stdout);
        }
        if (failed > 0) {
            fmt::print(stderr,
                       "transom: {} checks failed; TRANSOM_TRANSPORT picks a transport that "
                       "passes, and `transom info` names what is missing\n",
                       failed);
        }
        return failed > 0 ? 1 : 0;
    }

private:
    bool json_;
    Json rows_ = Json::array();
    std::array<int, status_names.size()> counts_ = {};
};

void run_checks(Report& report, const Subject& subject, Transport transport, Pacing pacing) {
    // A driver that hangs cannot be interrupted, so the report is finished without it.
    const auto attempt = [&](const char* name, const std::function<Verdict()>& body) {
        auto outcome = std::async(std::launch::async, body);
        if (outcome.wait_for(patience) == std::future_status::timeout) {
            report.add(subject, transport, pacing, name,
                       {Status::fail, fmt::format("it hung for {} seconds", patience.count())});
            std::_Exit(report.finish());
        }
        try {
            return outcome.get();
        } catch (const std::exception& error) {
            return Verdict{Status::fail, error.what()};
        }
    };
    Trial trial;
    const Verdict setup = attempt("setup", [&]() -> Verdict {
        // The enumerators go from the best to the worst.
        if (!subject.transport || transport < *subject.transport) {
            return {!subject.transport && subject.expected ? Status::fail : Status::skip,
                    subject.reason};
        }
        trial.queue = probe::Queue::open(subject.backend, subject.ordinal);
        trial.bridge.emplace(trial.queue->stream(), transom::BridgeOptions{pacing, transport});
        return {Status::pass, ""};
    });
    if (setup.status != Status::pass) {
        report.add(subject, transport, pacing, "setup", setup);
        return;
    }
    for (const Check& check : checks()) {
        report.add(subject, transport, pacing, check.name,
                   attempt(check.name, [&] { return check.run(trial); }));
    }
}

} // namespace

int selftest(const Options& options) {
    // It tries each transport itself.
    unsetenv("TRANSOM_TRANSPORT");
    Report report(options.json);
    for (const Subject& subject : subjects(options)) {
        if (!options.json) {
            fmt::print("{}: {}\n", to_string(subject.backend),
                       subject.transport ? subject.compute_device + " to " + subject.vulkan_device
                                         : subject.reason);
        }
        for (const Transport transport :
             {Transport::shared, Transport::relayed, Transport::staged}) {
            run_checks(report, subject, transport, Pacing::latest);
            run_checks(report, subject, transport, Pacing::lockstep);
        }
    }
    return report.finish();
}

} // namespace cli
