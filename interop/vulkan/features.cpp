#include "interop/vulkan/features.hpp"

#include "interop/vulkan/loader.hpp"

#include <initializer_list>

namespace transom::interop {
namespace {

template <class Struct>
void take(Struct& chosen, const Struct& offered, std::initializer_list<VkBool32 Struct::*> wanted) {
    for (VkBool32 Struct::*feature : wanted) {
        chosen.*feature = offered.*feature;
    }
}

} // namespace

Features choose_features(VkPhysicalDevice device) {
    Features offered;
    offered.v11.pNext = &offered.v12;
    offered.v12.pNext = &offered.v13;
    VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &offered.v11};
    vkGetPhysicalDeviceFeatures2(device, &all);
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              &subgroups};
    vkGetPhysicalDeviceProperties2(device, &properties);

    using V10 = VkPhysicalDeviceFeatures;
    using V11 = VkPhysicalDeviceVulkan11Features;
    using V12 = VkPhysicalDeviceVulkan12Features;
    using V13 = VkPhysicalDeviceVulkan13Features;
    Features chosen = {.subgroup_operations = subgroups.supportedOperations};
    // Robust access keeps a shader's wild index from costing the device, and the simulation too.
    take(chosen.v10, all.features,
         {&V10::robustBufferAccess, &V10::fullDrawIndexUint32, &V10::independentBlend,
          &V10::multiDrawIndirect, &V10::drawIndirectFirstInstance, &V10::geometryShader,
          &V10::sampleRateShading, &V10::largePoints, &V10::vertexPipelineStoresAndAtomics,
          &V10::fragmentStoresAndAtomics, &V10::shaderImageGatherExtended, &V10::shaderClipDistance,
          &V10::shaderCullDistance, &V10::shaderFloat64, &V10::shaderInt64, &V10::shaderInt16});
    take(chosen.v11, offered.v11,
         {&V11::storageBuffer16BitAccess, &V11::uniformAndStorageBuffer16BitAccess,
          &V11::storagePushConstant16, &V11::storageInputOutput16,
          &V11::variablePointersStorageBuffer, &V11::variablePointers, &V11::shaderDrawParameters});
    take(chosen.v12, offered.v12,
         {&V12::timelineSemaphore, &V12::bufferDeviceAddress, &V12::storageBuffer8BitAccess,
          &V12::uniformAndStorageBuffer8BitAccess, &V12::storagePushConstant8,
          &V12::shaderBufferInt64Atomics, &V12::shaderSharedInt64Atomics, &V12::shaderFloat16,
          &V12::shaderInt8, &V12::scalarBlockLayout, &V12::uniformBufferStandardLayout,
          &V12::shaderSubgroupExtendedTypes, &V12::vulkanMemoryModel,
          &V12::vulkanMemoryModelDeviceScope, &V12::vulkanMemoryModelAvailabilityVisibilityChains,
          &V12::subgroupBroadcastDynamicId});
    take(chosen.v13, offered.v13,
         {&V13::synchronization2, &V13::dynamicRendering, &V13::maintenance4,
          &V13::robustImageAccess, &V13::shaderDemoteToHelperInvocation,
          &V13::shaderTerminateInvocation, &V13::shaderZeroInitializeWorkgroupMemory,
          &V13::shaderIntegerDotProduct});
    return chosen;
}

} // namespace transom::interop
