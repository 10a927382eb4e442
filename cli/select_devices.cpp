// Finds the devices that `selftest` and `bench` are about.
#include "cli/child.hpp"
#include "cli/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace cli {
namespace {

using transom::Backend;
using transom::Survey;
using transom::Transport;

/// A SelectedDevice's fields, in a form that can leave the child process.
Json describe(const Survey& survey, const Survey::Runtime& runtime, const Options& options) {
    const int ordinal = runtime.backend == Backend::host ? 0 : options.device;
    Json found = {{"backend", runtime.backend}, {"ordinal", ordinal}};
    if (runtime.devices.empty()) {
        found["reason"] = runtime.problem;
        found["expected"] = options.backend.has_value();
    } else if (ordinal >= std::ssize(runtime.devices)) {
        found["reason"] = fmt::format("there is no device {}; `transom info` lists them", ordinal);
    } else {
        const Survey::ComputeDevice& device = runtime.devices.at(static_cast<std::size_t>(ordinal));
        found["compute_device"] = device.name;
        found["reason"] = device.transport ? device.transport_reason : device.problem;
        if (device.transport) {
            found["transport"] = *device.transport;
        }
        if (device.vulkan_device) {
            found["vulkan_device"] = survey.vulkan_devices.begin()[*device.vulkan_device].name;
        }
    }
    return found;
}

SelectedDevice as_selected_device(const Json& found) {
    SelectedDevice selected = {.backend = found.at("backend"),
                               .ordinal = found.at("ordinal"),
                               .compute_device = found.value("compute_device", ""),
                               .vulkan_device = found.value("vulkan_device", ""),
                               .reason = found.at("reason"),
                               .expected = found.value("expected", true)};
    if (found.contains("transport")) {
        selected.transport = found.at("transport").get<Transport>();
    }
    return selected;
}

} // namespace

std::vector<SelectedDevice> select_devices(const Options& options) {
    const auto is_wanted = [&](Backend backend) {
        return options.backend.value_or(backend) == backend;
    };
    // The survey opens a bridge on each device's best transport. If the driver does not survive
    // that, the lesser transports may still work.
    std::vector<const char*> transports = {nullptr};
    if (std::getenv("TRANSOM_TRANSPORT") == nullptr) {
        transports.insert(transports.end(), {"relayed", "staged"});
    }
    std::vector<SelectedDevice> found;
    std::string startup_failure;
    for (const char* transport : transports) {
        const auto look = [&](const MessageHandler& send) {
            if (transport != nullptr) {
                setenv("TRANSOM_TRANSPORT", transport, 1);
            }
            const Survey survey = transom::survey();
            for (const Survey::Runtime& runtime : survey.runtimes) {
                if (is_wanted(runtime.backend)) {
                    send(describe(survey, runtime, options));
                }
            }
        };
        const std::string problem =
            run_in_child(std::min(options.timeout, check_timeout), look,
                         [&](const Json& each) { found.push_back(as_selected_device(each)); });
        if (problem.empty()) {
            break;
        }
        found.clear();
        if (startup_failure.empty()) {
            startup_failure = "while opening the devices, " + problem;
        }
    }
    for (SelectedDevice& selected : found) {
        selected.startup_failure = startup_failure;
        if (!startup_failure.empty() && !selected.transport && selected.expected) {
            selected.reason = startup_failure + "; then " + selected.reason;
        }
    }
    if (found.empty()) {
        for (const Backend backend : {Backend::cuda, Backend::hip, Backend::host}) {
            if (is_wanted(backend)) {
                found.push_back({.backend = backend, .reason = startup_failure});
            }
        }
    }
    return found;
}

} // namespace cli
