#include "interop/vulkan/adapter.hpp"

#include "interop/vulkan/instance.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {
namespace {

class Extensions {
public:
    explicit Extensions(VkPhysicalDevice device) {
        std::uint32_t count = 0;
        vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
        list_.resize(count);
        vkEnumerateDeviceExtensionProperties(device, nullptr, &count, list_.data());
    }

    [[nodiscard]] bool has(std::string_view name) const {
        return std::ranges::any_of(list_, [&](const VkExtensionProperties& extension) {
            return extension.extensionName == name;
        });
    }

private:
    std::vector<VkExtensionProperties> list_;
};

void read_identity(Adapter& adapter, const Extensions& extensions) {
    const bool has_pci = extensions.has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME);
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
        .pNext = has_pci ? &pci : nullptr};
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, .pNext = &driver};
    VkPhysicalDeviceMaintenance4Properties buffers = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES, .pNext = &sizes};
    VkPhysicalDeviceIDProperties id = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES,
                                       .pNext = &buffers};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &id};
    vkGetPhysicalDeviceProperties2(adapter.handle, &properties);

    adapter.driver = fmt::format("{} {}", driver.driverName, driver.driverInfo);
    adapter.max_allocation = std::min(sizes.maxMemoryAllocationSize, buffers.maxBufferSize);
    std::ranges::copy(id.deviceUUID, adapter.uuid.begin());
    if (has_pci) {
        adapter.pci = {pci.pciDomain, pci.pciBus, pci.pciDevice, pci.pciFunction};
    }
}

void find_queue_family(Adapter& adapter) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, families.data());
    constexpr VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (std::uint32_t family = 0; family < count; ++family) {
        if ((families[family].queueFlags & wanted) == wanted) {
            adapter.queue_family = family;
            adapter.queue_count = families[family].queueCount;
            return;
        }
    }
    adapter.problem = "it has no graphics queue";
}

bool exports_timelines(VkPhysicalDevice device) {
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkPhysicalDeviceExternalSemaphoreInfo info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = &type,
        .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkExternalSemaphoreProperties found = {.sType =
                                               VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vkGetPhysicalDeviceExternalSemaphoreProperties(device, &info, &found);
    return (found.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
}

Adapter describe(VkPhysicalDevice device, int index) {
    Adapter adapter;
    adapter.handle = device;
    adapter.index = index;
    vkGetPhysicalDeviceProperties(device, &adapter.properties);
    adapter.name = adapter.properties.deviceName;
    if (const std::uint32_t version = adapter.properties.apiVersion; version < VK_API_VERSION_1_3) {
        adapter.problem = fmt::format("it has Vulkan {}.{}, not 1.3; update its driver",
                                      VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version));
        return adapter;
    }
    // Every feature that Transom needs is one that Vulkan 1.3 demands of all devices.
    const Extensions extensions(device);
    read_identity(adapter, extensions);
    find_queue_family(adapter);
    vkGetPhysicalDeviceMemoryProperties(device, &adapter.memory);
    adapter.has_swapchain = extensions.has(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    adapter.imports_host_memory = extensions.has(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    adapter.exports_memory = extensions.has(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    adapter.exports_timelines =
        extensions.has(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME) && exports_timelines(device);
    return adapter;
}

} // namespace

std::vector<Adapter> list_adapters(VkInstance instance) {
    std::uint32_t count = 0;
    if (vkEnumeratePhysicalDevices(instance, &count, nullptr) < 0 || count == 0) {
        throw Error(fmt::format("no Vulkan driver finds a device; {}", vulkan_remedy));
    }
    std::vector<VkPhysicalDevice> devices(count);
    check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "list its devices");
    std::vector<Adapter> adapters;
    for (std::uint32_t index = 0; index < count; ++index) {
        adapters.push_back(describe(devices[index], static_cast<int>(index)));
    }
    return adapters;
}

std::vector<const char*> export_extensions(const Adapter& adapter) {
    std::vector<const char*> names;
    if (adapter.exports_memory) {
        names.push_back(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    }
    if (adapter.exports_timelines) {
        names.push_back(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME);
    }
    return names;
}

} // namespace transom::interop
