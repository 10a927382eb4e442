#pragma once

#include "present/canvas.hpp"
#include "present/picker.hpp"
#include "present/view/stage.hpp"

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

namespace transom::present {

/// Records copies out of an image that is in the TRANSFER_SRC_OPTIMAL layout.
using PictureCopy = std::function<void(VkCommandBuffer, VkImage, VkExtent2D)>;

/// Records a viewer's layers, panel by panel, and then the widgets over them. One submission is in
/// the making at a time: `begin`, any of `draw` and `compose`, and then `submit` and `finish`, or
/// else `abandon`.
class Renderer {
public:
    /// `shown` keeps what the window shows, and `shot` is for pictures of other sizes.
    enum Slot { shown, shot };

    /// What is done about the element under the cursor.
    enum class Picking {
        none,
        /// The cursor rests. The element that was found is read again, which draws no geometry,
        /// unless the camera has moved.
        follow,
        /// The layers are drawn once more, into one pixel.
        anew
    };

    struct Job {
        Slot slot;
        VkExtent2D extent;
        float pixel_scale;
        float seconds;
        /// Bounds and NaNs are otherwise measured only now and then.
        bool is_thorough = false;
        /// Whether colour bars and counts of NaNs will be drawn over it.
        bool has_legends = false;
        Picking picking = Picking::none;
        /// Whether the cursor is all that has changed.
        bool only_picks = false;
    };

    /// The shown picture starts out blank. With `is_timed`, `finish` gives the device's time.
    Renderer(Gpu& gpu, Stage& stage, bool is_timed);

    void set_layers(const Layers& layers);
    [[nodiscard]] const Layers& layers() const noexcept { return layers_; }

    /// Whether none of the layers' arrays is busy, which `draw` needs.
    [[nodiscard]] bool can_draw(const vulkan::Lease& lease) const;

    void begin() { commands_.begin(); }
    /// True if the picture can be shown as it is. False if what it finds may yet move a camera or
    /// change the widgets. This and `compose` throw PipelineMissing.
    bool draw(const vulkan::Lease& lease, const Job& job);
    /// Has `copy` record copies of a picture with its widgets.
    void compose(Slot slot, const PictureCopy& copy);
    /// With the lease that was drawn, if one was, which this ends.
    void submit(vulkan::Lease* lease);
    void abandon() noexcept;

    struct Finished {
        Seconds device_time;
        bool has_painted;
        /// False if what the picture found has moved a camera, so that it should be drawn again.
        bool is_settled;
    };
    Finished finish();

    /// Whether the last frame that was drawn has not been measured.
    [[nodiscard]] bool owes_measuring() const noexcept { return owes_measuring_; }
    /// Whether the pick is of an element that was found in an earlier frame.
    [[nodiscard]] bool owes_picking() const noexcept { return picker_.is_following(); }
    /// One for each layer, of the slot's last finished picture.
    [[nodiscard]] const std::vector<Report>& reports(Slot slot) const noexcept {
        return reports_[slot];
    }
    [[nodiscard]] const std::optional<Pick>& pick() const noexcept { return picker_.pick(); }

    [[nodiscard]] Canvas& canvas(Slot slot) noexcept { return canvases_[slot]; }
    /// Frees its picture, and what the layers needed for it.
    void release(Slot slot) noexcept;

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool is_drawn_in(std::size_t layer, std::size_t panel) const;
    /// True if that moves the camera.
    bool frame_panel(std::size_t panel, const vulkan::Lease* lease);
    [[nodiscard]] Scene scene_of(std::size_t panel, const Scene& common, VkExtent2D extent) const;
    /// As they were added, but late layers from back to front.
    [[nodiscard]] std::vector<std::size_t> painting_order(const std::vector<Scene>& scenes);
    void paint(const std::vector<Scene>& scenes, Canvas& canvas);
    /// Makes the painters that are missing, and notes which layers are visible. True if any is new.
    bool update_painters();
    void drop_painters() noexcept;
    void forget_pictures() noexcept;

    Gpu& gpu_;
    Stage& stage_;
    Pipelines pipelines_;
    Layers layers_;
    /// Null until a layer is drawn.
    std::vector<std::unique_ptr<Painter>> painters_;
    /// As they were when the picture was begun.
    std::vector<bool> visible_;
    std::array<Canvas, 2> canvases_;
    std::array<std::vector<Report>, 2> reports_;
    std::optional<Slot> unreported_;
    bool has_drawn_ = false;

    std::optional<std::uint64_t> painted_frame_;
    std::optional<std::uint64_t> measured_frame_;
    Clock::time_point measured_at_;
    bool owes_measuring_ = false;

    Picker picker_;
    Commands commands_;
};

} // namespace transom::present
