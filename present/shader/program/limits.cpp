#include "present/shader/program/limits.hpp"

namespace transom::present {

const VkPhysicalDeviceLimits& limits_of(const interop::VulkanDevice* gpu) noexcept {
    constexpr std::uint32_t any = UINT32_MAX;
    static constexpr VkPhysicalDeviceLimits widest = {.maxUniformBufferRange = any,
                                                      .maxStorageBufferRange = any,
                                                      // Bounded, as the host allocates this much.
                                                      .maxPushConstantsSize = 65536,
                                                      .maxPerStageDescriptorSamplers = any,
                                                      .maxPerStageDescriptorUniformBuffers = any,
                                                      .maxPerStageDescriptorStorageBuffers = any,
                                                      .maxPerStageDescriptorSampledImages = any,
                                                      .maxVertexInputAttributes = any,
                                                      .maxVertexInputBindings = any,
                                                      .maxVertexInputAttributeOffset = any,
                                                      .maxVertexInputBindingStride = any,
                                                      .maxVertexOutputComponents = any,
                                                      .maxFragmentInputComponents = any,
                                                      .maxComputeSharedMemorySize = any,
                                                      .maxComputeWorkGroupCount = {any, any, any},
                                                      .maxComputeWorkGroupInvocations = any,
                                                      .maxComputeWorkGroupSize = {any, any, any}};
    return gpu != nullptr ? gpu->limits() : widest;
}

bool is_lavapipe(const interop::VulkanDevice* gpu) {
    if (gpu == nullptr) {
        return false;
    }
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    vkGetPhysicalDeviceProperties2(gpu->physical(), &all);
    return driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

} // namespace transom::present
