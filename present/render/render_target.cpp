#include "present/render/render_target.hpp"

namespace transom::present {
namespace {

constexpr VkImageLayout for_drawing = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout for_testing = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout for_copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

} // namespace

interop::Image RenderTarget::make_color_image(const char* label) const {
    interop::Image image = interop::make_image(gpu_, {.format = color_format,
                                                      .extent = images_.extent,
                                                      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                                               VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                               VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    gpu_.labels().name(image.handle.get(), label);
    return image;
}

void RenderTarget::release() noexcept {
    images_ = {};
    replaced_.reset();
    pass_.reset();
}

void RenderTarget::roll_back() noexcept {
    if (replaced_) {
        images_ = *std::exchange(replaced_, std::nullopt);
    }
    pass_.reset();
    is_composed_ = false;
}

void RenderTarget::begin(VkCommandBuffer commands, VkExtent2D extent,
                         const VkClearColorValue& clear) {
    if (extent.width != images_.extent.width || extent.height != images_.extent.height) {
        replaced_ = std::exchange(images_, {.extent = extent});
        images_.colors = make_color_image("picture: colors");
    }
    transition(commands, images_.colors.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_drawing);
    clear_ = clear;
    color_load_op_ = VK_ATTACHMENT_LOAD_OP_CLEAR;
    depth_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    has_depths_ = is_composed_ = false;
}

void RenderTarget::transition_depths(VkCommandBuffer commands, VkImageLayout to) {
    if (depth_layout_ != to) {
        transition(commands, images_.depths.handle.get(), std::exchange(depth_layout_, to), to,
                   VK_IMAGE_ASPECT_DEPTH_BIT);
    }
}

// Each run of 2D or of 3D layers has a pass of its own, so that a layer's pipeline does not depend
// on its neighbours and can be built ahead.
void RenderTarget::ensure_pass(VkCommandBuffer commands, bool with_depth) {
    if (pass_ == with_depth) {
        return;
    }
    end_pass(commands);
    if (with_depth && !images_.depths.handle) {
        images_.depths =
            interop::make_image(gpu_, {.format = depth_format,
                                       .extent = images_.extent,
                                       .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                                VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                       .aspect = VK_IMAGE_ASPECT_DEPTH_BIT});
        gpu_.labels().name(images_.depths.handle.get(), "picture: depths");
    }
    if (color_load_op_ == VK_ATTACHMENT_LOAD_OP_LOAD) {
        barrier(commands, accesses::colors | accesses::depths, accesses::colors | accesses::depths);
    }
    if (with_depth) {
        transition_depths(commands, for_testing);
    }
    begin_rendering(commands, images_.colors,
                    std::exchange(color_load_op_, VK_ATTACHMENT_LOAD_OP_LOAD), with_depth);
    has_depths_ = has_depths_ || with_depth;
    pass_ = with_depth;
}

void RenderTarget::end_pass(VkCommandBuffer commands) {
    if (std::exchange(pass_, std::nullopt)) {
        vkCmdEndRendering(commands);
    }
}

void RenderTarget::end(VkCommandBuffer commands) {
    if (color_load_op_ != VK_ATTACHMENT_LOAD_OP_LOAD) {
        ensure_pass(commands, false);
    }
    end_pass(commands);
    transition(commands, images_.colors.handle.get(), for_drawing, for_copying);
    if (has_depths_) {
        transition_depths(commands, for_copying);
    }
}

void RenderTarget::begin_rendering(VkCommandBuffer commands, const interop::Image& target,
                                   VkAttachmentLoadOp load, bool with_depth) const {
    const VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = target.view.get(),
                                             .imageLayout = for_drawing,
                                             .loadOp = load,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .clearValue = {.color = clear_}};
    const VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = images_.depths.view.get(),
                                             .imageLayout = for_testing,
                                             .loadOp = has_depths_ ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                                   : VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .clearValue = {.depthStencil = {1, 0}}};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, images_.extent},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &color,
                                  .pDepthAttachment = with_depth ? &depth : nullptr};
    vkCmdBeginRendering(commands, &info);
}

VkDeviceAddress RenderTarget::copy_depths(VkCommandBuffer commands) {
    if (!has_depths_) {
        return 0;
    }
    if (!images_.copied_depths.handle) {
        images_.copied_depths = interop::make_buffer(
            gpu_, VkDeviceSize{4} * images_.extent.width * images_.extent.height,
            VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
            interop::Placement::device);
        gpu_.labels().name(images_.copied_depths.handle.get(), "picture: copy of depths");
    }
    // An earlier layer may have read the last copy.
    barrier(commands, accesses::computing, accesses::copying);
    transition_depths(commands, for_copying);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                   .imageExtent = {images_.extent.width, images_.extent.height, 1}};
    vkCmdCopyImageToBuffer(commands, images_.depths.handle.get(), for_copying,
                           images_.copied_depths.handle.get(), 1, &all);
    barrier(commands, accesses::copying, accesses::computing);
    return images_.copied_depths.address;
}

void RenderTarget::copy_pixel(VkCommandBuffer commands, std::int32_t x, VkBuffer to,
                              VkDeviceSize offset) const {
    VkBufferImageCopy one = {.bufferOffset = offset,
                             .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageOffset = {x, 0, 0},
                             .imageExtent = {1, 1, 1}};
    vkCmdCopyImageToBuffer(commands, images_.colors.handle.get(), for_copying, to, 1, &one);
    one.bufferOffset += 4;
    one.imageSubresource.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    vkCmdCopyImageToBuffer(commands, images_.depths.handle.get(), for_copying, to, 1, &one);
}

bool RenderTarget::set_widgets(UiMesh mesh) {
    if (mesh == widgets_) {
        return false;
    }
    widgets_ = std::move(mesh);
    is_composed_ = false;
    return true;
}

VkImage RenderTarget::compose(VkCommandBuffer commands, Pipelines& pipelines) {
    if (widgets_.vertices.empty() || is_composed_) {
        return (widgets_.vertices.empty() ? images_.colors : images_.composite).handle.get();
    }
    if (!images_.composite.handle) {
        images_.composite = make_color_image("picture: with widgets");
    }
    VkImage target = images_.composite.handle.get();
    transition(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy whole = {all, {}, all, {}, {images_.extent.width, images_.extent.height, 1}};
    vkCmdCopyImage(commands, images_.colors.handle.get(), for_copying, target,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole);
    transition(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, for_drawing);
    begin_rendering(commands, images_.composite, VK_ATTACHMENT_LOAD_OP_LOAD, false);
    overlay_.draw(commands, pipelines, widgets_, images_.extent);
    vkCmdEndRendering(commands);
    transition(commands, target, for_drawing, for_copying);
    is_composed_ = true;
    return target;
}

} // namespace transom::present
