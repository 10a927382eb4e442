#include "examples/embed/tiles.hpp"

#include <span>

namespace embed {
namespace {

constexpr std::uint32_t vertex_words[] = {
#include "tiles.vert.inc"
};
constexpr std::uint32_t fragment_words[] = {
#include "tiles.frag.inc"
};

Owned<VkShaderModule> load_shader(const Device& device, std::span<const std::uint32_t> words) {
    return device.create(vkCreateShaderModule, vkDestroyShaderModule,
                         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                          .codeSize = words.size_bytes(),
                          .pCode = words.data()});
}

VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, VkShaderModule shader) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = shader,
            .pName = "main"};
}

Owned<VkPipelineLayout> create_layout(const Device& device) {
    const VkPushConstantRange grid{.stageFlags = VK_SHADER_STAGE_VERTEX_BIT, .size = sizeof(int)};
    return device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .pushConstantRangeCount = 1,
                          .pPushConstantRanges = &grid});
}

Owned<VkPipeline> create_pipeline(const Device& device, VkPipelineLayout layout) {
    const auto vertex = load_shader(device, vertex_words);
    const auto fragment = load_shader(device, fragment_words);
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(VK_SHADER_STAGE_VERTEX_BIT, vertex.get()),
        stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment.get())};

    const VkVertexInputBindingDescription binding{.stride = sizeof(float),
                                                  .inputRate = VK_VERTEX_INPUT_RATE_INSTANCE};
    const VkVertexInputAttributeDescription height{.format = VK_FORMAT_R32_SFLOAT};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions = &height};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState opaque{
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = states};
    const VkPipelineRenderingCreateInfo rendering{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &Canvas::format};

    const VkGraphicsPipelineCreateInfo info{.sType =
                                                VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &rendering,
                                            .stageCount = 2,
                                            .pStages = stages,
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &rasterization,
                                            .pMultisampleState = &multisample,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateGraphicsPipelines");
    return device.adopt(pipeline, vkDestroyPipeline);
}

} // namespace

Tiles::Tiles(const Device& device)
    : layout_(create_layout(device)), pipeline_(create_pipeline(device, layout_.get())) {}

void Tiles::draw(VkCommandBuffer commands, const Canvas& canvas, VkBuffer heights, int grid) const {
    canvas.begin_rendering(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof grid, &grid);
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &heights, &offset);
    vkCmdDraw(commands, 4, static_cast<std::uint32_t>(grid * grid), 0, 0);
    vkCmdEndRendering(commands);
}

} // namespace embed
