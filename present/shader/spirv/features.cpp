#include "present/shader/spirv/features.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// The SPIR-V extensions that are part of Vulkan 1.3, without their "SPV_" prefix.
constexpr std::string_view core_extensions =
    " EXT_demote_to_helper_invocation EXT_descriptor_indexing EXT_shader_viewport_index_layer "
    "KHR_16bit_storage KHR_8bit_storage KHR_device_group KHR_float_controls "
    "KHR_integer_dot_product KHR_multiview KHR_non_semantic_info KHR_physical_storage_buffer "
    "KHR_shader_draw_parameters KHR_storage_buffer_storage_class KHR_terminate_invocation "
    "KHR_variable_pointers KHR_vulkan_memory_model ";

bool has_capability(const interop::Features& has, spv::Capability capability) {
    const auto subgroups = [&](VkSubgroupFeatureFlags wanted) {
        return (has.subgroup_operations & wanted) != 0 ? VK_TRUE : VK_FALSE;
    };
    const std::pair<spv::Capability, VkBool32> known[] = {
        {spv::CapabilityMatrix, VK_TRUE},
        {spv::CapabilityShader, VK_TRUE},
        {spv::CapabilityInputAttachment, VK_TRUE},
        {spv::CapabilitySampled1D, VK_TRUE},
        {spv::CapabilityImage1D, VK_TRUE},
        {spv::CapabilitySampledBuffer, VK_TRUE},
        {spv::CapabilityImageBuffer, VK_TRUE},
        {spv::CapabilityImageQuery, VK_TRUE},
        {spv::CapabilityDerivativeControl, VK_TRUE},
        {spv::CapabilityStorageImageExtendedFormats, VK_TRUE},
        {spv::CapabilityPhysicalStorageBufferAddresses, VK_TRUE},
        {spv::CapabilityFloat64, has.v10.shaderFloat64},
        {spv::CapabilityInt64, has.v10.shaderInt64},
        {spv::CapabilityInt16, has.v10.shaderInt16},
        {spv::CapabilityClipDistance, has.v10.shaderClipDistance},
        {spv::CapabilityCullDistance, has.v10.shaderCullDistance},
        {spv::CapabilityImageGatherExtended, has.v10.shaderImageGatherExtended},
        {spv::CapabilitySampleRateShading, has.v10.sampleRateShading},
        {spv::CapabilityInterpolationFunction, has.v10.sampleRateShading},
        // A fragment shader that reads gl_PrimitiveID declares this capability.
        {spv::CapabilityGeometry, has.v10.geometryShader},
        {spv::CapabilityStorageBuffer16BitAccess, has.v11.storageBuffer16BitAccess},
        {spv::CapabilityUniformAndStorageBuffer16BitAccess,
         has.v11.uniformAndStorageBuffer16BitAccess},
        {spv::CapabilityStoragePushConstant16, has.v11.storagePushConstant16},
        {spv::CapabilityStorageInputOutput16, has.v11.storageInputOutput16},
        {spv::CapabilityVariablePointersStorageBuffer, has.v11.variablePointersStorageBuffer},
        {spv::CapabilityVariablePointers, has.v11.variablePointers},
        {spv::CapabilityDrawParameters, has.v11.shaderDrawParameters},
        {spv::CapabilityStorageBuffer8BitAccess, has.v12.storageBuffer8BitAccess},
        {spv::CapabilityUniformAndStorageBuffer8BitAccess,
         has.v12.uniformAndStorageBuffer8BitAccess},
        {spv::CapabilityStoragePushConstant8, has.v12.storagePushConstant8},
        {spv::CapabilityInt64Atomics, has.v12.shaderBufferInt64Atomics},
        {spv::CapabilityFloat16, has.v12.shaderFloat16},
        {spv::CapabilityInt8, has.v12.shaderInt8},
        {spv::CapabilityVulkanMemoryModel, has.v12.vulkanMemoryModel},
        {spv::CapabilityVulkanMemoryModelDeviceScope, has.v12.vulkanMemoryModelDeviceScope},
        {spv::CapabilityDemoteToHelperInvocation, has.v13.shaderDemoteToHelperInvocation},
        {spv::CapabilityDotProduct, has.v13.shaderIntegerDotProduct},
        {spv::CapabilityDotProductInputAll, has.v13.shaderIntegerDotProduct},
        {spv::CapabilityDotProductInput4x8Bit, has.v13.shaderIntegerDotProduct},
        {spv::CapabilityDotProductInput4x8BitPacked, has.v13.shaderIntegerDotProduct},
        {spv::CapabilityGroupNonUniform, subgroups(VK_SUBGROUP_FEATURE_BASIC_BIT)},
        {spv::CapabilityGroupNonUniformVote, subgroups(VK_SUBGROUP_FEATURE_VOTE_BIT)},
        {spv::CapabilityGroupNonUniformArithmetic, subgroups(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT)},
        {spv::CapabilityGroupNonUniformBallot, subgroups(VK_SUBGROUP_FEATURE_BALLOT_BIT)},
        {spv::CapabilityGroupNonUniformShuffle, subgroups(VK_SUBGROUP_FEATURE_SHUFFLE_BIT)},
        {spv::CapabilityGroupNonUniformShuffleRelative,
         subgroups(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT)},
        {spv::CapabilityGroupNonUniformClustered, subgroups(VK_SUBGROUP_FEATURE_CLUSTERED_BIT)},
        {spv::CapabilityGroupNonUniformQuad, subgroups(VK_SUBGROUP_FEATURE_QUAD_BIT)}};
    return std::ranges::count(known, std::pair(capability, VkBool32{VK_TRUE})) > 0;
}

} // namespace

void check_features(const interop::VulkanDevice& gpu, Module& module) {
    const auto lacks = [&](std::string_view what) {
        return Error(fmt::format("{}: it needs {}, which a viewer on {} does not have; compile it "
                                 "without",
                                 module.name, what, gpu.name()));
    };
    for (const spv::Capability capability : module.reflection.capabilities) {
        if (!has_capability(gpu.features(), capability)) {
            throw lacks("the capability " + capability_name(capability));
        }
    }
    for (const std::string& extension : module.reflection.extensions) {
        if (!extension.starts_with("SPV_") ||
            core_extensions.find(" " + extension.substr(4) + " ") == std::string_view::npos) {
            throw lacks("the extension " + extension);
        }
    }
    if (gpu.features().v12.scalarBlockLayout == VK_FALSE) {
        try {
            validate(module.words, false);
        } catch (const Error&) {
            throw lacks("scalar block layout");
        }
    }
}

} // namespace transom::present
