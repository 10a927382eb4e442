#include "present/renderer.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

constexpr VkImageLayout for_drawing = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout for_copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

bool is_3d(const std::shared_ptr<const Placed>& layer) {
    return layer->recipe().is_3d;
}

} // namespace

Renderer::Renderer(Gpu& gpu, VkExtent2D extent)
    : gpu_(gpu), pipelines_(gpu), overlay_(gpu), commands_(gpu) {
    fit_targets(extent, false);
    VkCommandBuffer commands = commands_.begin();
    transition(commands, canvas_.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_drawing);
    begin_pass(commands, {canvas_, VK_ATTACHMENT_LOAD_OP_CLEAR});
    vkCmdEndRendering(commands);
    transition(commands, canvas_.handle.get(), for_drawing, for_copying);
    commands_.submit();
}

void Renderer::set_layers(const Layers& layers) {
    commands_.wait();
    std::vector<std::unique_ptr<Painter>> next;
    for (const std::shared_ptr<const Placed>& layer : layers) {
        const auto known = std::ranges::find(layers_, layer);
        next.push_back(known != layers_.end()
                           ? std::move(painters_.begin()[known - layers_.begin()])
                           : layer->recipe().make_painter(gpu_, layer->program().get()));
    }
    painters_ = std::move(next);
    layers_ = layers;
}

bool Renderer::draw(vulkan::Lease lease, const Viewpoint& viewpoint) {
    for (const std::shared_ptr<const Placed>& layer : layers_) {
        for (const AnyArray& array : layer->recipe().arrays) {
            if (lease.get(array).busy) {
                return false;
            }
        }
    }
    const Scene scene = {viewpoint, commands_.begin(), lease, pipelines_};
    fit_targets(scene.extent, std::ranges::any_of(layers_, is_3d));
    lease.record_acquire(scene.commands);
    bool covered = false;
    for (const std::unique_ptr<Painter>& painter : painters_) {
        covered = painter->prepare(scene) || covered;
    }
    paint(scene, covered);
    lease.record_release(scene.commands);
    commands_.submit(lease.waits(), lease.signals());
    lease.submitted();
    is_composed_ = false;
    return true;
}

/// Each run of 2D or of 3D layers has a pass of its own, so that a layer's pipeline does not depend
/// on its neighbours and can be built ahead.
void Renderer::paint(const Scene& scene, bool covered) {
    transition(scene.commands, canvas_.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, for_drawing);
    if (depth_.handle) {
        transition(scene.commands, depth_.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED,
                   VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL, VK_IMAGE_ASPECT_DEPTH_BIT);
    }
    VkAttachmentLoadOp colour =
        covered ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR;
    VkAttachmentLoadOp depth = VK_ATTACHMENT_LOAD_OP_CLEAR;
    auto next = layers_.begin();
    do {
        const bool in_3d = next != layers_.end() && is_3d(*next);
        const auto end = std::ranges::find(next, layers_.end(), !in_3d, is_3d);
        Pass pass = {canvas_, std::exchange(colour, VK_ATTACHMENT_LOAD_OP_LOAD)};
        if (in_3d) {
            pass.depth = std::exchange(depth, VK_ATTACHMENT_LOAD_OP_LOAD);
            pass.keeps_depth = std::any_of(end, layers_.end(), is_3d);
        }
        if (next != layers_.begin()) {
            barrier(scene.commands);
        }
        begin_pass(scene.commands, pass);
        for (; next != end; ++next) {
            painters_.begin()[next - layers_.begin()]->draw(scene);
        }
        vkCmdEndRendering(scene.commands);
    } while (next != layers_.end());
    transition(scene.commands, canvas_.handle.get(), for_drawing, for_copying);
}

bool Renderer::set_widgets(UiMesh mesh) {
    if (mesh == widgets_) {
        return false;
    }
    widgets_ = std::move(mesh);
    is_composed_ = false;
    return true;
}

VkImage Renderer::picture() {
    if (widgets_.vertices.empty()) {
        return canvas_.handle.get();
    }
    if (!is_composed_) {
        VkCommandBuffer commands = commands_.begin();
        if (!composite_.handle) {
            composite_ = make_canvas();
        }
        VkImage target = composite_.handle.get();
        transition(commands, target, VK_IMAGE_LAYOUT_UNDEFINED,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageCopy whole = {all, {}, all, {}, {extent_.width, extent_.height, 1}};
        vkCmdCopyImage(commands, canvas_.handle.get(), for_copying, target,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole);
        transition(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, for_drawing);
        begin_pass(commands, {composite_, VK_ATTACHMENT_LOAD_OP_LOAD});
        overlay_.draw(commands, pipelines_, widgets_, extent_);
        vkCmdEndRendering(commands);
        transition(commands, target, for_drawing, for_copying);
        commands_.submit();
        is_composed_ = true;
    }
    return composite_.handle.get();
}

interop::Image Renderer::make_canvas() const {
    return interop::make_image(gpu_, {.format = canvas_format,
                                      .extent = extent_,
                                      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_DST_BIT});
}

void Renderer::fit_targets(VkExtent2D extent, bool with_depth) {
    if (extent.width != extent_.width || extent.height != extent_.height) {
        depth_ = {};
        pixels_ = {};
        composite_ = {};
        extent_ = extent;
        canvas_ = make_canvas();
    }
    if (!with_depth) {
        depth_ = {};
    } else if (!depth_.handle) {
        depth_ = interop::make_image(gpu_, {.format = depth_format,
                                            .extent = extent,
                                            .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                            .aspect = VK_IMAGE_ASPECT_DEPTH_BIT});
    }
}

void Renderer::begin_pass(VkCommandBuffer commands, const Pass& pass) const {
    const VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                              .imageView = pass.target.view.get(),
                                              .imageLayout = for_drawing,
                                              .loadOp = pass.colour,
                                              .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                              .clearValue = {.color = background}};
    const VkRenderingAttachmentInfo depth = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = depth_.view.get(),
        .imageLayout = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
        .loadOp = pass.depth.value_or(VK_ATTACHMENT_LOAD_OP_CLEAR),
        .storeOp =
            pass.keeps_depth ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .clearValue = {.depthStencil = {1, 0}}};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, extent_},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour,
                                  .pDepthAttachment = pass.depth ? &depth : nullptr};
    vkCmdBeginRendering(commands, &info);
}

Picture Renderer::read_back() {
    const std::size_t bytes = std::size_t{4} * extent_.width * extent_.height;
    if (!pixels_.handle) {
        pixels_ = interop::make_buffer(gpu_, bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                       interop::Placement::host);
    }
    VkImage source = picture();
    VkCommandBuffer commands = commands_.begin();
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {extent_.width, extent_.height, 1}};
    vkCmdCopyImageToBuffer(commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           pixels_.handle.get(), 1, &whole);
    barrier(commands);
    commands_.submit();
    Picture read = {static_cast<int>(extent_.width), static_cast<int>(extent_.height),
                    std::vector<std::uint8_t>(bytes)};
    commands_.wait();
    const auto* bgra = static_cast<const std::uint8_t*>(pixels_.mapped);
    for (std::size_t at = 0; at < bytes; at += 4) {
        const std::uint8_t rgba[4] = {bgra[at + 2], bgra[at + 1], bgra[at], 255};
        std::memcpy(&read.rgba[at], rgba, 4);
    }
    return read;
}

} // namespace transom::present
