#pragma once

#include "interop/vulkan/loader.hpp"

#include <cstdint>
#include <string>

namespace transom::interop {

/// Names for Vulkan objects and for stretches of command buffers, which RenderDoc and Nsight show.
/// All calls do nothing unless such a tool is attached, because a label is not free of risk: see
/// device_list.hpp. For the same reason a label is dropped while another bridge opens or closes its
/// device.
class TRANSOM_API DebugLabels {
public:
    DebugLabels() = default;
    DebugLabels(VkInstance instance, VkPhysicalDevice physical, VkDevice device);

    /// Call these before another thread can use the object.
    void name(VkBuffer buffer, const std::string& text) const noexcept;
    void name(VkImage image, const std::string& text) const noexcept;
    void name(VkPipeline pipeline, const std::string& text) const noexcept;
    void name(VkSemaphore semaphore, const std::string& text) const noexcept;

    /// False if the label was dropped. Otherwise `end` it in the same command buffer, as old Mesa
    /// drivers assume.
    [[nodiscard]] bool begin(VkCommandBuffer commands, const char* text) const noexcept;
    void end(VkCommandBuffer commands) const noexcept;

private:
    void name(VkObjectType type, const void* handle, const std::string& text) const noexcept;

    VkDevice device_ = VK_NULL_HANDLE;
    PFN_vkSetDebugUtilsObjectNameEXT set_name_ = nullptr;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label_ = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label_ = nullptr;
};

} // namespace transom::interop
