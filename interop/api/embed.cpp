// A bridge on a renderer's own device.
#include "compute/runtime.hpp"
#include "interop/api/access.hpp"
#include "interop/vulkan/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::vulkan {
namespace {

using detail::Access;

constexpr std::uint32_t most_frames_in_flight = 8;

void check_description(const Device& device) {
    if (device.instance == VK_NULL_HANDLE || device.physical_device == VK_NULL_HANDLE ||
        device.device == VK_NULL_HANDLE) {
        throw Error("vulkan::Device has a null handle; set instance, physical_device and device");
    }
    if (device.frames_in_flight == 0 || device.frames_in_flight > most_frames_in_flight) {
        throw Error(fmt::format("frames_in_flight is {}; it must be from 1 to {}",
                                device.frames_in_flight, most_frames_in_flight));
    }
    if (device.buffer_usage == 0) {
        throw Error("buffer_usage is 0; say how the renderer reads arrays");
    }
    std::uint32_t families = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device.physical_device, &families, nullptr);
    if (device.queue_family >= families) {
        throw Error(fmt::format("queue_family is {}, and the device's run from 0 to {}",
                                device.queue_family, families - 1));
    }
}

const std::shared_ptr<interop::Consumer>& renderer_of(const Bridge& bridge) {
    const std::shared_ptr<interop::Consumer>& renderer = Access::state(bridge).renderer;
    if (!renderer) {
        throw Error("this bridge has a Vulkan device of its own, which only a Viewer can draw on; "
                    "make one on yours with vulkan::make_bridge");
    }
    return renderer;
}

} // namespace

Requirements requirements(Stream stream, VkInstance instance, const BridgeOptions& options) {
    const base::FloatGuard floats;
    if (instance == VK_NULL_HANDLE) {
        throw Error("the VkInstance is null; create one for Vulkan 1.3 first");
    }
    const std::unique_ptr<compute::Device> device = compute::open_device(stream, options.device);
    const std::vector<interop::Adapter> adapters = interop::list_adapters(instance);
    const interop::Adapter& adapter = interop::choose_adapter(adapters, device->info(), options);
    Requirements needs = {
        .physical_device = adapter.handle,
        .features12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                       .timelineSemaphore = VK_TRUE},
        .features13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                       .synchronization2 = VK_TRUE}};
    if (!device->info().is_cpu) {
        needs.extensions = interop::export_extensions(adapter);
    }
    return needs;
}

Bridge make_bridge(Stream stream, const Device& device, const BridgeOptions& options) {
    const base::FloatGuard floats;
    if (options.transport == Transport::none) {
        throw Error("a bridge on a renderer's own device cannot have Transport::none; leave the "
                    "transport unset, or make a plain Bridge");
    }
    check_description(device);
    const std::vector<interop::Adapter> adapters = interop::list_adapters(device.instance);
    const auto adapter =
        std::ranges::find(adapters, device.physical_device, &interop::Adapter::handle);
    if (adapter == adapters.end()) {
        throw Error("physical_device is not one of this instance's; use the one from "
                    "vulkan::requirements");
    }
    if (!adapter->problem.empty()) {
        throw Error(fmt::format("{} cannot be used: {}", adapter->name, adapter->problem));
    }
    auto state = std::make_unique<Access::BridgeHandle>(
        base::make_owned<interop::BridgeState>(
            compute::open_device(stream, options.device),
            std::make_unique<interop::VulkanDevice>(device, *adapter), options),
        stream);
    state->renderer = base::make_owned<interop::Consumer>(state->bridge, device.frames_in_flight);
    return Access::bridge(std::move(state));
}

Lease acquire(const Bridge& bridge) {
    const base::FloatGuard floats;
    return Access::acquire(renderer_of(bridge));
}

bool wait(const Bridge& bridge, std::chrono::nanoseconds timeout) {
    const base::FloatGuard floats;
    using Clock = std::chrono::steady_clock;
    const Clock::time_point now = Clock::now();
    return renderer_of(bridge)->wait(
        now + std::clamp<Clock::duration>(timeout, {}, Clock::time_point::max() - now));
}

} // namespace transom::vulkan
