#include "bench/bare.hpp"

#include <cstring>

namespace bench {
namespace {

constexpr VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;

} // namespace

BarePipeline lay_out_bare_pipeline(const probe::Context& context,
                                   std::span<const VkDescriptorSetLayoutBinding> bindings) {
    auto set_layout = context.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                     {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                      .pBindings = bindings.data()});
    VkDescriptorSetLayout sets = set_layout.get();
    const VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, 128};
    auto layout = context.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                 {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                  .setLayoutCount = 1,
                                  .pSetLayouts = &sets,
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges = &pushed});
    return {std::move(set_layout), std::move(layout), nullptr};
}

probe::Owned<VkShaderModule> load_module(const probe::Context& context,
                                         std::span<const std::uint32_t> code) {
    return context.create(vkCreateShaderModule, vkDestroyShaderModule,
                          {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                           .codeSize = code.size_bytes(),
                           .pCode = code.data()});
}

VkDescriptorSet allocate_set(const probe::Context& context, VkDescriptorPool pool,
                             const BarePipeline& pipeline) {
    VkDescriptorSetLayout layout = pipeline.set_layout.get();
    const VkDescriptorSetAllocateInfo wanted = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                nullptr, pool, 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    probe::check(vkAllocateDescriptorSets(context.device, &wanted, &set), "allocating a set");
    return set;
}

BarePipeline build_bare_pipeline(const probe::Context& context,
                                 std::span<const std::uint32_t> vertex,
                                 std::span<const std::uint32_t> fragment, VkExtent2D picture,
                                 const VkSpecializationInfo* constants, Primitives primitives) {
    const bool draws_points = primitives == Primitives::points;
    const bool blends = primitives == Primitives::blended_quads;
    std::vector<VkDescriptorSetLayoutBinding> bindings = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL}};
    for (std::uint32_t view = 0; view < bare_views; ++view) {
        bindings.push_back({first_bare_view + view, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1,
                            VK_SHADER_STAGE_ALL});
    }
    BarePipeline pipeline = lay_out_bare_pipeline(context, bindings);
    std::vector<probe::Owned<VkShaderModule>> modules;
    const auto stage = [&](VkShaderStageFlagBits kind, std::span<const std::uint32_t> code) {
        modules.push_back(load_module(context, code));
        return VkPipelineShaderStageCreateInfo{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = modules.back().get(),
            .pName = "main",
            .pSpecializationInfo = constants};
    };
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(VK_SHADER_STAGE_VERTEX_BIT, vertex), stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    const VkVertexInputBindingDescription points = {0, 16};
    const VkVertexInputAttributeDescription parts[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
                                                       {1, 0, VK_FORMAT_R8G8B8A8_UNORM, 12}};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        draws_points ? 1U : 0U,
        &points,
        draws_points ? 2U : 0U,
        parts};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = draws_points ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                    : blends     ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                 : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport = {
        0, 0, static_cast<float>(picture.width), static_cast<float>(picture.height), 0, 1};
    const VkRect2D scissor = {{}, picture};
    const VkPipelineViewportStateCreateInfo area = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &viewport,
        1,
        &scissor};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState colours = {
        .blendEnable = blends ? VK_TRUE : VK_FALSE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &colours};
    const VkPipelineRenderingCreateInfo targets = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,         nullptr, 0, 1, &format,
        draws_points ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &targets,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &area,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = draws_points ? &depth : nullptr,
        .pColorBlendState = &blend,
        .layout = pipeline.layout.get()};
    VkPipeline made = VK_NULL_HANDLE;
    probe::check(
        vkCreateGraphicsPipelines(context.device, VK_NULL_HANDLE, 1, &info, nullptr, &made),
        "building a pipeline");
    pipeline.handle = context.adopt(made, vkDestroyPipeline);
    return pipeline;
}

BareTarget::BareTarget(const probe::Context& context, VkExtent2D size, bool has_depth)
    : size_(size), colours_(make(context, VK_IMAGE_ASPECT_COLOR_BIT)),
      depths_(has_depth ? make(context, VK_IMAGE_ASPECT_DEPTH_BIT) : Attachment{}) {}

BareTarget::Attachment BareTarget::make(const probe::Context& context,
                                        VkImageAspectFlags aspect) const {
    const bool is_depth = aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
    const VkFormat own_format = is_depth ? VK_FORMAT_D32_SFLOAT : format;
    const VkImageUsageFlags usage = is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                             : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    Attachment made;
    made.image = context.create(vkCreateImage, vkDestroyImage,
                                {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = own_format,
                                 .extent = {size_.width, size_.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    VkMemoryRequirements needs = {};
    vkGetImageMemoryRequirements(context.device, made.image.get(), &needs);
    made.memory = context.allocate(needs, false);
    probe::check(vkBindImageMemory(context.device, made.image.get(), made.memory.get(), 0),
                 "binding");
    made.view = context.create(vkCreateImageView, vkDestroyImageView,
                               {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = made.image.get(),
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = own_format,
                                .subresourceRange = {aspect, 0, 1, 0, 1}});
    return made;
}

void BareTarget::begin(VkCommandBuffer commands) const {
    const auto discard = [](const Attachment& of, VkImageAspectFlags aspect) {
        return VkImageMemoryBarrier2{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                     .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                     .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                     .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                     .dstAccessMask =
                                         VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .image = of.image.get(),
                                     .subresourceRange = {aspect, 0, 1, 0, 1}};
    };
    const VkImageMemoryBarrier2 both[] = {discard(colours_, VK_IMAGE_ASPECT_COLOR_BIT),
                                          discard(depths_, VK_IMAGE_ASPECT_DEPTH_BIT)};
    const VkDependencyInfo dependency = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                         .imageMemoryBarrierCount = depths_.image ? 2U : 1U,
                                         .pImageMemoryBarriers = both};
    vkCmdPipelineBarrier2(commands, &dependency);
    const VkRenderingAttachmentInfo colour = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = colours_.view.get(),
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = depths_.image ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_DONT_CARE};
    const VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = depths_.view.get(),
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .clearValue = {.depthStencil = {1, 0}}};
    const VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, size_},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour,
                                  .pDepthAttachment = depths_.image ? &depth : nullptr};
    vkCmdBeginRendering(commands, &pass);
}

void upload_to(const probe::Context& context, const probe::Buffer& buffer, const void* data) {
    const probe::Buffer staging = context.make_buffer(buffer.bytes, true);
    std::memcpy(staging.mapped, data, buffer.bytes);
    probe::Commands commands(context);
    VkCommandBuffer recording = commands.begin();
    const VkBufferCopy all = {0, 0, buffer.bytes};
    vkCmdCopyBuffer(recording, staging.handle.get(), buffer.handle.get(), 1, &all);
    probe::barrier(recording);
    commands.submit();
    commands.wait();
}

std::vector<std::uint8_t> read_back(const probe::Context& context, VkImage image, VkExtent2D size) {
    const probe::Buffer pixels =
        context.make_buffer(std::size_t{4} * size.width * size.height, true);
    probe::Commands commands(context);
    VkCommandBuffer recording = commands.begin();
    probe::barrier(recording);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {size.width, size.height, 1}};
    vkCmdCopyImageToBuffer(recording, image, VK_IMAGE_LAYOUT_GENERAL, pixels.handle.get(), 1, &all);
    probe::barrier(recording);
    commands.submit();
    commands.wait();
    const auto* first = static_cast<const std::uint8_t*>(pixels.mapped);
    return {first, first + pixels.bytes};
}

} // namespace bench
