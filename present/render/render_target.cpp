#include "present/render/render_target.hpp"

namespace transom::present {
namespace {

constexpr VkImageLayout for_drawing = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout for_testing = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout for_copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout for_filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
constexpr VkImageLayout for_sampling = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

VkBufferImageCopy copy_of(const VkRect2D& part, VkImageAspectFlags aspect, VkDeviceSize offset) {
    return {.bufferOffset = offset,
            .imageSubresource = {aspect, 0, 0, 1},
            .imageOffset = {part.offset.x, part.offset.y, 0},
            .imageExtent = {part.extent.width, part.extent.height, 1}};
}

} // namespace

interop::Image RenderTarget::make_color_image(const char* label, VkFormat format) const {
    interop::Image image = interop::make_image(
        gpu_, {.format = format,
               .extent = images_.extent,
               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    gpu_.labels().name(image.handle.get(), label);
    return image;
}

interop::Image RenderTarget::make_depth_image() const {
    interop::Image image = interop::make_image(
        gpu_, {.format = depth_format,
               .extent = images_.extent,
               .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
               .aspect = VK_IMAGE_ASPECT_DEPTH_BIT});
    gpu_.labels().name(image.handle.get(), "picture: depths");
    return image;
}

// It discards what `to` held, and leaves it in the layout for being filled.
void RenderTarget::copy_image(VkCommandBuffer commands, const interop::Image& from,
                              const interop::Image& to, VkImageAspectFlags aspect) const {
    transition(commands, to.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_filling, aspect);
    const VkImageSubresourceLayers all = {aspect, 0, 0, 1};
    const VkImageCopy whole = {all, {}, all, {}, {images_.extent.width, images_.extent.height, 1}};
    vkCmdCopyImage(commands, from.handle.get(), for_copying, to.handle.get(), for_filling, 1,
                   &whole);
}

void RenderTarget::convert_colors(VkCommandBuffer commands, const interop::Image& from,
                                  const interop::Image& to) const {
    barrier(commands, accesses::colors, accesses::colors | accesses::copying);
    transition(commands, from.handle.get(), for_drawing, for_copying);
    transition(commands, to.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_filling);
    const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D corner = {static_cast<std::int32_t>(images_.extent.width),
                               static_cast<std::int32_t>(images_.extent.height), 1};
    const VkImageBlit whole = {all, {{}, corner}, all, {{}, corner}};
    vkCmdBlitImage(commands, from.handle.get(), for_copying, to.handle.get(), for_filling, 1,
                   &whole, VK_FILTER_NEAREST);
    transition(commands, to.handle.get(), for_filling, for_drawing);
}

void RenderTarget::trim() noexcept {
    images_.precise_colors = {};
    images_.samples = {};
    images_.shared_depths = {};
    fragments_.release();
}

void RenderTarget::release() noexcept {
    images_ = {};
    fragments_.release();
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
                         std::optional<std::array<float, 3>> background) {
    if (extent.width != images_.extent.width || extent.height != images_.extent.height) {
        replaced_ = std::exchange(images_, {.extent = extent});
        images_.colors = make_color_image("picture: colors");
    }
    transition(commands, images_.colors.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_drawing);
    color_load_op_ = VK_ATTACHMENT_LOAD_OP_CLEAR;
    depth_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    has_depths_ = has_ids_ = is_composed_ = false;
    const auto [red, green, blue] = background.value_or(std::array<float, 3>{});
    background_ = {{red, green, blue, 1}};
    is_transparent_ = !background;
    sample_.reset();
}

void RenderTarget::draw_underlay(VkCommandBuffer commands, Pipelines& pipelines,
                                 const UiMesh& mesh) {
    if (!mesh.vertices.empty()) {
        ensure_pass(commands, {});
        underlay_.draw(commands, pipelines, mesh, images_.extent, is_transparent_);
    }
}

void RenderTarget::add_samples(bool shares_depths) {
    for (interop::Image& sample : images_.samples) {
        if (!sample.handle) {
            sample = make_color_image("picture: sample");
        }
    }
    if (shares_depths && !images_.shared_depths.handle) {
        images_.shared_depths = make_depth_image();
    }
}

void RenderTarget::begin_sample(VkCommandBuffer commands, std::size_t sample) {
    constexpr VkImageAspectFlags of_depths = VK_IMAGE_ASPECT_DEPTH_BIT;
    if (sample_) {
        finish_passes(commands);
        barrier(commands, accesses::colors | accesses::depths, accesses::colors | accesses::depths);
        has_depths_ = shares_depths_;
        if (shares_depths_) {
            transition_depths(commands, for_copying);
            copy_image(commands, images_.shared_depths, images_.depths, of_depths);
            depth_layout_ = for_filling;
        }
    } else {
        end_pass(commands);
        shares_colors_ = color_load_op_ == VK_ATTACHMENT_LOAD_OP_LOAD;
        shares_depths_ = has_depths_;
        transition(commands, images_.colors.handle.get(), for_drawing, for_copying);
        barrier(commands, accesses::colors, accesses::colors);
        if (shares_depths_) {
            transition_depths(commands, for_copying);
            copy_image(commands, images_.depths, images_.shared_depths, of_depths);
            transition(commands, images_.shared_depths.handle.get(), for_filling, for_copying,
                       of_depths);
        }
    }
    sample_ = sample;
    const interop::Image& image = images_.samples[sample];
    if (shares_colors_) {
        copy_image(commands, images_.colors, image, VK_IMAGE_ASPECT_COLOR_BIT);
    }
    transition(commands, image.handle.get(),
               shares_colors_ ? for_filling : VK_IMAGE_LAYOUT_UNDEFINED, for_drawing);
    color_load_op_ = shares_colors_ ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR;
}

void RenderTarget::resolve(VkCommandBuffer commands) {
    finish_passes(commands);
    for (const interop::Image& sample : images_.samples) {
        transition(commands, sample.handle.get(), for_drawing, for_sampling);
    }
    sample_.reset();
    transition(commands, images_.colors.handle.get(), for_copying, for_drawing);
    set_covered();
    ensure_pass(commands, {});
    resolver_.draw(commands, images_.samples, images_.extent);
}

void RenderTarget::add_ids() {
    if (!images_.ids.handle) {
        images_.ids = make_color_image("picture: ids", id_format);
    }
}

void RenderTarget::allow_precise_colors(bool is_wanted) {
    if (!is_wanted) {
        images_.precise_colors = {};
    } else if (!images_.precise_colors.handle) {
        images_.precise_colors = make_color_image("picture: precise colors", precise_format);
    }
}

void RenderTarget::transition_depths(VkCommandBuffer commands, VkImageLayout to) {
    if (depth_layout_ != to) {
        transition(commands, images_.depths.handle.get(), std::exchange(depth_layout_, to), to,
                   VK_IMAGE_ASPECT_DEPTH_BIT);
    }
}

// Each run of 2D or of 3D layers has a pass of its own, so that a layer's pipeline does not depend
// on its neighbours and can be built ahead.
void RenderTarget::ensure_pass(VkCommandBuffer commands, Attachments attachments) {
    if (pass_ == attachments) {
        return;
    }
    end_pass(commands);
    if (attachments.precise) {
        finish_passes(commands);
        convert_colors(commands, drawn_colors(), images_.precise_colors);
    }
    if (attachments.depth && !images_.depths.handle) {
        images_.depths = make_depth_image();
    }
    if (color_load_op_ == VK_ATTACHMENT_LOAD_OP_LOAD) {
        barrier(commands, accesses::colors | accesses::depths, accesses::colors | accesses::depths);
    }
    if (attachments.depth) {
        transition_depths(commands, for_testing);
    }
    if (attachments.ids && !has_ids_) {
        transition(commands, images_.ids.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_drawing);
    }
    begin_rendering(commands, attachments.precise ? images_.precise_colors : drawn_colors(),
                    std::exchange(color_load_op_, VK_ATTACHMENT_LOAD_OP_LOAD), attachments);
    has_depths_ = has_depths_ || attachments.depth;
    has_ids_ = has_ids_ || attachments.ids;
    pass_ = attachments;
}

void RenderTarget::end_pass(VkCommandBuffer commands) {
    if (const std::optional<Attachments> pass = std::exchange(pass_, std::nullopt)) {
        vkCmdEndRendering(commands);
        if (pass->precise) {
            convert_colors(commands, images_.precise_colors, drawn_colors());
        }
    }
}

// If there has been no pass, it takes one to clear the colours.
void RenderTarget::finish_passes(VkCommandBuffer commands) {
    if (color_load_op_ != VK_ATTACHMENT_LOAD_OP_LOAD) {
        ensure_pass(commands, {});
    }
    end_pass(commands);
}

void RenderTarget::end(VkCommandBuffer commands) {
    finish_passes(commands);
    transition(commands, images_.colors.handle.get(), for_drawing, for_copying);
    if (has_ids_) {
        transition(commands, images_.ids.handle.get(), for_drawing, for_copying);
    }
    // The next picture discards them, and takes that layout for their last.
    if (has_depths_) {
        transition_depths(commands, for_copying);
    }
}

void RenderTarget::begin_rendering(VkCommandBuffer commands, const interop::Image& target,
                                   VkAttachmentLoadOp load, Attachments attachments) const {
    const auto attachment = [](VkImageView view, VkImageLayout layout, VkAttachmentLoadOp op,
                               VkClearValue clear) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view,
                                         .imageLayout = layout,
                                         .loadOp = op,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                         .clearValue = clear};
    };
    const auto kept_if = [](bool is_drawn) {
        return is_drawn ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR;
    };
    const VkRenderingAttachmentInfo colors[] = {
        attachment(target.view.get(), for_drawing, load, {.color = background_}),
        attachment(images_.ids.view.get(), for_drawing, kept_if(has_ids_),
                   {.color = {.uint32 = {UINT32_MAX, UINT32_MAX}}})};
    const VkRenderingAttachmentInfo depth = attachment(
        images_.depths.view.get(), for_testing, kept_if(has_depths_), {.depthStencil = {0, 0}});
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, images_.extent},
                                  .layerCount = 1,
                                  .colorAttachmentCount = attachments.ids ? 2U : 1U,
                                  .pColorAttachments = colors,
                                  .pDepthAttachment = attachments.depth ? &depth : nullptr};
    vkCmdBeginRendering(commands, &info);
}

VkDeviceAddress RenderTarget::reserve_depths() {
    if (!images_.copied_depths.handle) {
        images_.copied_depths = interop::make_buffer(
            gpu_, VkDeviceSize{4} * images_.extent.width * images_.extent.height,
            VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
            interop::Placement::device);
        gpu_.labels().name(images_.copied_depths.handle.get(), "picture: copy of depths");
    }
    return images_.copied_depths.address;
}

void RenderTarget::copy_depths(VkCommandBuffer commands) {
    if (!has_depths_) {
        ensure_pass(commands, {.depth = true});
    }
    end_pass(commands);
    barrier(commands, accesses::shading | accesses::copying, accesses::copying);
    transition_depths(commands, for_copying);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                   .imageExtent = {images_.extent.width, images_.extent.height, 1}};
    vkCmdCopyImageToBuffer(commands, images_.depths.handle.get(), for_copying,
                           images_.copied_depths.handle.get(), 1, &all);
    barrier(commands, accesses::copying, accesses::shading);
}

void RenderTarget::load_depths(VkCommandBuffer commands, const VkRect2D& part, VkBuffer from,
                               VkDeviceSize offset) {
    if (!images_.depths.handle) {
        images_.depths = make_depth_image();
    }
    transition_depths(commands, for_filling);
    const VkBufferImageCopy copy = copy_of(part, VK_IMAGE_ASPECT_DEPTH_BIT, offset);
    vkCmdCopyBufferToImage(commands, from, images_.depths.handle.get(), for_filling, 1, &copy);
    has_depths_ = true;
}

bool RenderTarget::copy_out(VkCommandBuffer commands, Plane plane, const VkRect2D& part,
                            VkBuffer to, VkDeviceSize offset) const {
    if ((plane == Plane::depths && !has_depths_) || (plane == Plane::ids && !has_ids_)) {
        return false;
    }
    const interop::Image& image = plane == Plane::colors   ? images_.colors
                                  : plane == Plane::depths ? images_.depths
                                                           : images_.ids;
    const VkBufferImageCopy copy = copy_of(
        part, plane == Plane::depths ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        offset);
    vkCmdCopyImageToBuffer(commands, image.handle.get(), for_copying, to, 1, &copy);
    return true;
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
    copy_image(commands, images_.colors, images_.composite, VK_IMAGE_ASPECT_COLOR_BIT);
    transition(commands, target, for_filling, for_drawing);
    begin_rendering(commands, images_.composite, VK_ATTACHMENT_LOAD_OP_LOAD, {});
    overlay_.draw(commands, pipelines, widgets_, images_.extent, is_transparent_);
    vkCmdEndRendering(commands);
    transition(commands, target, for_drawing, for_copying);
    is_composed_ = true;
    return target;
}

} // namespace transom::present
