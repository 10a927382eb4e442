#pragma once

#include "interop/memory.hpp"
#include "present/barriers.hpp"
#include "present/ui/overlay.hpp"

namespace transom::present {

constexpr VkClearColorValue background = {{24 / 255.0F, 26 / 255.0F, 31 / 255.0F, 1}};

/// What layers are drawn onto. It keeps the last picture, and draws widgets onto a copy of that, so
/// that they answer without the layers being drawn again. A submission may compose it, and then
/// begin the next picture. The submission before must have finished.
class Canvas {
public:
    explicit Canvas(const Gpu& gpu) : gpu_(gpu), overlay_(gpu) {}

    [[nodiscard]] VkExtent2D extent() const noexcept { return images_.extent; }

    /// Frees the picture, and forgets one that was begun.
    void release() noexcept;
    /// What has been recorded since the last of these two has finished, or will never be
    /// submitted. In the second case the last picture stays.
    void commit() noexcept { replaced_.reset(); }
    void roll_back() noexcept;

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
    /// The picture with the widgets, in the TRANSFER_SRC_OPTIMAL layout. It records what is
    /// missing.
    VkImage compose(VkCommandBuffer commands, Pipelines& pipelines);

private:
    struct Images {
        VkExtent2D extent = {};
        interop::Image colours;
        interop::Image depths;
        interop::Buffer copied_depths;
        interop::Image composite;
    };

    [[nodiscard]] interop::Image make_colours() const;
    void begin_rendering(VkCommandBuffer commands, const interop::Image& target,
                         VkAttachmentLoadOp load, bool with_depth) const;
    void move_depths(VkCommandBuffer commands, VkImageLayout to);

    const Gpu& gpu_;
    Images images_;
    /// Those of the last picture, until one of another size has finished.
    std::optional<Images> replaced_;

    VkClearColorValue clear_ = background;
    VkAttachmentLoadOp colour_load_ = VK_ATTACHMENT_LOAD_OP_CLEAR;
    /// Undefined until a pass of this picture has cleared them.
    VkImageLayout depth_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    bool has_depths_ = false;
    /// Whether the open pass has depth.
    std::optional<bool> pass_;

    UiMesh widgets_;
    Overlay overlay_;
    bool is_composed_ = false;
};

} // namespace transom::present
