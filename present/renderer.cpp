#include "present/renderer.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {

Placed::Placed(interop::Subscription& subscription, std::shared_ptr<const Recipe> recipe)
    : subscription_(subscription), recipe_(std::move(recipe)) {
    for (std::size_t index = 0; index < recipe_->arrays.size(); ++index) {
        try {
            subscription_.watch(recipe_->arrays[index]);
        } catch (...) {
            unwatch(index);
            throw;
        }
    }
}

Placed::~Placed() {
    unwatch(recipe_->arrays.size());
}

void Placed::unwatch(std::size_t count) noexcept {
    for (std::size_t index = 0; index < count; ++index) {
        subscription_.unwatch(recipe_->arrays[index]);
    }
}

Renderer::Renderer(Gpu& gpu, VkExtent2D extent) : gpu_(gpu), pipelines_(gpu), commands_(gpu) {
    fit_targets(extent, false);
    VkCommandBuffer commands = commands_.begin();
    begin_pass(commands, true);
    end_pass(commands);
    commands_.submit();
}

void Renderer::set_layers(const std::vector<std::shared_ptr<const Placed>>& layers) {
    commands_.wait();
    std::vector<Entry> next;
    for (const std::shared_ptr<const Placed>& layer : layers) {
        const auto known = std::ranges::find(entries_, layer, &Entry::layer);
        next.push_back(known != entries_.end() ? std::move(*known)
                                               : Entry{layer, layer->recipe().make_painter(gpu_)});
    }
    entries_ = std::move(next);
}

bool Renderer::uses_camera() const noexcept {
    return std::ranges::any_of(entries_,
                               [](const Entry& entry) { return entry.layer->recipe().is_3d; });
}

bool Renderer::draw(vulkan::Lease lease, VkExtent2D extent, const OrbitCamera& camera) {
    for (const Entry& entry : entries_) {
        for (const AnyArray& array : entry.layer->recipe().arrays) {
            if (lease.get(array).busy) {
                return false;
            }
        }
    }
    const Scene scene = {commands_.begin(), lease, pipelines_, extent, camera, uses_camera()};
    fit_targets(extent, scene.has_depth);
    lease.record_acquire(scene.commands);
    bool covered = false;
    for (const Entry& entry : entries_) {
        covered = entry.painter->prepare(scene) || covered;
    }
    begin_pass(scene.commands, !covered);
    for (const Entry& entry : entries_) {
        entry.painter->draw(scene);
    }
    end_pass(scene.commands);
    lease.record_release(scene.commands);
    commands_.submit(lease.waits(), lease.signals());
    lease.submitted();
    return true;
}

void Renderer::fit_targets(VkExtent2D extent, bool with_depth) {
    if (extent.width != extent_.width || extent.height != extent_.height) {
        depth_ = {};
        pixels_ = {};
        canvas_ = interop::make_image(
            gpu_, {.format = canvas_format,
                   .extent = extent,
                   .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
        extent_ = extent;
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

void Renderer::begin_pass(VkCommandBuffer commands, bool clears) const {
    const VkRenderingAttachmentInfo colour = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = canvas_.view.get(),
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .clearValue = {.color = background}};
    const VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = depth_.view.get(),
                                             .imageLayout =
                                                 VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .clearValue = {.depthStencil = {1, 0}}};
    transition(commands, canvas(), VK_IMAGE_LAYOUT_UNDEFINED, colour.imageLayout);
    if (depth_.handle) {
        transition(commands, depth_.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED, depth.imageLayout,
                   VK_IMAGE_ASPECT_DEPTH_BIT);
    }
    const VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, extent_},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour,
                                  .pDepthAttachment = depth_.handle ? &depth : nullptr};
    vkCmdBeginRendering(commands, &pass);
}

void Renderer::end_pass(VkCommandBuffer commands) const {
    vkCmdEndRendering(commands);
    transition(commands, canvas(), VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
               VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

Picture Renderer::read_back() {
    const std::size_t bytes = std::size_t{4} * extent_.width * extent_.height;
    if (!pixels_.handle) {
        pixels_ = interop::make_buffer(gpu_, bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                       interop::Placement::host);
    }
    VkCommandBuffer commands = commands_.begin();
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {extent_.width, extent_.height, 1}};
    vkCmdCopyImageToBuffer(commands, canvas(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           pixels_.handle.get(), 1, &whole);
    barrier(commands);
    commands_.submit();
    Picture picture = {static_cast<int>(extent_.width), static_cast<int>(extent_.height),
                       std::vector<std::uint8_t>(bytes)};
    commands_.wait();
    const auto* bgra = static_cast<const std::uint8_t*>(pixels_.mapped);
    for (std::size_t at = 0; at < bytes; at += 4) {
        const std::uint8_t rgba[4] = {bgra[at + 2], bgra[at + 1], bgra[at], 255};
        std::memcpy(&picture.rgba[at], rgba, 4);
    }
    return picture;
}

} // namespace transom::present
