// The layer's place in the loader's chains. It also enables the extension that statistics.cpp uses.
#include "gpu_drivers/layer/layer.hpp"

#include <vulkan/vk_layer.h>

#include <vector>

namespace shim {
namespace {

// The programs have one instance at a time.
VkInstance instance = VK_NULL_HANDLE;
PFN_vkGetInstanceProcAddr next_of_instance = nullptr;
std::mutex mutex;
std::map<void*, Device> devices;

#define NEXT_OF_INSTANCE(name) reinterpret_cast<PFN_##name>(next_of_instance(instance, #name))

/// The loader's dispatch table, which a device shares with its queues.
void* key_of(const void* dispatchable) {
    return *static_cast<void* const*>(dispatchable);
}

/// Takes this layer's link off the loader's chain.
template <class Chain>
auto take_link(const void* next, VkStructureType type) {
    auto* chain = static_cast<Chain*>(const_cast<void*>(next));
    while (chain->sType != type || chain->function != VK_LAYER_LINK_INFO) {
        chain = static_cast<Chain*>(const_cast<void*>(chain->pNext));
    }
    const auto link = *chain->u.pLayerInfo;
    chain->u.pLayerInfo = link.pNext;
    return link;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* out) {
    next_of_instance = take_link<VkLayerInstanceCreateInfo>(
                           info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                           .pfnNextGetInstanceProcAddr;
    instance = VK_NULL_HANDLE;
    const VkResult result = NEXT_OF_INSTANCE(vkCreateInstance)(info, allocator, out);
    instance = result == VK_SUCCESS ? *out : VK_NULL_HANDLE;
    return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* given,
                       const VkAllocationCallbacks* allocator, VkDevice* out) {
    const VkLayerDeviceLink link = take_link<VkLayerDeviceCreateInfo>(
        given->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    std::vector<const char*> extensions(given->ppEnabledExtensionNames,
                                        given->ppEnabledExtensionNames +
                                            given->enabledExtensionCount);
    extensions.push_back(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pNext = const_cast<void*>(given->pNext),
        .pipelineExecutableInfo = VK_TRUE};
    VkDeviceCreateInfo info = *given;
    info.pNext = &feature;
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    const VkResult result = NEXT_OF_INSTANCE(vkCreateDevice)(physical, &info, allocator, out);
    if (result == VK_SUCCESS) {
        VkPhysicalDeviceDriverProperties driver = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &driver};
        NEXT_OF_INSTANCE(vkGetPhysicalDeviceProperties2)(physical, &all);
        const std::scoped_lock lock(mutex);
        Device& state = devices[key_of(*out)];
        state.next = link.pfnNextGetDeviceProcAddr;
        state.handle = *out;
        state.name = std::string(all.properties.deviceName).append(", ").append(driver.driverInfo);
    }
    return result;
}

PFN_vkVoidFunction instance_function(VkInstance handle, const char* name);
PFN_vkVoidFunction device_function(VkDevice device, const char* name);

PFN_vkVoidFunction own_function(std::string_view name) {
    for (const auto part : {memory_function, statistics_function, timeline_function}) {
        if (const PFN_vkVoidFunction own = part(name)) {
            return own;
        }
    }
    return name == "vkGetInstanceProcAddr" ? hook(instance_function)
           : name == "vkGetDeviceProcAddr" ? hook(device_function)
           : name == "vkCreateInstance"    ? hook(create_instance)
           : name == "vkCreateDevice"      ? hook(create_device)
                                           : nullptr;
}

PFN_vkVoidFunction instance_function(VkInstance handle, const char* name) {
    const PFN_vkVoidFunction own = own_function(name);
    return own != nullptr || handle == VK_NULL_HANDLE ? own : next_of_instance(handle, name);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    const PFN_vkVoidFunction own = own_function(name);
    return own != nullptr ? own : state_of(device).next(device, name);
}

} // namespace

Device& state_of(const void* dispatchable) {
    const std::scoped_lock lock(mutex);
    return devices.at(key_of(dispatchable));
}

} // namespace shim

extern "C" [[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* version) { // NOLINT(readability-*)
    version->loaderLayerInterfaceVersion = 2;
    version->pfnGetInstanceProcAddr = shim::instance_function;
    version->pfnGetDeviceProcAddr = shim::device_function;
    version->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
