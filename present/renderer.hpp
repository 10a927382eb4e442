#pragma once

#include "present/canvas.hpp"
#include "present/targets/download.hpp"
#include "present/view/stage.hpp"

#include <chrono>
#include <memory>
#include <vector>

namespace transom::present {

/// Draws a viewer's layers, panel by panel. One picture is in the making at a time.
class Renderer {
public:
    /// `shown` keeps what the window shows, and `shot` is for pictures of other sizes.
    enum Target { shown, shot };

    struct Job {
        Target target;
        VkExtent2D extent;
        float pixel_scale;
        float seconds;
        /// Bounds and NaNs are otherwise measured only now and then.
        bool is_thorough;
        bool counts_nans;
        /// Whether to find what lies under the cursor, and whether that is all that has changed.
        bool picks = false;
        bool only_picks = false;
    };

    /// The shown picture starts out blank.
    Renderer(Gpu& gpu, Stage& stage);

    void set_layers(const Layers& layers);
    [[nodiscard]] const Layers& layers() const noexcept { return layers_; }

    /// Submits a picture and ends the lease. False, with the last picture kept, if an array is
    /// busy.
    bool draw(vulkan::Lease lease, const Job& job);
    /// Waits for it. False if what it found has moved a camera, so that it should be drawn again.
    bool finish();

    /// Whether the last frame that was drawn has not been measured.
    [[nodiscard]] bool owes_measuring() const noexcept { return owes_measuring_; }
    /// One for each layer, of the target's last finished picture.
    [[nodiscard]] const std::vector<Report>& reports(Target target) const noexcept {
        return reports_[target];
    }
    [[nodiscard]] const std::optional<Pick>& pick() const noexcept { return pick_; }

    [[nodiscard]] Canvas& canvas(Target target) noexcept { return canvases_[target]; }
    /// With its widgets, in the TRANSFER_SRC_OPTIMAL layout. It may submit work.
    [[nodiscard]] VkImage picture(Target target);
    void download(Target target, Download& into);
    /// Frees its picture, or what there is of one.
    void release(Target target);

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool is_drawn_in(std::size_t layer, std::size_t panel) const;
    /// True if that moves the camera.
    bool frame_panel(std::size_t panel, const vulkan::Lease* lease);
    [[nodiscard]] Scene scene_of(std::size_t panel, const Scene& common, VkExtent2D extent) const;
    /// As they were added, but late layers from back to front.
    [[nodiscard]] std::vector<std::size_t> painting_order(const std::vector<Scene>& scenes);
    void paint(const std::vector<Scene>& scenes, Canvas& canvas);
    void record_pick(Scene scene, std::size_t panel);
    void read_pick();

    Gpu& gpu_;
    Stage& stage_;
    Pipelines pipelines_;
    Layers layers_;
    std::vector<std::unique_ptr<Painter>> painters_;
    /// As they were when the picture was begun.
    std::vector<bool> visible_;
    std::array<Canvas, 2> canvases_;
    std::array<std::vector<Report>, 2> reports_;
    std::optional<Target> unreported_;

    std::optional<std::uint64_t> painted_frame_;
    std::optional<std::uint64_t> measured_frame_;
    Clock::time_point measured_at_;
    bool owes_measuring_ = false;

    /// One pixel for each layer, and what the layers that were drawn into it saw.
    Canvas picked_;
    struct Picking {
        std::vector<std::size_t> layers;
        Sight sight;
        glm::dvec2 pixel;
        glm::dvec2 size;
    };
    std::optional<Picking> picking_;
    bool has_new_pick_ = false;
    std::optional<Pick> pick_;

    Commands commands_;
};

} // namespace transom::present
