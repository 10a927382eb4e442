#include "interop/vulkan/pairing.hpp"

#include "interop/vulkan/instance.hpp"
#include "interop/vulkan/own_gpus.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {
namespace {

bool is_twin(const Adapter& adapter, const compute::DeviceInfo& device) {
    return (device.uuid && *device.uuid == adapter.uuid) ||
           (device.pci && device.pci == adapter.pci);
}

bool is_cpu(const Adapter& adapter) {
    return adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

bool may_be_anothers(const Adapter& adapter, const std::vector<Adapter>& adapters,
                     const compute::DeviceInfo& device) {
    return !is_cpu(adapter) && !is_twin(adapter, device) && !is_granted(adapter, adapters);
}

std::string describe_restriction(const Adapter& gpu) {
    return fmt::format("{} is set, so {} may be another job's; if it is yours, set vulkan_device "
                       "to {}",
                       restricting_variable(), gpu.name, gpu.index);
}

int merit(const Adapter& adapter, const std::vector<Adapter>& adapters,
          const compute::DeviceInfo& device) {
    if (!adapter.problem.empty()) {
        return -1;
    }
    if (may_be_anothers(adapter, adapters, device)) {
        return 0;
    }
    // One card can appear once for each of its drivers.
    if (is_twin(adapter, device)) {
        return adapter.exports_memory ? 6 : 5;
    }
    switch (adapter.properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 1;
    default:
        return 2;
    }
}

} // namespace

const Adapter& choose_adapter(const std::vector<Adapter>& adapters,
                              const compute::DeviceInfo& device, const BridgeOptions& options) {
    if (options.vulkan_device) {
        const int index = *options.vulkan_device;
        if (index < 0 || static_cast<std::size_t>(index) >= adapters.size()) {
            throw Error(fmt::format("vulkan_device is {}, and this machine's run from 0 to {}; "
                                    "`transom info` lists them",
                                    index, adapters.size() - 1));
        }
        const Adapter& named = adapters[static_cast<std::size_t>(index)];
        if (!named.problem.empty()) {
            throw Error(fmt::format("vulkan_device {}, {}, cannot be used: {}", index, named.name,
                                    named.problem));
        }
        return named;
    }
    const Adapter& best = *std::ranges::max_element(
        adapters, {}, [&](const Adapter& adapter) { return merit(adapter, adapters, device); });
    if (!best.problem.empty()) {
        throw Error(fmt::format("no Vulkan device can be used ({}: {}); {}", best.name,
                                best.problem, vulkan_remedy));
    }
    if (may_be_anothers(best, adapters, device)) {
        if (const std::optional<compute::DeviceInfo> granted = find_granted_device()) {
            for (const Adapter& adapter : adapters) {
                if (adapter.problem.empty() && is_twin(adapter, *granted)) {
                    return adapter;
                }
            }
        }
        throw Error(fmt::format("no Vulkan device is known to be this job's ({}); or {}",
                                describe_restriction(best), vulkan_remedy));
    }
    return best;
}

std::string explain_choice(const std::vector<Adapter>& adapters, const Adapter& chosen,
                           const BridgeOptions& options) {
    const auto gpu = std::ranges::find_if(
        adapters, [](const Adapter& each) { return each.problem.empty() && !is_cpu(each); });
    const bool was_passed_over = is_cpu(chosen) && !options.vulkan_device &&
                                 gpu != adapters.end() && restricting_variable() != nullptr;
    return was_passed_over ? "drawing on the CPU: " + describe_restriction(*gpu) : "";
}

bool shares_device(const VulkanDevice& gpu, const compute::DeviceInfo& device) {
    return device.is_cpu ? gpu.is_cpu() : is_twin(gpu.adapter(), device);
}

std::string to_string(const compute::Uuid& uuid) {
    std::string text;
    for (std::size_t index = 0; index < uuid.size(); ++index) {
        const bool starts_group = index == 4 || index == 6 || index == 8 || index == 10;
        text += fmt::format("{}{:02x}", starts_group ? "-" : "", uuid[index]);
    }
    return text;
}

std::string to_string(const compute::PciAddress& pci) {
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.domain, pci.bus, pci.device, pci.function);
}

} // namespace transom::interop
