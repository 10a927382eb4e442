#pragma once

#include "interop/memory.hpp"
#include "present/commands.hpp"
#include "present/ui/overlay.hpp"

namespace transom::present {

constexpr VkClearColorValue background = {{24 / 255.0F, 26 / 255.0F, 31 / 255.0F, 1}};

/// What layers are drawn onto. It keeps the last picture, and draws widgets onto a copy of that, so
/// that they answer without the layers being drawn again. Its last use must have finished before
/// each `begin` and `compose`.
class Canvas {
public:
    explicit Canvas(const Gpu& gpu) : gpu_(gpu), overlay_(gpu) {}

    [[nodiscard]] VkExtent2D extent() const noexcept { return extent_; }

    /// Frees the picture, and forgets one that was begun.
    void release() noexcept;
    /// Starts a picture. The first pass clears it, unless it will be covered.
    void begin(VkCommandBuffer commands, VkExtent2D extent, const VkClearColorValue& clear);
    void set_covered() noexcept { colour_load_ = VK_ATTACHMENT_LOAD_OP_DONT_CARE; }
    /// Begins a pass of this kind, unless one is open.
    void need_pass(VkCommandBuffer commands, bool with_depth);
    void end_pass(VkCommandBuffer commands);
    /// Leaves the colours and the depths ready to be copied.
    void end(VkCommandBuffer commands);

    /// Outside a pass: copies the depths so far to a buffer, and returns its address. Zero if no
    /// pass has had any.
    VkDeviceAddress copy_depths(VkCommandBuffer commands);
    /// After `end`: copies one pixel of the first row, and then its depth.
    void copy_pixel(VkCommandBuffer commands, std::int32_t x, VkBuffer to,
                    VkDeviceSize offset) const;

    /// False if they are the same as before.
    bool set_widgets(UiMesh mesh);
    [[nodiscard]] bool needs_composing() const noexcept {
        return !widgets_.vertices.empty() && !is_composed_;
    }
    void compose(VkCommandBuffer commands, Pipelines& pipelines);
    /// With the widgets, in the TRANSFER_SRC_OPTIMAL layout.
    [[nodiscard]] VkImage picture() const noexcept {
        return (widgets_.vertices.empty() ? colours_ : composite_).handle.get();
    }

private:
    [[nodiscard]] interop::Image make_colours() const;
    void begin_rendering(VkCommandBuffer commands, const interop::Image& target,
                         VkAttachmentLoadOp load, bool with_depth) const;
    void move_depths(VkCommandBuffer commands, VkImageLayout to);

    const Gpu& gpu_;
    VkExtent2D extent_ = {};
    interop::Image colours_;
    interop::Image depths_;
    interop::Buffer copied_depths_;

    VkClearColorValue clear_ = background;
    VkAttachmentLoadOp colour_load_ = VK_ATTACHMENT_LOAD_OP_CLEAR;
    /// Undefined until a pass of this picture has cleared them.
    VkImageLayout depth_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    bool has_depths_ = false;
    /// Whether the open pass has depth.
    std::optional<bool> pass_;

    UiMesh widgets_;
    Overlay overlay_;
    interop::Image composite_;
    bool is_composed_ = false;
};

} // namespace transom::present
