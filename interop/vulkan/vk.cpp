#include "interop/vulkan/vk.hpp"

#include <fmt/format.h>

namespace transom::interop {
namespace {

std::string explain(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "the device is out of memory";
    case VK_ERROR_INITIALIZATION_FAILED:
        return "the driver failed to initialise";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost; look for a GPU fault in dmesg, and make a new bridge";
    case VK_ERROR_MEMORY_MAP_FAILED:
        return "the memory cannot be mapped";
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "a layer is missing; check VK_INSTANCE_LAYERS";
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return "an extension is missing";
    case VK_ERROR_FEATURE_NOT_PRESENT:
        return "a feature is missing";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "no driver was found";
    case VK_ERROR_TOO_MANY_OBJECTS:
        return "there are too many objects or open files; use fewer arrays, or raise ulimit -n";
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
        return "the format is not supported";
    case VK_ERROR_INVALID_EXTERNAL_HANDLE:
        return "the external handle is invalid";
    case VK_ERROR_SURFACE_LOST_KHR:
        return "the window's surface was lost";
    case VK_ERROR_OUT_OF_DATE_KHR:
        return "the swapchain is out of date";
    default:
        return fmt::format("VkResult {}", static_cast<int>(result));
    }
}

} // namespace

VulkanError::VulkanError(VkResult result, std::string_view action)
    : Error(fmt::format("Vulkan could not {}: {}", action, explain(result))), result_(result) {}

} // namespace transom::interop
