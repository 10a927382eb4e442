// Records the commands of one picture. For each panel it frames the camera, and then, in order:
//
// 1. Each ordinary layer's `prepare`, outside any render pass: measuring, and compute work.
// 2. Their `draw`, in render passes. A very large picture is drawn in bands of rows.
// 3. The translucent layers (volumes), from back to front. They get a copy of the depths so far.
// 4. The pick of the element under the cursor, from the ids that the draws have written.
//
// A layer that throws is left out of the picture, and the others are drawn. A missing pipeline
// throws PipelineMissing out of here, as it must be built with no lease open.
#pragma once

#include "present/camera/viewports.hpp"
#include "present/layers/layer_fault.hpp"
#include "present/render/render_target.hpp"
#include "present/viewer/picker.hpp"

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

namespace transom::present {

/// Records copies out of an image that is in the TRANSFER_SRC_OPTIMAL layout.
using PictureCopy = std::function<void(VkCommandBuffer, VkImage, VkExtent2D)>;

/// One submission is in the making at a time: `begin`, any of `draw` and `compose`, and then
/// `submit` and `finish`, or else `abandon`.
class Renderer {
public:
    /// The two render targets. `shown` has what the window or the page shows, and `offscreen` is
    /// for captures of other sizes.
    enum Output { shown, offscreen };

    struct Job {
        Output output;
        VkExtent2D extent;
        float pixel_scale;
        float seconds;
        /// Whether to measure the bounds and all findings for certain. Otherwise that is done at
        /// most four times a second, unless the program reads a layer's stats.
        bool is_thorough = false;
        /// Whether colour bars and the findings will be drawn over it.
        bool has_legends = false;
        /// Whether to find the element under the cursor.
        bool picks = false;
        /// Whether the cursor is all that has changed.
        bool only_picks = false;
    };

    /// The shown picture starts out blank. With `is_timed`, `finish` gives the device's time.
    Renderer(VulkanDevice& gpu, Viewports& viewports, bool is_timed);

    void set_layers(const Layers& layers);
    [[nodiscard]] const Layers& layers() const noexcept { return layers_; }

    /// Whether none of the layers' arrays is busy, which `draw` needs.
    [[nodiscard]] bool can_draw(const vulkan::Lease& lease) const;

    void begin() { commands_.begin(); }
    /// True if the picture can be shown as it is. False if what it measures may yet move a camera
    /// or change the widgets. This and `compose` throw PipelineMissing. A layer that cannot be
    /// drawn is left out, and its report says why.
    bool draw(const vulkan::Lease& lease, const Job& job);
    /// Draws the widgets over the output's picture, and has `copy` record copies of the result.
    void compose(Output output, const PictureCopy& copy);
    /// Pass the lease that was drawn, if any. This marks it as submitted.
    void submit(vulkan::Lease* lease);
    void abandon() noexcept;

    struct Finished {
        Seconds device_time;
        bool has_drawn_layers;
        /// False if what was measured has moved a camera or changed a layer, so that the picture
        /// should be drawn again.
        bool is_settled;
        /// Whether a layer's bounds are only known after another picture.
        bool is_searching = false;
    };
    Finished finish();

    /// Whether the last frame that was drawn has not been measured.
    [[nodiscard]] bool skipped_measuring() const noexcept { return skipped_measuring_; }
    /// True once, when a layer that was short of memory or of a pipeline should be tried again.
    bool take_retry() noexcept;
    /// One for each layer, of the output's last finished picture.
    [[nodiscard]] const std::vector<Report>& reports(Output output) const noexcept {
        return reports_[output];
    }
    [[nodiscard]] const std::optional<Pick>& pick() const noexcept { return picker_.pick(); }

    [[nodiscard]] RenderTarget& target(Output output) noexcept { return targets_[output]; }
    /// Frees the output's images, and the layers' memory.
    void release(Output output) noexcept;

private:
    using Clock = std::chrono::steady_clock;

    /// Calls into a layer's renderer, unless that layer has failed in this picture. What the call
    /// throws becomes the layer's failure.
    template <class Step>
    void attempt(std::size_t layer, const Step& step);
    /// Stops picking for a while, after it has failed.
    void give_up_picking() noexcept;
    /// True if the pick may change.
    bool record_pick(const std::vector<DrawContext>& contexts, bool picks, bool has_drawn);
    [[nodiscard]] bool is_drawn(std::size_t layer) const;
    [[nodiscard]] bool is_drawn_in(std::size_t layer, std::size_t panel) const;
    /// Fits the panel's camera to its layers' bounds. True if the camera has moved, or which
    /// strays it leaves out has changed.
    bool frame_panel(std::size_t panel, const vulkan::Lease* lease);
    /// Takes each layer's report of the output's picture.
    void take_reports(Output output);
    [[nodiscard]] DrawContext context_of(std::size_t panel, const DrawContext& common,
                                         VkExtent2D extent);
    /// Its panel's context, made its own.
    [[nodiscard]] DrawContext layer_context(std::size_t layer,
                                            const std::vector<DrawContext>& contexts) const;
    /// True if the layer will cover its scissor.
    bool prepare_layer(std::size_t layer, const DrawContext& context);
    void draw_layer(std::size_t layer, const DrawContext& context, RenderTarget& target);
    void record_opaque_layers(const std::vector<DrawContext>& contexts, RenderTarget& target);
    void record_translucent_layers(std::vector<DrawContext> contexts, RenderTarget& target);
    /// Makes the missing layer renderers, and notes which layers are visible. True if either has
    /// changed.
    bool update_layer_renderers();
    void drop_layer_renderers() noexcept;
    void forget_pictures() noexcept;

    VulkanDevice& gpu_;
    Viewports& viewports_;
    Pipelines pipelines_;
    Layers layers_;
    /// Null until a layer is drawn.
    std::vector<std::unique_ptr<LayerRenderer>> layer_renderers_;
    std::vector<LayerFault> faults_;
    /// The debug labels of each layer's two passes.
    struct PassLabels {
        std::string prepare;
        std::string draw;
    };
    std::vector<PassLabels> pass_labels_;
    /// Each layer's checkbox, as it was when the picture was begun.
    std::vector<bool> visible_;
    /// For each layer, whether the camera leaves out strays of it.
    std::vector<bool> has_strays_outside_;
    /// For each panel, whether the last picture had a frame's camera in place of the panel's own.
    std::array<bool, most_panels> has_frames_camera_ = {};
    std::array<RenderTarget, 2> targets_;
    std::array<std::vector<Report>, 2> reports_;
    std::optional<Output> unreported_;
    bool has_drawn_ = false;

    /// The shown picture's frame, and whether it has ids.
    std::optional<std::uint64_t> drawn_frame_;
    bool has_ids_ = false;
    std::optional<std::uint64_t> measured_frame_;
    Clock::time_point measured_at_;
    bool skipped_measuring_ = false;
    bool has_legends_ = false;

    /// Picking is off until then, after it has failed.
    Clock::time_point picks_again_at_;
    Picker picker_;
    Commands commands_;
};

} // namespace transom::present
