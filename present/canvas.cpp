#include "present/canvas.hpp"

namespace transom::present {
namespace {

constexpr VkImageLayout for_drawing = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout for_testing = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout for_copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

} // namespace

interop::Image Canvas::make_colours() const {
    return interop::make_image(gpu_, {.format = canvas_format,
                                      .extent = extent_,
                                      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_DST_BIT});
}

void Canvas::release() noexcept {
    colours_ = {};
    depths_ = {};
    copied_depths_ = {};
    composite_ = {};
    extent_ = {};
    pass_.reset();
}

void Canvas::begin(VkCommandBuffer commands, VkExtent2D extent, const VkClearColorValue& clear) {
    if (extent.width != extent_.width || extent.height != extent_.height) {
        release();
        extent_ = extent;
        colours_ = make_colours();
    }
    transition(commands, colours_.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_drawing);
    clear_ = clear;
    colour_load_ = VK_ATTACHMENT_LOAD_OP_CLEAR;
    depth_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    has_depths_ = is_composed_ = false;
}

void Canvas::move_depths(VkCommandBuffer commands, VkImageLayout to) {
    if (depth_layout_ != to) {
        transition(commands, depths_.handle.get(), std::exchange(depth_layout_, to), to,
                   VK_IMAGE_ASPECT_DEPTH_BIT);
    }
}

// Each run of 2D or of 3D layers has a pass of its own, so that a layer's pipeline does not depend
// on its neighbours and can be built ahead.
void Canvas::need_pass(VkCommandBuffer commands, bool with_depth) {
    if (pass_ == with_depth) {
        return;
    }
    end_pass(commands);
    if (with_depth && !depths_.handle) {
        depths_ = interop::make_image(gpu_, {.format = depth_format,
                                             .extent = extent_,
                                             .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                                      VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                             .aspect = VK_IMAGE_ASPECT_DEPTH_BIT});
    }
    if (with_depth) {
        move_depths(commands, for_testing);
    }
    begin_rendering(commands, colours_, std::exchange(colour_load_, VK_ATTACHMENT_LOAD_OP_LOAD),
                    with_depth);
    has_depths_ = has_depths_ || with_depth;
    pass_ = with_depth;
}

void Canvas::end_pass(VkCommandBuffer commands) {
    if (std::exchange(pass_, std::nullopt)) {
        vkCmdEndRendering(commands);
        barrier(commands);
    }
}

void Canvas::end(VkCommandBuffer commands) {
    if (colour_load_ != VK_ATTACHMENT_LOAD_OP_LOAD) {
        need_pass(commands, false);
    }
    end_pass(commands);
    transition(commands, colours_.handle.get(), for_drawing, for_copying);
    if (has_depths_) {
        move_depths(commands, for_copying);
    }
}

void Canvas::begin_rendering(VkCommandBuffer commands, const interop::Image& target,
                             VkAttachmentLoadOp load, bool with_depth) const {
    const VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                              .imageView = target.view.get(),
                                              .imageLayout = for_drawing,
                                              .loadOp = load,
                                              .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                              .clearValue = {.color = clear_}};
    const VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = depths_.view.get(),
                                             .imageLayout = for_testing,
                                             .loadOp = has_depths_ ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                                   : VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .clearValue = {.depthStencil = {1, 0}}};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, extent_},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour,
                                  .pDepthAttachment = with_depth ? &depth : nullptr};
    vkCmdBeginRendering(commands, &info);
}

VkDeviceAddress Canvas::copy_depths(VkCommandBuffer commands) {
    if (!has_depths_) {
        return 0;
    }
    if (!copied_depths_.handle) {
        copied_depths_ = interop::make_buffer(
            gpu_, VkDeviceSize{4} * extent_.width * extent_.height,
            VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
            interop::Placement::device);
    }
    move_depths(commands, for_copying);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                   .imageExtent = {extent_.width, extent_.height, 1}};
    vkCmdCopyImageToBuffer(commands, depths_.handle.get(), for_copying, copied_depths_.handle.get(),
                           1, &all);
    barrier(commands);
    return copied_depths_.address;
}

void Canvas::copy_pixel(VkCommandBuffer commands, std::int32_t x, VkBuffer to,
                        VkDeviceSize offset) const {
    VkBufferImageCopy one = {.bufferOffset = offset,
                             .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageOffset = {x, 0, 0},
                             .imageExtent = {1, 1, 1}};
    vkCmdCopyImageToBuffer(commands, colours_.handle.get(), for_copying, to, 1, &one);
    one.bufferOffset += 4;
    one.imageSubresource.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    vkCmdCopyImageToBuffer(commands, depths_.handle.get(), for_copying, to, 1, &one);
}

bool Canvas::set_widgets(UiMesh mesh) {
    if (mesh == widgets_) {
        return false;
    }
    widgets_ = std::move(mesh);
    is_composed_ = false;
    return true;
}

void Canvas::compose(VkCommandBuffer commands, Pipelines& pipelines) {
    if (!composite_.handle) {
        composite_ = make_colours();
    }
    VkImage target = composite_.handle.get();
    transition(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy whole = {all, {}, all, {}, {extent_.width, extent_.height, 1}};
    vkCmdCopyImage(commands, colours_.handle.get(), for_copying, target,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole);
    transition(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, for_drawing);
    begin_rendering(commands, composite_, VK_ATTACHMENT_LOAD_OP_LOAD, false);
    overlay_.draw(commands, pipelines, widgets_, extent_);
    vkCmdEndRendering(commands);
    transition(commands, target, for_drawing, for_copying);
    is_composed_ = true;
}

} // namespace transom::present
