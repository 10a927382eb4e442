#include "interop/vulkan/debug_labels.hpp"

#include "base/profiler.hpp"
#include "interop/vulkan/device_list.hpp"

#include <algorithm>
#include <array>

namespace transom::interop {
namespace {

bool has_tool_that_reads_labels(VkPhysicalDevice physical) {
    std::array<VkPhysicalDeviceToolProperties, 8> tools = {};
    tools.fill({.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES});
    auto count = static_cast<std::uint32_t>(tools.size());
    vkGetPhysicalDeviceToolProperties(physical, &count, tools.data());
    return std::ranges::any_of(tools, [](const VkPhysicalDeviceToolProperties& tool) {
        return (tool.purposes & VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT) != 0;
    });
}

} // namespace

DebugLabels::DebugLabels(VkInstance instance, VkPhysicalDevice physical, VkDevice device)
    : device_(device) {
    if (!base::has_nvtx_profiler() && !has_tool_that_reads_labels(physical)) {
        return;
    }
    // These stay null on an embedder's instance that has not enabled VK_EXT_debug_utils.
    const auto find = [&]<class Function>(const char* function_name, Function& function) {
        function = reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, function_name));
    };
    find("vkSetDebugUtilsObjectNameEXT", set_name_);
    find("vkCmdBeginDebugUtilsLabelEXT", begin_label_);
    find("vkCmdEndDebugUtilsLabelEXT", end_label_);
}

void DebugLabels::name(VkBuffer buffer, const std::string& text) const noexcept {
    name(VK_OBJECT_TYPE_BUFFER, buffer, text);
}

void DebugLabels::name(VkImage image, const std::string& text) const noexcept {
    name(VK_OBJECT_TYPE_IMAGE, image, text);
}

void DebugLabels::name(VkPipeline pipeline, const std::string& text) const noexcept {
    name(VK_OBJECT_TYPE_PIPELINE, pipeline, text);
}

void DebugLabels::name(VkSemaphore semaphore, const std::string& text) const noexcept {
    name(VK_OBJECT_TYPE_SEMAPHORE, semaphore, text);
}

void DebugLabels::name(VkObjectType type, const void* handle,
                       const std::string& text) const noexcept {
    if (set_name_ == nullptr || handle == nullptr) {
        return;
    }
    if (const DeviceListWalk walk(std::try_to_lock); walk) {
        const VkDebugUtilsObjectNameInfoEXT info = {
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
            .objectType = type,
            .objectHandle = reinterpret_cast<std::uintptr_t>(handle),
            .pObjectName = text.c_str()};
        // An object that could not be named works all the same.
        set_name_(device_, &info);
    }
}

bool DebugLabels::begin(VkCommandBuffer commands, const char* text) const noexcept {
    if (begin_label_ == nullptr) {
        return false;
    }
    const DeviceListWalk walk(std::try_to_lock);
    if (walk) {
        const VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                            .pLabelName = text};
        begin_label_(commands, &label);
    }
    return static_cast<bool>(walk);
}

// Vulkan allows a label to stay open.
void DebugLabels::end(VkCommandBuffer commands) const noexcept {
    if (const DeviceListWalk walk(std::try_to_lock); walk) {
        end_label_(commands);
    }
}

} // namespace transom::interop
