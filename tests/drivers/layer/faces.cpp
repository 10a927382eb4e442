// The properties of each simulated physical device, or "face".
#include "drivers/layer/layer.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace rig::layer {
namespace {

// Calls the function on lavapipe's real device. A variable called `face` must be in scope.
#define RIG_ASK(name, ...) RIG_NEXT(*face.instance, name)(face.instance->lavapipe, __VA_ARGS__)
#define RIG_PASS(name)                                                                             \
    RIG_HOOK(name, [](VkPhysicalDevice device, auto... rest) {                                     \
        const Face& face = face_of(device);                                                        \
        return RIG_ASK(name, rest...);                                                             \
    })

void dress(const Face& face, VkPhysicalDeviceProperties& properties) {
    std::snprintf(properties.deviceName, sizeof properties.deviceName, "%s",
                  face.identity.name.c_str());
    properties.deviceType = static_cast<VkPhysicalDeviceType>(face.identity.type);
}

void properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* out) {
    const Face& face = face_of(device);
    RIG_ASK(vkGetPhysicalDeviceProperties, out);
    dress(face, *out);
}

void properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* out) {
    const Face& face = face_of(device);
    RIG_ASK(vkGetPhysicalDeviceProperties2, out);
    dress(face, out->properties);
    const auto identify = [&](auto* link) {
        if (link != nullptr) {
            std::ranges::copy(face.identity.uuid, link->deviceUUID);
        }
    };
    identify(chained<VkPhysicalDeviceVulkan11Properties>(
        out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES));
    identify(chained<VkPhysicalDeviceIDProperties>(
        out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES));
    if (auto* bus = chained<VkPhysicalDevicePCIBusInfoPropertiesEXT>(
            out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT)) {
        const PciAddress& pci = face.identity.pci;
        *bus = {bus->sType, bus->pNext, pci.domain, pci.bus, pci.device, pci.function};
    }
}

void features2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* out) {
    const Face& face = face_of(device);
    RIG_ASK(vkGetPhysicalDeviceFeatures2, out);
    auto* core12 = chained<VkPhysicalDeviceVulkan12Features>(
        out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (core12 != nullptr && !face.instance->settings->int64_atomics) {
        core12->shaderBufferInt64Atomics = core12->shaderSharedInt64Atomics = VK_FALSE;
    }
}

VkResult extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                    VkExtensionProperties* out) {
    const Face& face = face_of(device);
    if (layer != nullptr) {
        return enumerate({}, count, out);
    }
    std::uint32_t known = 512;
    std::vector<VkExtensionProperties> all(known);
    RIG_ASK(vkEnumerateDeviceExtensionProperties, nullptr, &known, all.data());
    all.resize(known);
    const auto remove = [&](std::string_view name) {
        std::erase_if(all, [&](const auto& each) { return name == each.extensionName; });
    };
    remove(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME);
    all.push_back({VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, 2});
    all.push_back({VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, 1});
    std::ranges::for_each(face.identity.hidden_extensions, remove);
    return enumerate(all, count, out);
}

/// As NVIDIA lists them: the first type is neither fast nor mappable.
void make_discrete(const Face& face, VkPhysicalDeviceMemoryProperties& memory) {
    if (!face.instance->settings->discrete_memory) {
        return;
    }
    constexpr VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkDeviceSize size = memory.memoryHeaps[0].size;
    memory = {.memoryTypeCount = 4,
              .memoryTypes = {{0, 1},
                              {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                              {mapped, 1},
                              {mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}},
              .memoryHeapCount = 2,
              .memoryHeaps = {{size, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {size, 0}}};
}

void memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* out) {
    const Face& face = face_of(device);
    RIG_ASK(vkGetPhysicalDeviceMemoryProperties, out);
    make_discrete(face, *out);
}

void memory2(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2* out) {
    const Face& face = face_of(device);
    RIG_ASK(vkGetPhysicalDeviceMemoryProperties2, out);
    make_discrete(face, out->memoryProperties);
}

void demand_dedicated(const Face& face, VkExternalMemoryProperties& properties) {
    if (face.instance->settings->dedicated_only) {
        properties.externalMemoryFeatures |= VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;
    }
}

void external_buffer(VkPhysicalDevice device, const VkPhysicalDeviceExternalBufferInfo* info,
                     VkExternalBufferProperties* out) {
    const Face& face = face_of(device);
    RIG_ASK(vkGetPhysicalDeviceExternalBufferProperties, info, out);
    demand_dedicated(face, out->externalMemoryProperties);
}

VkResult image_format2(VkPhysicalDevice device, const VkPhysicalDeviceImageFormatInfo2* info,
                       VkImageFormatProperties2* out) {
    const Face& face = face_of(device);
    const VkResult result = RIG_ASK(vkGetPhysicalDeviceImageFormatProperties2, info, out);
    if (auto* external = chained<VkExternalImageFormatProperties>(
            out->pNext, VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES)) {
        demand_dedicated(face, external->externalMemoryProperties);
    }
    return result;
}

// As in real drivers, binary semaphores can be exported even where timelines cannot. A query with
// no type means binary ones, and validation layer 1.4.309 makes that query before it allows any
// export.
void external_semaphore(VkPhysicalDevice device, const VkPhysicalDeviceExternalSemaphoreInfo* info,
                        VkExternalSemaphoreProperties* out) {
    const auto* type = chained<VkSemaphoreTypeCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    *out = {out->sType, out->pNext};
    const bool is_binary = type == nullptr || type->semaphoreType == VK_SEMAPHORE_TYPE_BINARY;
    if ((is_binary || face_of(device).instance->settings->semaphore_export) &&
        info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT) {
        out->compatibleHandleTypes = info->handleType;
        out->externalSemaphoreFeatures = VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
    }
}

VkResult surface_support(VkPhysicalDevice device, std::uint32_t family, VkSurfaceKHR surface,
                         VkBool32* out) {
    const Face& face = face_of(device);
    const VkResult result = RIG_ASK(vkGetPhysicalDeviceSurfaceSupportKHR, family, surface, out);
    *out = core::current()->gpu_presents || face.identity.type == DeviceType::cpu ? *out : VK_FALSE;
    return result;
}

VkResult surface_capabilities(VkPhysicalDevice device, VkSurfaceKHR surface,
                              VkSurfaceCapabilitiesKHR* out) {
    const Face& face = face_of(device);
    const auto settings = core::current();
    if (settings->surface_lost) {
        return VK_ERROR_SURFACE_LOST_KHR;
    }
    const VkResult result = RIG_ASK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, surface, out);
    if (const auto& extent = settings->surface_extent) {
        out->currentExtent = {extent->width, extent->height};
        out->minImageExtent = out->maxImageExtent = out->currentExtent;
    }
    return result;
}

VkResult surface_formats(VkPhysicalDevice device, VkSurfaceKHR surface, std::uint32_t* count,
                         VkSurfaceFormatKHR* out) {
    const Face& face = face_of(device);
    std::uint32_t known = 64;
    std::vector<VkSurfaceFormatKHR> all(known);
    if (const VkResult result =
            RIG_ASK(vkGetPhysicalDeviceSurfaceFormatsKHR, surface, &known, all.data())) {
        return result;
    }
    all.resize(known);
    std::erase_if(all, [wanted = core::current()->surface_formats](const VkSurfaceFormatKHR& each) {
        const bool srgb =
            each.format == VK_FORMAT_B8G8R8A8_SRGB || each.format == VK_FORMAT_R8G8B8A8_SRGB;
        return wanted == (srgb ? SurfaceFormats::unorm_only : SurfaceFormats::srgb_only);
    });
    return enumerate(all, count, out);
}

VkResult present_modes(VkPhysicalDevice, VkSurfaceKHR, std::uint32_t* count,
                       VkPresentModeKHR* out) {
    std::vector<VkPresentModeKHR> all = {VK_PRESENT_MODE_FIFO_KHR};
    all.insert(all.end(), core::current()->mailbox ? 1 : 0, VK_PRESENT_MODE_MAILBOX_KHR);
    all.insert(all.end(), core::current()->immediate ? 1 : 0, VK_PRESENT_MODE_IMMEDIATE_KHR);
    return enumerate(all, count, out);
}

VkResult tools(VkPhysicalDevice device, std::uint32_t* count, VkPhysicalDeviceToolProperties* out) {
    const VkPhysicalDeviceToolProperties debugger = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES,
        .purposes = VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT};
    return enumerate(std::vector(face_of(device).instance->settings->is_debugger ? 1 : 0, debugger),
                     count, out);
}

} // namespace

void hook_faces(Hooks& hooks) {
    RIG_HOOK(vkGetPhysicalDeviceProperties, properties);
    RIG_HOOK(vkGetPhysicalDeviceProperties2, properties2);
    RIG_HOOK(vkGetPhysicalDeviceFeatures2, features2);
    RIG_HOOK(vkEnumerateDeviceExtensionProperties, extensions);
    RIG_HOOK(vkGetPhysicalDeviceMemoryProperties, memory);
    RIG_HOOK(vkGetPhysicalDeviceMemoryProperties2, memory2);
    RIG_HOOK(vkGetPhysicalDeviceExternalBufferProperties, external_buffer);
    RIG_HOOK(vkGetPhysicalDeviceImageFormatProperties2, image_format2);
    RIG_HOOK(vkGetPhysicalDeviceExternalSemaphoreProperties, external_semaphore);
    RIG_HOOK(vkGetPhysicalDeviceToolProperties, tools);
    RIG_PASS(vkGetPhysicalDeviceFeatures);
    RIG_PASS(vkGetPhysicalDeviceFormatProperties);
    RIG_PASS(vkGetPhysicalDeviceFormatProperties2);
    RIG_PASS(vkGetPhysicalDeviceImageFormatProperties);
    RIG_PASS(vkGetPhysicalDeviceQueueFamilyProperties);
    RIG_PASS(vkGetPhysicalDeviceQueueFamilyProperties2);
    RIG_PASS(vkGetPhysicalDeviceExternalFenceProperties);
}

void hook_surfaces(Hooks& hooks) {
    RIG_HOOK(vkGetPhysicalDeviceSurfaceSupportKHR, surface_support);
    RIG_HOOK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, surface_capabilities);
    RIG_HOOK(vkGetPhysicalDeviceSurfaceFormatsKHR, surface_formats);
    RIG_HOOK(vkGetPhysicalDeviceSurfacePresentModesKHR, present_modes);
}

} // namespace rig::layer
