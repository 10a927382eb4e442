#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cli {
namespace {

using transom::Survey;

Json or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json as_json(const Survey& survey) {
    Json vulkan = Json::array();
    for (const Survey::VulkanDevice& device : survey.vulkan_devices) {
        vulkan.push_back({{"index", vulkan.size()},
                          {"name", device.name},
                          {"type", device.type},
                          {"driver", device.driver},
                          {"api_version", device.api_version},
                          {"uuid", device.uuid},
                          {"pci_address", or_null(device.pci_address)},
                          {"problem", or_null(device.problem)}});
    }
    Json backends = Json::array();
    for (const Survey::Runtime& runtime : survey.runtimes) {
        Json devices = Json::array();
        for (const Survey::ComputeDevice& device : runtime.devices) {
            devices.push_back(
                {{"ordinal", device.ordinal},
                 {"name", device.name},
                 {"vulkan_device", device.vulkan_device ? Json(*device.vulkan_device) : Json()},
                 {"transport", device.transport ? Json(to_string(*device.transport)) : Json()},
                 {"transport_reason", or_null(device.transport_reason)},
                 {"problem", or_null(device.problem)}});
        }
        backends.push_back({{"backend", to_string(runtime.backend)},
                            {"version", or_null(runtime.version)},
                            {"devices", devices},
                            {"problem", or_null(runtime.problem)}});
    }
    return {{"version", TRANSOM_VERSION},
            {"vulkan", {{"devices", vulkan}, {"problem", or_null(survey.vulkan_problem)}}},
            {"backends", backends}};
}

void print_problem(const char* indent, const std::string& problem) {
    if (!problem.empty()) {
        fmt::print("{}unavailable: {}\n", indent, problem);
    }
}

void print_text(const Survey& survey) {
    fmt::print("Vulkan\n");
    print_problem("  ", survey.vulkan_problem);
    int index = 0;
    for (const Survey::VulkanDevice& device : survey.vulkan_devices) {
        fmt::print("  {}: {} ({})\n     Vulkan {}, {}\n     UUID {}{}{}\n", index++, device.name,
                   device.type, device.api_version, device.driver, device.uuid,
                   device.pci_address.empty() ? "" : ", PCI ", device.pci_address);
        print_problem("     ", device.problem);
    }
    for (const Survey::Runtime& runtime : survey.runtimes) {
        fmt::print("\n{}{}{}\n", to_string(runtime.backend), runtime.version.empty() ? "" : " ",
                   runtime.version);
        print_problem("  ", runtime.problem);
        for (const Survey::ComputeDevice& device : runtime.devices) {
            fmt::print("  {}: {}\n", device.ordinal, device.name);
            print_problem("     ", device.problem);
            if (device.transport) {
                fmt::print("     with Vulkan device {}, {}: {}\n", *device.vulkan_device,
                           to_string(*device.transport), device.transport_reason);
            }
        }
    }
}

} // namespace

int info(const Options& options) {
    const Survey survey = transom::survey();
    options.json ? print(as_json(survey)) : print_text(survey);
    const bool usable = std::ranges::any_of(survey.runtimes, [](const Survey::Runtime& runtime) {
        return std::ranges::any_of(runtime.devices,
                                   [](const auto& device) { return device.problem.empty(); });
    });
    if (!usable) {
        fmt::print(stderr, "transom: no bridge can be made here: {}\n",
                   survey.runtimes.back().devices.at(0).problem);
    }
    return usable ? 0 : 1;
}

} // namespace cli
