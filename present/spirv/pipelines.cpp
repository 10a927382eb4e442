#include "present/spirv/pipelines.hpp"

namespace transom::present {
namespace {

class Stage {
public:
    Stage(VkDevice device, VkShaderStageFlagBits kind, Code code, const Constants& constants)
        : kind_(kind),
          module_(device, vkCreateShaderModule,
                  VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = code.size_bytes(),
                                           .pCode = code.data()},
                  "load a shader"),
          values_{std::tuple_size_v<Constants>, entries_.data(), sizeof constants,
                  constants.data()} {
        for (std::uint32_t id = 0; id < entries_.size(); ++id) {
            entries_[id] = {id, id * 4, 4};
        }
    }
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    [[nodiscard]] VkPipelineShaderStageCreateInfo info() const {
        return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = kind_,
                .module = module_.get(),
                .pName = "main",
                .pSpecializationInfo = &values_};
    }

private:
    VkShaderStageFlagBits kind_;
    Owned<VkShaderModule, vkDestroyShaderModule> module_;
    std::array<VkSpecializationMapEntry, std::tuple_size_v<Constants>> entries_ = {};
    VkSpecializationInfo values_;
};

} // namespace

Pipelines::Pipelines(const Gpu& gpu) : device_(gpu.device()) {
    const VkDescriptorSetLayoutBinding texture = {.descriptorType =
                                                      VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                                  .descriptorCount = 1,
                                                  .stageFlags = VK_SHADER_STAGE_ALL};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &texture};
    set_layout_ = {device_, vkCreateDescriptorSetLayout, set, "create a descriptor set layout"};
    VkDescriptorSetLayout sets = set_layout();
    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &sets,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &range};
    layout_ = {device_, vkCreatePipelineLayout, info, "create a pipeline layout"};
}

VkPipeline Pipelines::graphics(const Graphics& spec, bool has_depth) {
    Pipeline& pipeline = built_[{spec.vertex.data(), spec.fragment.data(), spec.constants,
                                 spec.tests_depth, spec.blends, has_depth}];
    if (!pipeline) {
        pipeline = build(spec, has_depth);
    }
    return pipeline.get();
}

VkPipeline Pipelines::compute(Code code, const Constants& constants) {
    Pipeline& pipeline = built_[{code.data(), nullptr, constants, false, false, false}];
    if (!pipeline) {
        const Stage stage(device_, VK_SHADER_STAGE_COMPUTE_BIT, code, constants);
        const VkComputePipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = stage.info(),
            .layout = layout()};
        VkPipeline made = VK_NULL_HANDLE;
        check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &made),
              "build a compute pipeline");
        pipeline = {device_, made};
    }
    return pipeline.get();
}

Pipelines::Pipeline Pipelines::build(const Graphics& spec, bool has_depth) const {
    const Stage vertex(device_, VK_SHADER_STAGE_VERTEX_BIT, spec.vertex, spec.constants);
    const Stage fragment(device_, VK_SHADER_STAGE_FRAGMENT_BIT, spec.fragment, spec.constants);
    const VkPipelineShaderStageCreateInfo stages[] = {vertex.info(), fragment.info()};
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = spec.tests_depth ? VK_TRUE : VK_FALSE,
        .depthWriteEnable = spec.tests_depth ? VK_TRUE : VK_FALSE,
        .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState over = {
        .blendEnable = spec.blends ? VK_TRUE : VK_FALSE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = states};
    const VkPipelineRenderingCreateInfo targets = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &canvas_format,
        .depthAttachmentFormat = has_depth ? depth_format : VK_FORMAT_UNDEFINED};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .pNext = &targets,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &samples,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .pDynamicState = &dynamic,
                                               .layout = layout()};
    VkPipeline made = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &made),
          "build a graphics pipeline");
    return {device_, made};
}

} // namespace transom::present
