// Records the commands of one picture. It lays the picture out and frames each panel's camera, has
// PassRecorder record the layers, and then picks the element under the cursor, from the ids that
// the draws have written. Once the picture has finished, it takes in what the layers have measured.
//
// A layer that throws is left out of the picture, and the others are drawn. A missing pipeline
// throws PipelineMissing out of here, as it must be built with no lease open.
#pragma once

#include "present/camera/viewports.hpp"
#include "present/render/pixel_upload.hpp"
#include "present/viewer/panel_views.hpp"
#include "present/viewer/pass_recorder.hpp"
#include "present/viewer/picker.hpp"
#include "present/viewer/ranks/joint_picture.hpp"

#include <chrono>
#include <functional>
#include <set>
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
        /// Whether to smooth its edges, if the viewer's options allow.
        bool antialiases = false;
        /// Whether it has alpha in place of the background.
        bool is_transparent = false;
        /// Whether to find the element under the cursor.
        bool picks = false;
        /// Whether the cursor is all that has changed.
        bool only_picks = false;
        /// In a viewer that spans ranks: what they have drawn.
        std::shared_ptr<const JointPicture> joint = nullptr;
    };

    /// The shown picture starts out blank. With `is_timed`, `finish` gives the device's time.
    Renderer(VulkanDevice& gpu, Viewports& viewports, const ViewerOptions& options, bool is_timed);

    void set_layers(const Layers& layers);
    [[nodiscard]] const Layers& layers() const noexcept { return listed_; }
    /// The ids of the layers whose reports are to have histograms.
    void set_histograms(std::set<std::uint64_t> ids) { histograms_ = std::move(ids); }
    [[nodiscard]] const std::set<std::uint64_t>& histograms() const noexcept { return histograms_; }

    /// Whether none of the layers' arrays is busy, which `draw` needs.
    [[nodiscard]] bool can_draw(const vulkan::Lease& lease) const;

    void begin() { commands_.begin(); }
    /// True if the picture can be shown as it is. False if what it measures may yet move a camera
    /// or change the widgets. This and `compose` throw PipelineMissing. A layer that cannot be
    /// drawn is left out, and its report says why.
    bool draw(const vulkan::Lease& lease, const Job& job);
    /// In place of `draw`: puts the job's joint picture over the background.
    void show_joint(const Job& job);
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
        /// Whether it has found alpha, or a need for other margins.
        bool was_surprised = false;
    };
    Finished finish();

    /// Whether the last frame that was drawn has not been measured.
    [[nodiscard]] bool skipped_measuring() const noexcept { return skipped_measuring_; }
    /// True once, when a layer that was short of memory or of a pipeline should be tried again.
    bool take_retry() noexcept;
    /// Whether antialiasing would improve the shown picture.
    [[nodiscard]] bool is_rough() const noexcept { return is_rough_; }
    /// Of the output's last finished picture. It has a report for each of the present layers.
    [[nodiscard]] const PictureFacts& facts(Output output) const noexcept { return facts_[output]; }
    [[nodiscard]] const std::optional<Pick>& pick() const noexcept { return picker_.pick(); }

    [[nodiscard]] RenderTarget& target(Output output) noexcept { return targets_[output]; }
    /// Frees the output's images, and the layers' memory.
    void release(Output output) noexcept;

private:
    using Clock = std::chrono::steady_clock;

    /// The picture in the making, if it draws the layers.
    struct Unfinished {
        Job job;
        PictureFacts facts;
        bool is_rough = false;
    };

    /// Stops picking for a while, after it has failed.
    void give_up_picking() noexcept;
    /// True if the pick may change.
    bool record_pick(const std::vector<DrawContext>& contexts, bool picks, bool has_drawn);
    /// Takes each layer's report of the output's picture.
    void take_reports(Output output);
    /// Tells the layout of the tags and the errors in those.
    void make_room_for_reports(Output output);
    /// Its panel's context, made its own.
    [[nodiscard]] DrawContext layer_context(std::size_t layer,
                                            const std::vector<DrawContext>& contexts) const;
    /// Those that are drawn, in their order.
    [[nodiscard]] std::vector<PassRecorder::Item>
    items_for(const std::vector<DrawContext>& contexts);
    /// Returns whether the picture is rough.
    bool record_layers(const std::vector<DrawContext>& contexts, const Job& job,
                       const UiMesh& underlay);
    /// Whether the widgets and the cameras will be right for the picture that has just been
    /// recorded.
    [[nodiscard]] bool is_foreseen(const Unfinished& picture, bool measures) const;
    /// Gives the output's facts those of the joint picture's reports whose layers are still there.
    void take_joint_reports(Output output, const std::map<std::uint64_t, Report>& reports);
    /// Makes the missing layer renderers.
    void update_layer_renderers();
    void drop_layer_renderers() noexcept;
    void forget_pictures() noexcept;

    VulkanDevice& gpu_;
    Viewports& viewports_;
    const ViewerOptions& options_;
    Pipelines pipelines_;
    Layers listed_;
    std::vector<DrawnLayer> layers_;
    std::set<std::uint64_t> histograms_;
    /// Whether the layers have changed, or have had new renderers, since the last picture.
    bool is_rearranged_ = false;
    std::array<RenderTarget, 2> targets_;
    std::array<PictureFacts, 2> facts_;

    std::optional<Unfinished> unfinished_;
    bool has_drawn_ = false;
    bool has_shown_joint_ = false;
    /// Of the joint picture that is shown. Until the next comes, they outlast changes to the
    /// layers.
    std::optional<std::map<std::uint64_t, Report>> joint_reports_;
    PixelUpload upload_{gpu_};

    /// The shown picture's frame, and whether it has ids.
    std::optional<std::uint64_t> drawn_frame_;
    bool has_ids_ = false;
    bool is_rough_ = false;
    /// Whether memory has ever been too short for antialiasing, and whether that has been logged.
    bool has_lacked_samples_ = false;
    bool has_logged_lack_ = false;
    std::optional<std::uint64_t> measured_frame_;
    Clock::time_point measured_at_;
    bool skipped_measuring_ = false;

    /// Picking is off until then, after it has failed.
    Clock::time_point picks_again_at_;
    Picker picker_;
    Inquiry inquiry_;
    Commands commands_;
    PanelViews panels_{viewports_, commands_, pipelines_};
};

} // namespace transom::present
