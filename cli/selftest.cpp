#include "cli/checks.hpp"
#include "cli/child.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace cli {
namespace {

using transom::Pacing;
using transom::Transport;

constexpr std::array status_names = {"pass", "fail", "skip", "inconclusive"};

class Report {
public:
    explicit Report(const Options& options) : json_(options.json), saved_(options.save) {}

    void add(const SelectedDevice& selected, Transport transport, Pacing pacing, const char* check,
             const Verdict& verdict) {
        const char* status = status_names.at(static_cast<std::size_t>(verdict.status));
        ++counts_.at(static_cast<std::size_t>(verdict.status));
        rows_.push_back({{"backend", to_string(selected.backend)},
                         {"transport", to_string(transport)},
                         {"pacing", to_string(pacing)},
                         {"check", check},
                         {"status", status},
                         {"reason", verdict.reason},
                         {"device", selected.compute_device},
                         {"vulkan_device", selected.vulkan_device}});
        saved_.add(rows_.back());
        if (!json_ && selected.transport) {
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
    SavedRows saved_;
    Json rows_ = Json::array();
    std::array<int, status_names.size()> counts_ = {};
};

/// The child's part: opens a bridge, and sends a verdict on that and then on each check.
void send_verdicts(const MessageHandler& send, const SelectedDevice& selected,
                   const transom::BridgeOptions& bridge, std::span<const Check> due) {
    const auto attempt = [&](const std::function<Verdict()>& body) {
        Verdict verdict{};
        try {
            verdict = body();
        } catch (const std::exception& error) {
            verdict = {Status::fail, error.what()};
        }
        send({{"status", verdict.status}, {"reason", verdict.reason}});
        return verdict.status;
    };
    CheckContext context;
    const Status setup = attempt([&]() -> Verdict {
        context.queue = probe::Queue::open(selected.backend, selected.ordinal);
        context.bridge.emplace(context.queue->stream(), bridge);
        return {Status::pass, ""};
    });
    if (setup == Status::pass) {
        for (const Check& check : due) {
            attempt([&] { return check.run(context); });
        }
    }
}

/// Why a transport cannot be tried, if it cannot.
std::optional<Verdict> obstacle(const SelectedDevice& selected, Transport transport) {
    if (!selected.transport) {
        return Verdict{selected.expected ? Status::fail : Status::skip, selected.reason};
    }
    // The enumerators go from the best to the worst.
    if (transport >= *selected.transport) {
        return std::nullopt;
    }
    if (selected.startup_failure.empty()) {
        return Verdict{Status::skip, selected.reason};
    }
    return transport == Transport::shared && selected.backend != transom::Backend::cuda
               ? Verdict{Status::skip, "only CUDA can share semaphores"}
               : Verdict{Status::fail, selected.startup_failure};
}

/// The checks share a process and a bridge until one hangs or crashes. The rest then get new ones.
void run_checks(Report& report, const Options& options, const SelectedDevice& selected,
                Transport transport, Pacing pacing) {
    const auto add = [&](const char* name, const Verdict& verdict) {
        report.add(selected, transport, pacing, name, verdict);
    };
    if (const std::optional<Verdict> verdict = obstacle(selected, transport)) {
        add("setup", *verdict);
        return;
    }
    std::span<const Check> due = checks();
    const auto conclude_check = [&](const Verdict& verdict) {
        add(due.front().name, verdict);
        due = due.subspan(1);
    };
    while (!due.empty()) {
        std::optional<Verdict> setup;
        const std::string problem = run_in_child(
            options.timeout,
            [&](const MessageHandler& send) {
                send_verdicts(send, selected, {pacing, transport}, due);
            },
            [&](const Json& message) {
                const Verdict verdict = {message.at("status"), message.at("reason")};
                setup ? conclude_check(verdict) : void(setup = verdict);
            });
        const Verdict crash = {Status::fail, problem.empty() ? "it exited early" : problem};
        if (!setup || setup->status != Status::pass) {
            add("setup", setup.value_or(crash));
            return;
        }
        if (!due.empty()) {
            conclude_check(crash);
        } else if (!problem.empty()) {
            add("exit", crash);
        }
    }
}

} // namespace

int selftest(const Options& options) {
    // The selftest tries each transport itself.
    unsetenv("TRANSOM_TRANSPORT");
    Report report(options);
    for (const SelectedDevice& selected : select_devices(options)) {
        if (!options.json) {
            fmt::print("{}: {}\n", to_string(selected.backend),
                       selected.transport
                           ? selected.compute_device + " to " + selected.vulkan_device
                           : selected.reason);
        }
        if (selected.transport && !selected.startup_failure.empty()) {
            fmt::print(stderr, "transom: {}; {} goes on with {}\n", selected.startup_failure,
                       to_string(selected.backend), to_string(*selected.transport));
        }
        for (const Transport transport :
             {Transport::shared, Transport::relayed, Transport::staged}) {
            if (options.transport.value_or(transport) == transport) {
                run_checks(report, options, selected, transport, Pacing::latest);
                run_checks(report, options, selected, transport, Pacing::lockstep);
            }
        }
    }
    return report.finish();
}

} // namespace cli
