#include "examples/embed/canvas.hpp"

#include <png.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>

namespace embed {
namespace {

constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/// Changes the image's layout once earlier drawing to it has finished.
void after_drawing(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                   VkPipelineStageFlags2 stage, VkAccessFlags2 access) {
    const VkImageMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                        .srcStageMask =
                                            VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                                        .srcAccessMask = VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                                        .dstStageMask = stage,
                                        .dstAccessMask = access,
                                        .oldLayout = from,
                                        .newLayout = to,
                                        .image = image,
                                        .subresourceRange = whole_image};
    const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                      .imageMemoryBarrierCount = 1,
                                      .pImageMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &dependency);
}

} // namespace

Canvas::Canvas(const Device& device, int width, int height)
    : extent_{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)} {
    VkDevice handle = device.handle();
    VkMemoryRequirements needs;

    image_ = device.create(
        vkCreateImage, vkDestroyImage,
        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
         .imageType = VK_IMAGE_TYPE_2D,
         .format = format,
         .extent = {extent_.width, extent_.height, 1},
         .mipLevels = 1,
         .arrayLayers = 1,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    vkGetImageMemoryRequirements(handle, image_.get(), &needs);
    image_memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(handle, image_.get(), image_memory_.get(), 0), "vkBindImageMemory");
    view_ = device.create(vkCreateImageView, vkDestroyImageView,
                          {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                           .image = image_.get(),
                           .viewType = VK_IMAGE_VIEW_TYPE_2D,
                           .format = format,
                           .subresourceRange = whole_image});

    buffer_ = device.create(vkCreateBuffer, vkDestroyBuffer,
                            {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                             .size = VkDeviceSize{4} * extent_.width * extent_.height,
                             .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    vkGetBufferMemoryRequirements(handle, buffer_.get(), &needs);
    buffer_memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(handle, buffer_.get(), buffer_memory_.get(), 0), "vkBindBufferMemory");
    check(vkMapMemory(handle, buffer_memory_.get(), 0, VK_WHOLE_SIZE, 0, &pixels_), "vkMapMemory");
}

void Canvas::begin_rendering(VkCommandBuffer commands) const {
    after_drawing(
        commands, image_.get(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT);
    const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                               .imageView = view_.get(),
                                               .imageLayout =
                                                   VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                               .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                               .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    .renderArea = {.extent = extent_},
                                    .layerCount = 1,
                                    .colorAttachmentCount = 1,
                                    .pColorAttachments = &attachment};
    vkCmdBeginRendering(commands, &rendering);
    const VkViewport viewport{.width = static_cast<float>(extent_.width),
                              .height = static_cast<float>(extent_.height),
                              .maxDepth = 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
}

void Canvas::read_back(VkCommandBuffer commands) const {
    after_drawing(commands, image_.get(), VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_2_COPY_BIT,
                  VK_ACCESS_2_TRANSFER_READ_BIT);
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {extent_.width, extent_.height, 1}};
    vkCmdCopyImageToBuffer(commands, image_.get(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           buffer_.get(), 1, &region);
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, nullptr, 0, nullptr);
}

void Canvas::save(const std::string& path) const {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = extent_.width,
                    .height = extent_.height,
                    .format = PNG_FORMAT_RGBA};
    // png_image_write_to_file would remove whatever is at the path if a write failed.
    std::FILE* file = std::fopen(path.c_str(), "wb");
    const bool is_written =
        file != nullptr && png_image_write_to_stdio(&image, file, 0, pixels_, 0, nullptr) != 0;
    if (file == nullptr || std::fclose(file) != 0 || !is_written) {
        throw std::system_error(errno, std::generic_category(), "cannot write \"" + path + '"');
    }
}

} // namespace embed
