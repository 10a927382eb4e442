#include "bench/bare.hpp"

#include <spirv/image_frag.hpp>
#include <spirv/image_vert.hpp>

#include <array>
#include <cstring>

namespace bench {
namespace {

constexpr VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;
constexpr VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/// The shaders' push constants.
struct Constants {
    VkDeviceAddress cells;
    VkDeviceAddress scale;
    std::uint32_t columns;
    std::uint32_t rows;
    std::uint32_t cell_step;
    std::uint32_t live_cells;
    float range[4];
    float origin[2];
    float size[2];
    std::uint32_t level;
};

} // namespace

BareImage::BareImage(const probe::Context& context, const Spec& spec)
    : context_(context), spec_(spec),
      cells_(context.make_buffer(sizeof(float) * spec.columns * spec.rows * spec.channels, false)),
      scale_(context.make_buffer(sizeof(std::uint32_t) * 258, false)), commands_(context) {
    image_ = context.create(
        vkCreateImage, vkDestroyImage,
        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
         .imageType = VK_IMAGE_TYPE_2D,
         .format = format,
         .extent = {spec.picture.width, spec.picture.height, 1},
         .mipLevels = 1,
         .arrayLayers = 1,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    VkMemoryRequirements needs = {};
    vkGetImageMemoryRequirements(context.device, image_.get(), &needs);
    memory_ = context.allocate(needs, false);
    probe::check(vkBindImageMemory(context.device, image_.get(), memory_.get(), 0), "binding");
    view_ = context.create(vkCreateImageView, vkDestroyImageView,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                            .image = image_.get(),
                            .viewType = VK_IMAGE_VIEW_TYPE_2D,
                            .format = format,
                            .subresourceRange = whole_image});
    // Floats, side by side.
    const std::uint32_t values[] = {1, spec_.channels, 4, spec_.channels};
    const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}};
    const VkSpecializationInfo constants = {4, entries, sizeof values, values};
    pipeline_ = build_bare_pipeline(context, spirv::image_vert, spirv::image_frag, spec.picture,
                                    &constants);
    std::array<std::uint32_t, 258> scale = {};
    for (std::uint32_t level = 0; level < 256; ++level) {
        scale[2 + level] = level * 0x010101;
    }
    upload_to(scale_, scale.data());
}

BarePipeline build_bare_pipeline(const probe::Context& context,
                                 std::span<const std::uint32_t> vertex,
                                 std::span<const std::uint32_t> fragment, VkExtent2D picture,
                                 const VkSpecializationInfo* constants) {
    const VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, sizeof(Constants)};
    auto layout = context.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                 {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges = &pushed});
    std::vector<probe::Owned<VkShaderModule>> modules;
    const auto stage = [&](VkShaderStageFlagBits kind, std::span<const std::uint32_t> code) {
        modules.push_back(context.create(vkCreateShaderModule, vkDestroyShaderModule,
                                         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = code.size_bytes(),
                                          .pCode = code.data()}));
        return VkPipelineShaderStageCreateInfo{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = modules.back().get(),
            .pName = "main",
            .pSpecializationInfo = constants};
    };
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(VK_SHADER_STAGE_VERTEX_BIT, vertex), stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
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
    const VkPipelineColorBlendAttachmentState opaque = {.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    const VkPipelineRenderingCreateInfo targets = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                   nullptr, 0, 1, &format};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .pNext = &targets,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &area,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &samples,
                                               .pColorBlendState = &blend,
                                               .layout = layout.get()};
    VkPipeline made = VK_NULL_HANDLE;
    probe::check(
        vkCreateGraphicsPipelines(context.device, VK_NULL_HANDLE, 1, &info, nullptr, &made),
        "building a pipeline");
    return {std::move(layout), context.adopt(made, vkDestroyPipeline)};
}

void BareImage::upload(const void* floats) {
    upload_to(cells_, floats);
}

void BareImage::upload_to(const probe::Buffer& buffer, const void* data) {
    const probe::Buffer staging = context_.make_buffer(buffer.bytes, true);
    std::memcpy(staging.mapped, data, buffer.bytes);
    VkCommandBuffer commands = commands_.begin();
    const VkBufferCopy all = {0, 0, buffer.bytes};
    vkCmdCopyBuffer(commands, staging.handle.get(), buffer.handle.get(), 1, &all);
    commands_.submit();
    commands_.wait();
}

void BareImage::record(VkCommandBuffer commands) const {
    probe::barrier(commands);
    const VkImageMemoryBarrier2 discard = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                           .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                           .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                           .dstAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                           .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .image = image_.get(),
                                           .subresourceRange = whole_image};
    const VkDependencyInfo dependency = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                         .imageMemoryBarrierCount = 1,
                                         .pImageMemoryBarriers = &discard};
    vkCmdPipelineBarrier2(commands, &dependency);
    const VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                              .imageView = view_.get(),
                                              .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
    const VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, spec_.picture},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour};
    const Constants constants = {.cells = cells_.address,
                                 .scale = scale_.address,
                                 .columns = spec_.columns,
                                 .rows = spec_.rows,
                                 .cell_step = 4 * spec_.channels,
                                 .live_cells = spec_.columns * spec_.rows,
                                 .range = {0, 1},
                                 .size = {static_cast<float>(spec_.picture.width),
                                          static_cast<float>(spec_.picture.height)}};
    vkCmdBeginRendering(commands, &pass);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.handle.get());
    vkCmdPushConstants(commands, pipeline_.layout.get(), VK_SHADER_STAGE_ALL, 0, sizeof constants,
                       &constants);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    probe::barrier(commands);
}

void BareImage::draw() {
    record(commands_.begin());
    commands_.submit();
    commands_.wait();
}

void BareImage::expect(const transom::Picture& picture) {
    const probe::Buffer pixels = context_.make_buffer(picture.rgba.size(), true);
    VkCommandBuffer commands = commands_.begin();
    record(commands);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {spec_.picture.width, spec_.picture.height, 1}};
    vkCmdCopyImageToBuffer(commands, image_.get(), VK_IMAGE_LAYOUT_GENERAL, pixels.handle.get(), 1,
                           &all);
    probe::barrier(commands);
    commands_.submit();
    commands_.wait();
    const auto* bgra = static_cast<const std::uint8_t*>(pixels.mapped);
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        if (bgra[at + 2] != picture.rgba[at] || bgra[at] != picture.rgba[at + 2]) {
            throw transom::Error("the baseline and the viewer draw different pictures; run "
                                 "`transom selftest`");
        }
    }
}

} // namespace bench
