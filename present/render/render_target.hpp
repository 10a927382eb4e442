#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/render/barriers.hpp"
#include "present/render/fragment_buffer.hpp"
#include "present/render/overlay.hpp"
#include "present/render/sample_resolver.hpp"

namespace transom::present {

/// Which images a render pass has besides the colours.
struct Attachments {
    bool depth = false;
    bool ids = false;
    /// Whether the colours are converted to the `precise_format` for the pass, and back after it.
    bool precise = false;

    bool operator==(const Attachments&) const = default;
};

/// The images of colours, depths and element ids that layers are drawn into. It keeps the last
/// picture, and draws the widgets onto a copy of it, so that a widget can change without the layers
/// being drawn again. One submission may `compose` the last picture and then `begin` the next. The
/// submission before it must have finished.
class RenderTarget {
public:
    explicit RenderTarget(const VulkanDevice& gpu)
        : gpu_(gpu), fragments_(gpu), resolver_(gpu), underlay_(gpu), overlay_(gpu) {}

    [[nodiscard]] VkExtent2D extent() const noexcept { return images_.extent; }

    /// Frees the picture, and forgets one that was begun.
    void release() noexcept;
    /// Frees what only antialiasing and translucency need. The picture stays.
    void trim() noexcept;
    /// `commit` says that the commands recorded since the last of these two calls have finished.
    /// `roll_back` says that they will never be submitted, and restores the last picture.
    void commit() noexcept { replaced_.reset(); }
    void roll_back() noexcept;

    /// Starts a picture. Its first pass clears it, unless `set_covered` says that a layer will fill
    /// it. With no background the picture is transparent: see `Raster`.
    void begin(VkCommandBuffer commands, VkExtent2D extent,
               std::optional<std::array<float, 3>> background);
    /// Before any pass: draws lines that all layers are to hide.
    void draw_underlay(VkCommandBuffer commands, Pipelines& pipelines, const UiMesh& mesh);
    /// After `begin`: lets the picture's passes have ids. Throws if there is no memory for them.
    void add_ids();
    /// The same for precise colours. If they are not wanted, their image is freed.
    void allow_precise_colors(bool is_wanted);
    void set_covered() noexcept { color_load_op_ = VK_ATTACHMENT_LOAD_OP_DONT_CARE; }
    /// Begins a pass of this kind, unless one is open.
    void ensure_pass(VkCommandBuffer commands, Attachments attachments);
    void end_pass(VkCommandBuffer commands);
    /// Leaves the colours and the ids ready to be copied.
    void end(VkCommandBuffer commands);

    /// After `begin`: lets the picture have samples. Throws if there is no memory for them.
    /// `shares_depths` says that a pass before the first sample will have depths.
    void add_samples(bool shares_depths);
    /// Later passes draw this sample, which starts as the picture was before the first.
    void begin_sample(VkCommandBuffer commands, std::size_t sample);
    /// After the last sample: makes the picture their mean. Later passes draw over that.
    void resolve(VkCommandBuffer commands);

    /// After `begin`: the address of the buffer that `copy_depths` fills.
    VkDeviceAddress reserve_depths();
    /// Ends any pass, and copies the depths so far.
    void copy_depths(VkCommandBuffer commands);
    [[nodiscard]] FragmentBuffer& fragments() noexcept { return fragments_; }

    /// Before any pass: gives a part of the picture the depths that lie in a buffer.
    void load_depths(VkCommandBuffer commands, const VkRect2D& part, VkBuffer from,
                     VkDeviceSize offset);

    enum class Plane { colors, depths, ids };
    /// After `end`: copies a part of the picture. False if no pass has had that plane.
    bool copy_out(VkCommandBuffer commands, Plane plane, const VkRect2D& part, VkBuffer to,
                  VkDeviceSize offset = 0) const;

    /// False if the widgets are the same as before.
    bool set_widgets(UiMesh mesh);
    /// Returns the picture with the widgets over it, in the TRANSFER_SRC_OPTIMAL layout. It records
    /// their drawing, unless that was done already.
    VkImage compose(VkCommandBuffer commands, Pipelines& pipelines);

private:
    struct Images {
        VkExtent2D extent = {};
        interop::Image colors;
        interop::Image depths;
        interop::Buffer copied_depths;
        interop::Image ids;
        interop::Image precise_colors;
        interop::Image composite;
        SampleImages samples;
        /// The depths that each sample starts with.
        interop::Image shared_depths;
    };

    [[nodiscard]] interop::Image make_color_image(const char* label,
                                                  VkFormat format = color_format) const;
    [[nodiscard]] interop::Image make_depth_image() const;
    void copy_image(VkCommandBuffer commands, const interop::Image& from, const interop::Image& to,
                    VkImageAspectFlags aspect) const;
    /// `from` is in the layout for drawing before, and `to` is afterwards.
    void convert_colors(VkCommandBuffer commands, const interop::Image& from,
                        const interop::Image& to) const;
    [[nodiscard]] const interop::Image& drawn_colors() const noexcept {
        return sample_ ? images_.samples[*sample_] : images_.colors;
    }
    void finish_passes(VkCommandBuffer commands);
    void begin_rendering(VkCommandBuffer commands, const interop::Image& target,
                         VkAttachmentLoadOp load, Attachments attachments) const;
    void transition_depths(VkCommandBuffer commands, VkImageLayout to);

    const VulkanDevice& gpu_;
    Images images_;
    /// After a resize, the last picture's images. They are kept until the new picture has finished.
    std::optional<Images> replaced_;

    FragmentBuffer fragments_;
    SampleResolver resolver_;
    Overlay underlay_;

    VkClearColorValue background_ = {};
    bool is_transparent_ = false;
    /// The sample that is being drawn, and whether those start with colours and with depths.
    std::optional<std::size_t> sample_;
    bool shares_colors_ = false;
    bool shares_depths_ = false;
    VkAttachmentLoadOp color_load_op_ = VK_ATTACHMENT_LOAD_OP_CLEAR;
    /// Undefined until a pass of this picture has cleared them.
    VkImageLayout depth_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    bool has_depths_ = false;
    bool has_ids_ = false;
    /// The open pass.
    std::optional<Attachments> pass_;

    UiMesh widgets_;
    Overlay overlay_;
    bool is_composed_ = false;
};

} // namespace transom::present
