#include "examples/embed/device.hpp"

#include <stdexcept>
#include <string>
#include <vector>

namespace embed {
namespace {

Owned<VkInstance> create_instance() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "embed",
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    check(vkCreateInstance(&info, nullptr, &instance), "starting Vulkan 1.3 (try `transom info`)");
    return {instance, [](VkInstance old) { vkDestroyInstance(old, nullptr); }};
}

std::uint32_t graphics_family(VkPhysicalDevice physical) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    for (std::uint32_t family = 0; family < count; ++family) {
        if ((families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) {
            return family;
        }
    }
    throw std::runtime_error("the Vulkan device has no graphics queue");
}

} // namespace

void check(VkResult result, const char* what) {
    if (result != VK_SUCCESS) {
        throw std::runtime_error(std::string(what) + " failed: VkResult " + std::to_string(result));
    }
}

Device::Device(transom::Stream stream, const transom::BridgeOptions& options)
    : instance_(create_instance()) {
    // Transom says which device, extensions and features it needs. The renderer adds its own.
    auto needs = transom::vulkan::requirements(stream, instance(), options);
    needs.features13.dynamicRendering = VK_TRUE;
    needs.features13.synchronization2 = VK_TRUE;
    needs.features12.pNext = &needs.features13;

    physical_ = needs.physical_device;
    queue_family_ = graphics_family(physical_);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &needs.features12,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount =
                                      static_cast<std::uint32_t>(needs.extensions.size()),
                                  .ppEnabledExtensionNames = needs.extensions.data()};
    VkDevice device = VK_NULL_HANDLE;
    check(vkCreateDevice(physical_, &info, nullptr, &device), "vkCreateDevice");
    device_ = {device, [](VkDevice old) { vkDestroyDevice(old, nullptr); }};
    vkGetDeviceQueue(device, queue_family_, 0, &queue_);
}

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs,
                                       VkMemoryPropertyFlags properties) const {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1U) != 0 &&
            (memory.memoryTypes[type].propertyFlags & properties) == properties) {
            return create(vkAllocateMemory, vkFreeMemory,
                          {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                           .allocationSize = needs.size,
                           .memoryTypeIndex = type});
        }
    }
    throw std::runtime_error("the Vulkan device has no suitable memory type");
}

} // namespace embed
