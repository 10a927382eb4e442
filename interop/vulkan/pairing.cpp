#include "interop/pairing.hpp"

#include "interop/instance.hpp"
#include "interop/sharing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace transom::interop {
namespace {

bool is_twin(const Adapter& adapter, const compute::DeviceInfo& device) {
    return (device.uuid && *device.uuid == adapter.uuid) ||
           (device.pci && device.pci == adapter.pci);
}

int merit(const Adapter& adapter, const compute::DeviceInfo& device) {
    if (!adapter.problem.empty()) {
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

std::optional<Transport> transport_from_environment() {
    const char* text = std::getenv("TRANSOM_TRANSPORT");
    if (text == nullptr || *text == '\0') {
        return std::nullopt;
    }
    for (const Transport transport : {Transport::shared, Transport::relayed, Transport::staged}) {
        if (std::string_view(text) == to_string(transport)) {
            return transport;
        }
    }
    throw Error(fmt::format(
        "TRANSOM_TRANSPORT is \"{}\"; set it to shared, relayed or staged, or unset it", text));
}

/// The message of what `attempt` throws; empty if it throws nothing.
template <class Attempt>
std::string failure_of(Attempt attempt) {
    try {
        attempt();
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

class ProbeMemory final : public compute::Object {
public:
    ProbeMemory(const Gpu& gpu, compute::Device& device)
        : buffer_(make_buffer(gpu, 4096, gpu.buffer_usage(), Placement::exported)),
          imported_(device.import_memory(export_memory(gpu, buffer_.allocation))) {}

private:
    Buffer buffer_;
    std::unique_ptr<compute::Memory> imported_;
};

std::string memory_obstacle(const Gpu& gpu, compute::Device& device,
                            std::unique_ptr<compute::Object>& probe) {
    const compute::DeviceInfo& info = device.info();
    if (info.is_cpu) {
        return {};
    }
    if (!is_twin(gpu.adapter(), info)) {
        return fmt::format("the Vulkan device, {}, is not the card that computes, {} ({}); if that "
                           "card has a Vulkan driver, install it and leave vulkan_device unset",
                           gpu.name(), info.name,
                           info.uuid  ? "UUID " + to_string(*info.uuid)
                           : info.pci ? "PCI " + to_string(*info.pci)
                                      : "no known address");
    }
    if (!gpu.adapter().exports_memory) {
        return "the Vulkan driver lacks VK_KHR_external_memory_fd";
    }
    return failure_of([&] { probe = std::make_unique<ProbeMemory>(gpu, device); });
}

std::string timeline_obstacle(const Gpu& gpu, compute::Device& device) {
    if (!device.info().no_timelines.empty()) {
        return device.info().no_timelines;
    }
    if (!gpu.adapter().exports_timelines) {
        return "the Vulkan driver exports no timeline semaphores";
    }
    return failure_of([&] { const Timeline probe(gpu, &device); });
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
        adapters, {}, [&](const Adapter& adapter) { return merit(adapter, device); });
    if (!best.problem.empty()) {
        throw Error(fmt::format("no Vulkan device can be used ({}: {}); {}", best.name,
                                best.problem, vulkan_remedy));
    }
    return best;
}

bool shares_device(const Gpu& gpu, const compute::DeviceInfo& device) {
    return device.is_cpu ? gpu.is_cpu() : is_twin(gpu.adapter(), device);
}

Route choose_route(const Gpu& gpu, compute::Device& device, const BridgeOptions& options) {
    const std::optional<Transport> forced =
        options.transport ? options.transport : transport_from_environment();
    const char* source = options.transport ? "the transport option" : "TRANSOM_TRANSPORT";
    std::unique_ptr<compute::Object> probe;
    const auto honour = [&](const std::string& obstacle) -> Route {
        if (!obstacle.empty()) {
            throw Error(fmt::format("{} asks for {}, but {}; unset it to get the best that works",
                                    source, to_string(*forced), obstacle));
        }
        return {*forced, fmt::format("{} asks for it", source), std::move(probe)};
    };
    if (forced == Transport::staged) {
        return honour({});
    }
    const std::string no_memory = memory_obstacle(gpu, device, probe);
    if (forced == Transport::relayed || (forced && !no_memory.empty())) {
        return honour(no_memory);
    }
    if (!no_memory.empty()) {
        return {Transport::staged, "memory cannot be shared: " + no_memory};
    }
    const std::string no_timelines = timeline_obstacle(gpu, device);
    if (forced) {
        return honour(no_timelines);
    }
    if (!no_timelines.empty()) {
        return {Transport::relayed, "memory is shared, but semaphores are not: " + no_timelines,
                std::move(probe)};
    }
    return {Transport::shared, "memory and semaphores are shared", std::move(probe)};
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
