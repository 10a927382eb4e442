#include "compute/runtime.hpp"
#include "interop/bridge/opening.hpp"
#include "interop/vulkan/instance.hpp"
#include "interop/vulkan/pairing.hpp"

#include <transom/survey.hpp>

#include <fmt/format.h>

namespace transom {
namespace {

const char* type_name(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return "discrete";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return "integrated";
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return "virtual";
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return "cpu";
    default:
        return "other";
    }
}

Survey::VulkanDevice describe(const interop::Adapter& adapter) {
    const std::uint32_t version = adapter.properties.apiVersion;
    return {.name = adapter.name,
            .type = type_name(adapter.properties.deviceType),
            .driver = adapter.driver,
            .api_version =
                fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version),
                            VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)),
            .uuid = interop::to_string(adapter.uuid),
            .pci_address = adapter.pci ? interop::to_string(*adapter.pci) : "",
            .problem = adapter.problem};
}

Survey::ComputeDevice try_device(const compute::Runtime& runtime, int ordinal) {
    Survey::ComputeDevice found = {.ordinal = ordinal};
    try {
        std::unique_ptr<compute::Device> device = runtime.open(ordinal);
        found.name = device->info().name;
        std::unique_ptr<interop::VulkanDevice> gpu = interop::open_gpu(device->info(), {});
        const interop::BridgeState bridge(std::move(device), std::move(gpu), {});
        found.vulkan_device = bridge.gpu()->adapter().index;
        found.transport = bridge.transport().kind();
        found.transport_reason = bridge.transport().reason();
    } catch (const Error& error) {
        found.problem = error.what();
    }
    return found;
}

} // namespace

Survey survey() {
    const base::FloatGuard floats;
    Survey found;
    try {
        const interop::Instance instance;
        for (const interop::Adapter& adapter : interop::list_adapters(instance.get())) {
            found.vulkan_devices.push_back(describe(adapter));
        }
    } catch (const Error& error) {
        found.vulkan_problem = error.what();
    }
    for (const Backend backend : {Backend::cuda, Backend::hip, Backend::host}) {
        Survey::Runtime& entry = found.runtimes.emplace_back(Survey::Runtime{.backend = backend});
        const compute::Runtime& runtime = compute::runtime(backend);
        try {
            const int count = runtime.device_count();
            entry.version = runtime.version();
            for (int ordinal = 0; ordinal < count; ++ordinal) {
                entry.devices.push_back(try_device(runtime, ordinal));
            }
        } catch (const Error& error) {
            entry.problem = error.what();
        }
    }
    return found;
}

} // namespace transom
