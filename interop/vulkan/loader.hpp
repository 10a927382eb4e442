// The Vulkan loader, opened at the first call, so that a program starts on a machine with none.
//
// The libraries link no loader. In the namespace transom, each name in the list below hides
// Vulkan's own prototype with a function of the same type that calls the loader's. A function that
// is missing from the list is an undefined symbol when the library is linked.
#pragma once

#include <transom/api.hpp>

#include <vulkan/vulkan.h>

// clang-format off
#define TRANSOM_VULKAN_FUNCTIONS(X)                                                                \
    X(vkAcquireNextImageKHR)                                                                       \
    X(vkAllocateCommandBuffers)                                                                    \
    X(vkAllocateDescriptorSets)                                                                    \
    X(vkAllocateMemory)                                                                            \
    X(vkBeginCommandBuffer)                                                                        \
    X(vkBindBufferMemory)                                                                          \
    X(vkBindImageMemory)                                                                           \
    X(vkCmdBeginRendering)                                                                         \
    X(vkCmdBindDescriptorSets)                                                                     \
    X(vkCmdBindIndexBuffer)                                                                        \
    X(vkCmdBindPipeline)                                                                           \
    X(vkCmdBindVertexBuffers)                                                                      \
    X(vkCmdBindVertexBuffers2)                                                                     \
    X(vkCmdBlitImage)                                                                              \
    X(vkCmdClearAttachments)                                                                       \
    X(vkCmdClearColorImage)                                                                        \
    X(vkCmdCopyBuffer)                                                                             \
    X(vkCmdCopyBufferToImage)                                                                      \
    X(vkCmdCopyImage)                                                                              \
    X(vkCmdCopyImageToBuffer)                                                                      \
    X(vkCmdCopyQueryPoolResults)                                                                   \
    X(vkCmdDispatch)                                                                               \
    X(vkCmdDispatchIndirect)                                                                       \
    X(vkCmdDraw)                                                                                   \
    X(vkCmdDrawIndexed)                                                                            \
    X(vkCmdDrawIndirect)                                                                           \
    X(vkCmdEndRendering)                                                                           \
    X(vkCmdFillBuffer)                                                                             \
    X(vkCmdPipelineBarrier2)                                                                       \
    X(vkCmdPushConstants)                                                                          \
    X(vkCmdResetQueryPool)                                                                         \
    X(vkCmdSetScissor)                                                                             \
    X(vkCmdSetViewport)                                                                            \
    X(vkCmdUpdateBuffer)                                                                           \
    X(vkCmdWriteTimestamp2)                                                                        \
    X(vkCreateBuffer)                                                                              \
    X(vkCreateBufferView)                                                                          \
    X(vkCreateCommandPool)                                                                         \
    X(vkCreateComputePipelines)                                                                    \
    X(vkCreateDescriptorPool)                                                                      \
    X(vkCreateDescriptorSetLayout)                                                                 \
    X(vkCreateDevice)                                                                              \
    X(vkCreateFence)                                                                               \
    X(vkCreateGraphicsPipelines)                                                                   \
    X(vkCreateImage)                                                                               \
    X(vkCreateImageView)                                                                           \
    X(vkCreateInstance)                                                                            \
    X(vkCreatePipelineCache)                                                                       \
    X(vkCreatePipelineLayout)                                                                      \
    X(vkCreateQueryPool)                                                                           \
    X(vkCreateSampler)                                                                             \
    X(vkCreateSemaphore)                                                                           \
    X(vkCreateShaderModule)                                                                        \
    X(vkCreateSwapchainKHR)                                                                        \
    X(vkDestroyBuffer)                                                                             \
    X(vkDestroyBufferView)                                                                         \
    X(vkDestroyCommandPool)                                                                        \
    X(vkDestroyDescriptorPool)                                                                     \
    X(vkDestroyDescriptorSetLayout)                                                                \
    X(vkDestroyDevice)                                                                             \
    X(vkDestroyFence)                                                                              \
    X(vkDestroyImage)                                                                              \
    X(vkDestroyImageView)                                                                          \
    X(vkDestroyInstance)                                                                           \
    X(vkDestroyPipeline)                                                                           \
    X(vkDestroyPipelineCache)                                                                      \
    X(vkDestroyPipelineLayout)                                                                     \
    X(vkDestroyQueryPool)                                                                          \
    X(vkDestroySampler)                                                                            \
    X(vkDestroySemaphore)                                                                          \
    X(vkDestroyShaderModule)                                                                       \
    X(vkDestroySurfaceKHR)                                                                         \
    X(vkDestroySwapchainKHR)                                                                       \
    X(vkDeviceWaitIdle)                                                                            \
    X(vkEndCommandBuffer)                                                                          \
    X(vkEnumerateDeviceExtensionProperties)                                                        \
    X(vkEnumerateInstanceExtensionProperties)                                                      \
    X(vkEnumeratePhysicalDevices)                                                                  \
    X(vkFreeMemory)                                                                                \
    X(vkGetBufferDeviceAddress)                                                                    \
    X(vkGetBufferMemoryRequirements)                                                               \
    X(vkGetBufferMemoryRequirements2)                                                              \
    X(vkGetDeviceProcAddr)                                                                         \
    X(vkGetDeviceQueue)                                                                            \
    X(vkGetImageMemoryRequirements)                                                                \
    X(vkGetImageMemoryRequirements2)                                                               \
    X(vkGetInstanceProcAddr)                                                                       \
    X(vkGetPhysicalDeviceExternalBufferProperties)                                                 \
    X(vkGetPhysicalDeviceExternalSemaphoreProperties)                                              \
    X(vkGetPhysicalDeviceFeatures2)                                                                \
    X(vkGetPhysicalDeviceFormatProperties)                                                         \
    X(vkGetPhysicalDeviceImageFormatProperties2)                                                   \
    X(vkGetPhysicalDeviceMemoryProperties)                                                         \
    X(vkGetPhysicalDeviceProperties)                                                               \
    X(vkGetPhysicalDeviceProperties2)                                                              \
    X(vkGetPhysicalDeviceQueueFamilyProperties)                                                    \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)                                                   \
    X(vkGetPhysicalDeviceSurfaceFormatsKHR)                                                        \
    X(vkGetPhysicalDeviceSurfacePresentModesKHR)                                                   \
    X(vkGetPhysicalDeviceSurfaceSupportKHR)                                                        \
    X(vkGetPhysicalDeviceToolProperties)                                                           \
    X(vkGetSemaphoreCounterValue)                                                                  \
    X(vkGetSwapchainImagesKHR)                                                                     \
    X(vkMapMemory)                                                                                 \
    X(vkUnmapMemory)                                                                               \
    X(vkQueuePresentKHR)                                                                           \
    X(vkQueueSubmit2)                                                                              \
    X(vkQueueWaitIdle)                                                                             \
    X(vkResetCommandPool)                                                                          \
    X(vkResetFences)                                                                               \
    X(vkSignalSemaphore)                                                                           \
    X(vkUpdateDescriptorSets)                                                                      \
    X(vkWaitForFences)                                                                             \
    X(vkWaitSemaphores)
// clang-format on

namespace transom::interop {

/// Ends each message about a missing loader or driver.
extern const char* const vulkan_remedy;

struct VulkanLoader {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRANSOM_DECLARE(name) PFN_##name name = nullptr;
    TRANSOM_VULKAN_FUNCTIONS(TRANSOM_DECLARE)
#undef TRANSOM_DECLARE
};

/// The system's loader if it has Vulkan 1.3, and else the one that a wheel carries. Throws, with
/// the remedy, if there is neither.
TRANSOM_API const VulkanLoader& vulkan_loader();

namespace vulkan_functions {

/// Its types are deduced from the pointer that it initialises.
template <auto Member, class Result, class... Arguments>
Result call_loader(Arguments... arguments) {
    return (vulkan_loader().*Member)(arguments...);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRANSOM_FORWARD(name) inline constexpr PFN_##name name = call_loader<&VulkanLoader::name>;
TRANSOM_VULKAN_FUNCTIONS(TRANSOM_FORWARD)
#undef TRANSOM_FORWARD

} // namespace vulkan_functions
} // namespace transom::interop

/// Hides the prototypes in the namespace that it stands in.
#define TRANSOM_USE_VULKAN_LOADER TRANSOM_VULKAN_FUNCTIONS(TRANSOM_USE_VULKAN_FUNCTION)
#define TRANSOM_USE_VULKAN_FUNCTION(name) using ::transom::interop::vulkan_functions::name;

namespace transom {
TRANSOM_USE_VULKAN_LOADER
} // namespace transom
