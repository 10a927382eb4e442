#pragma once

#include "interop/memory.hpp"
#include "present/commands.hpp"
#include "present/layers/placed.hpp"
#include "present/ui/overlay.hpp"

#include <transom/viewer.hpp>

#include <memory>
#include <vector>

namespace transom::present {

constexpr VkClearColorValue background = {{24 / 255.0F, 26 / 255.0F, 31 / 255.0F, 1}};

/// Draws layers onto a canvas, which keeps the last picture for windows and captures to copy.
/// Widgets go onto a copy of the canvas, so that they answer without the layers being drawn again.
class Renderer {
public:
    /// The canvas starts out blank.
    Renderer(Gpu& gpu, VkExtent2D extent);

    void set_layers(const Layers& layers);
    [[nodiscard]] const Layers& layers() const noexcept { return layers_; }

    /// Submits a picture and ends the lease. False, with the last picture kept, if an array is
    /// busy.
    bool draw(vulkan::Lease lease, const Viewpoint& viewpoint);
    void wait() { commands_.wait(); }

    /// False if it is the same as before.
    bool set_widgets(UiMesh mesh);

    /// The canvas with the widgets on it, in the TRANSFER_SRC_OPTIMAL layout. It may submit work.
    [[nodiscard]] VkImage picture();
    [[nodiscard]] VkExtent2D extent() const noexcept { return extent_; }
    [[nodiscard]] Picture read_back();

private:
    struct Pass {
        const interop::Image& target;
        VkAttachmentLoadOp colour;
        /// Unset: it has no depth buffer.
        std::optional<VkAttachmentLoadOp> depth = std::nullopt;
        bool keeps_depth = false;
    };

    void fit_targets(VkExtent2D extent, bool with_depth);
    [[nodiscard]] interop::Image make_canvas() const;
    void paint(const Scene& scene, bool covered);
    void begin_pass(VkCommandBuffer commands, const Pass& pass) const;

    Gpu& gpu_;
    Pipelines pipelines_;
    Layers layers_;
    std::vector<std::unique_ptr<Painter>> painters_;
    VkExtent2D extent_ = {};
    interop::Image canvas_;
    interop::Image depth_;
    interop::Buffer pixels_;

    UiMesh widgets_;
    Overlay overlay_;
    interop::Image composite_;
    bool is_composed_ = false;

    Commands commands_;
};

} // namespace transom::present
