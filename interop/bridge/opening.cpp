#include "interop/bridge/opening.hpp"

#include "base/display_socket.hpp"
#include "base/env_switch.hpp"
#include "base/log.hpp"
#include "interop/vulkan/instance.hpp"
#include "interop/vulkan/pairing.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>

namespace transom::interop {
namespace {

bool is_off_by_environment() {
    const char* set = std::getenv("TRANSOM_VIEW");
    if (const std::optional<bool> is_on = base::is_switched_on(set)) {
        return !*is_on;
    }
    throw Error(fmt::format("TRANSOM_VIEW is \"{}\"; set it to on or off, or unset it", set));
}

/// The advice on installing a driver takes several lines, which a job's log can do without.
std::string in_one_line(std::string_view problem) {
    const std::size_t advice = problem.find(vulkan_remedy);
    return advice == std::string_view::npos
               ? std::string(problem.substr(0, problem.find('\n')))
               : fmt::format("{}`transom info` says what to install", problem.substr(0, advice));
}

} // namespace

std::unique_ptr<VulkanDevice> open_gpu(const compute::DeviceInfo& device,
                                       const BridgeOptions& options, std::string* remark) {
    std::unique_ptr<VulkanDevice> gpu;
    const base::DisplayDeadline deadline;
    std::vector<pid_t> threads = base::DriverThreads::started_by([&] {
        auto instance = std::make_unique<Instance>();
        const std::vector<Adapter> adapters = list_adapters(instance->get());
        gpu = std::make_unique<VulkanDevice>(std::move(instance),
                                             choose_adapter(adapters, device, options));
        if (remark != nullptr) {
            *remark = explain_choice(adapters, gpu->adapter(), options);
        }
    });
    if (gpu->is_cpu()) {
        gpu->driver_threads().follow(std::move(threads));
    }
    return gpu;
}

std::shared_ptr<BridgeState> open_bridge(std::unique_ptr<compute::Device> device,
                                         const BridgeOptions& options) {
    const auto with_viewing_off = [&](std::string reason) {
        return base::make_owned<BridgeState>(std::move(device), nullptr, options,
                                             std::move(reason));
    };
    if (is_off_by_environment()) {
        return with_viewing_off("TRANSOM_VIEW turns viewing off");
    }
    if (options.transport == Transport::none) {
        return with_viewing_off("the transport option turns viewing off");
    }
    std::unique_ptr<VulkanDevice> gpu;
    std::string remark;
    try {
        gpu = open_gpu(device->info(), options, &remark);
    } catch (const Error& error) {
        if (!options.optional) {
            throw;
        }
        auto bridge = with_viewing_off(fmt::format("Vulkan cannot be had: {}", error.what()));
        base::log(LogLevel::warning,
                  "viewing is off, as " + in_one_line(bridge->transport().reason()));
        return bridge;
    }
    if (!remark.empty()) {
        base::log(LogLevel::info, remark);
    }
    return base::make_owned<BridgeState>(std::move(device), std::move(gpu), options);
}

} // namespace transom::interop
