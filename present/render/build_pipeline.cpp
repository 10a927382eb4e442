#include "present/render/build_pipeline.hpp"

#include "present/render/id_output.hpp"
#include "present/render/spirv_passes.hpp"

namespace transom::present {
namespace {

// In the order of `Topology`.
constexpr VkPrimitiveTopology topologies[] = {
    VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
    VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
    VK_PRIMITIVE_TOPOLOGY_POINT_LIST};

/// SwiftShader gives specialisation constants their values, but still compiles every branch that
/// they rule out. A built-in shader has branches for every format at every read, so that takes it
/// seconds, and a volume's overflows its limit for a stack frame, at which it ends the process.
bool folds_constants(const interop::VulkanDevice& gpu) {
    return !gpu.name().starts_with("SwiftShader");
}

Owned<VkShaderModule, vkDestroyShaderModule> load_module(const interop::VulkanDevice& gpu,
                                                         const StageCode& stage) {
    Code code = stage.code;
    std::vector<std::uint32_t> folded;
    if (!folds_constants(gpu)) {
        folded = specialise(code, stage.constants != nullptr ? Code(*stage.constants) : Code());
        code = folded;
    }
    return {gpu.device(), vkCreateShaderModule,
            VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.size_bytes(),
                                     .pCode = code.data()},
            "load a shader"};
}

class ShaderStage {
public:
    ShaderStage(const interop::VulkanDevice& gpu, VkShaderStageFlagBits kind,
                const StageCode& stage)
        : kind_(kind), entry_(stage.entry), module_(load_module(gpu, stage)),
          values_{std::tuple_size_v<Constants>, entries_.data(), sizeof(Constants),
                  stage.constants} {
        for (std::uint32_t id = 0; id < entries_.size(); ++id) {
            entries_[id] = {id, id * 4, 4};
        }
    }
    ShaderStage(const ShaderStage&) = delete;
    ShaderStage& operator=(const ShaderStage&) = delete;

    [[nodiscard]] VkPipelineShaderStageCreateInfo info() const {
        return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = kind_,
                .module = module_.get(),
                .pName = entry_,
                .pSpecializationInfo = values_.pData != nullptr ? &values_ : nullptr};
    }

private:
    VkShaderStageFlagBits kind_;
    const char* entry_;
    Owned<VkShaderModule, vkDestroyShaderModule> module_;
    std::array<VkSpecializationMapEntry, std::tuple_size_v<Constants>> entries_ = {};
    VkSpecializationInfo values_;
};

} // namespace

Pipeline build_graphics(const interop::VulkanDevice& gpu, VkPipelineLayout layout,
                        const StageCode& vertex, const StageCode& fragment, const Raster& raster,
                        std::span<const VkVertexInputBindingDescription> buffers,
                        std::span<const VkVertexInputAttributeDescription> attributes) {
    VkDevice device = gpu.device();
    const ShaderStage first(gpu, VK_SHADER_STAGE_VERTEX_BIT, vertex);
    const Words color_only = raster.has_ids ? Words() : without_id_output(fragment.code);
    const ShaderStage second(
        gpu, VK_SHADER_STAGE_FRAGMENT_BIT,
        {raster.has_ids ? fragment.code : Code(color_only), fragment.entry, fragment.constants});
    const VkPipelineShaderStageCreateInfo stages[] = {first.info(), second.info()};
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = static_cast<std::uint32_t>(buffers.size()),
        .pVertexBindingDescriptions = buffers.data(),
        .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
        .pVertexAttributeDescriptions = attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topologies[static_cast<int>(raster.topology)]};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo filling = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = raster.has_depth ? VK_TRUE : VK_FALSE,
        .depthWriteEnable =
            raster.has_depth && (raster.blend == Blend::none || raster.blends_with_depth)
                ? VK_TRUE
                : VK_FALSE,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkBlendFactor kept = raster.blend == Blend::none ? VK_BLEND_FACTOR_ZERO
                               : raster.blend == Blend::additive
                                   ? VK_BLEND_FACTOR_ONE
                                   : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    const bool has_straight_alpha = raster.blend == Blend::alpha || raster.blend == Blend::additive;
    const VkPipelineColorBlendAttachmentState over = {
        .blendEnable = raster.blend != Blend::none || raster.is_transparent ? VK_TRUE : VK_FALSE,
        .srcColorBlendFactor = has_straight_alpha ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = kept,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
        .dstAlphaBlendFactor = raster.is_transparent ? kept : VK_BLEND_FACTOR_ONE,
        .colorWriteMask = 0xf};
    const VkPipelineColorBlendAttachmentState attachments[] = {
        over, {.colorWriteMask = raster.keeps_ids ? 0U : 0xfU}};
    // With an unused second attachment, Mesa's CPU driver would read each pixel before writing it.
    const std::uint32_t outputs = raster.has_ids ? 2 : 1;
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = outputs,
        .pAttachments = attachments};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = states};
    const VkFormat formats[] = {raster.is_precise ? precise_format : color_format, id_format};
    const VkPipelineRenderingCreateInfo targets = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = outputs,
        .pColorAttachmentFormats = formats,
        .depthAttachmentFormat = raster.has_depth ? depth_format : VK_FORMAT_UNDEFINED};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .pNext = &targets,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &filling,
                                               .pMultisampleState = &samples,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .pDynamicState = &dynamic,
                                               .layout = layout};
    VkPipeline made = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device, gpu.pipeline_cache(), 1, &info, nullptr, &made),
          "build a graphics pipeline");
    return {device, made};
}

Pipeline build_compute(const interop::VulkanDevice& gpu, VkPipelineLayout layout,
                       const StageCode& compute) {
    VkDevice device = gpu.device();
    const ShaderStage stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, compute);
    const VkComputePipelineCreateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .stage = stage.info(),
                                              .layout = layout};
    VkPipeline made = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, gpu.pipeline_cache(), 1, &info, nullptr, &made),
          "build a compute pipeline");
    return {device, made};
}

PipelineLayout::PipelineLayout(VkDevice device,
                               std::span<const VkDescriptorSetLayoutBinding> bindings,
                               std::uint32_t push_bytes)
    : set_(device, vkCreateDescriptorSetLayout,
           VkDescriptorSetLayoutCreateInfo{
               .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
               .bindingCount = static_cast<std::uint32_t>(bindings.size()),
               .pBindings = bindings.data()},
           "create a descriptor set layout") {
    VkDescriptorSetLayout sets = set();
    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &sets,
                                             .pushConstantRangeCount = push_bytes > 0 ? 1U : 0U,
                                             .pPushConstantRanges = &range};
    layout_ = {device, vkCreatePipelineLayout, info, "create a pipeline layout"};
}

DescriptorSet::DescriptorSet(VkDevice device, const PipelineLayout& layout,
                             std::span<const VkDescriptorPoolSize> sizes)
    : pool_(device, vkCreateDescriptorPool,
            VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                       .pPoolSizes = sizes.data()},
            "create a descriptor pool") {
    VkDescriptorSetLayout sets = layout.set();
    const VkDescriptorSetAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = pool_.get(),
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &sets};
    check(vkAllocateDescriptorSets(device, &one, &set_), "allocate a descriptor set");
}

} // namespace transom::present
