// Makes a picture: takes the queue and a lease, has the renderer record, submits, and waits.
//
// Drawing, the widgets and the copies to the targets go into one submission, since a GPU that is
// busy with kernels has to switch to the viewer and back for each. But a colour bar must show the
// range of the very picture that it lies on, and the host only learns that once the picture is
// drawn. So a picture that measures anything is copied out at the start of the next submission.
#pragma once

#include "present/renderer.hpp"
#include "present/viewer/redraw_policy.hpp"
#include "present/viewer/shared.hpp"

namespace transom::present {

class Compositor {
public:
    struct Order {
        Renderer::Job job;
        /// Frames before it are left alone.
        std::uint64_t oldest = 0;
        /// As `Subscription::acquire` has it.
        bool then_holds = false;
        /// Copies out the last picture before this one is drawn.
        PictureCopy copy_last = nullptr;
        /// Copies out this one, if it can be shown as it is.
        PictureCopy copy_next = nullptr;
    };

    struct Attempt {
        enum class Outcome {
            /// The layers or the subscription have just changed. Try again.
            put_off,
            /// The frame is not there yet, or `lockstep` has overwritten it. Wait for news.
            early,
            overwritten,
            drawn
        };
        Outcome outcome = Outcome::put_off;
        std::uint64_t frame = 0;
        /// False if it only picked.
        bool has_painted = false;
        /// Whether either copy was made, and whether that is of the picture as it now is.
        bool has_copied = false;
        bool copy_is_current = false;
    };

    /// It tells the policy when the layers have changed, and when they have been drawn.
    Compositor(Shared& shared, RedrawPolicy& policy);

    [[nodiscard]] Renderer& renderer() noexcept { return renderer_; }

    /// Takes up what the program has changed, and news of a frame.
    void follow_program();
    void resize(VkExtent2D extent, float scale);
    [[nodiscard]] VkExtent2D extent() const noexcept { return extent_; }
    [[nodiscard]] float scale() const noexcept { return scale_; }
    [[nodiscard]] Renderer::Job job_for(Renderer::Slot slot, VkExtent2D extent) const;

    /// Draws once more if what the picture has found moves a camera.
    Attempt draw(Order order);
    /// Copies out a picture as it is. False if the viewer is stopping.
    bool copy(Renderer::Slot slot, const PictureCopy& copy);

    /// The frame of the shown picture, if that has today's layers.
    [[nodiscard]] std::optional<std::uint64_t> shown_frame() const noexcept { return shown_; }
    /// The frame of the last attempt at it, if `lockstep` had overwritten that.
    [[nodiscard]] std::optional<std::uint64_t> overwritten() const noexcept { return overwritten_; }
    /// Whether a pipeline has been built since the last call.
    bool take_has_built() noexcept { return std::exchange(has_built_, false); }

private:
    void follow_layers();
    /// Holds nothing if the viewer is stopping.
    [[nodiscard]] std::unique_lock<Gpu::Turn> hold_queue();
    /// Runs `submit` until it lacks no pipeline.
    template <class Submit>
    auto with_pipelines(Submit submit);
    Attempt submit(const Order& order);
    Renderer::Finished finish();
    void note_shown(const Attempt& attempt);

    Shared& shared_;
    RedrawPolicy& policy_;
    Renderer renderer_;
    VkExtent2D extent_;
    float scale_ = 1;
    const Time opened_ = Time::clock::now();
    std::optional<std::uint64_t> shown_;
    std::optional<std::uint64_t> overwritten_;
    /// The picture never goes back to a frame before it.
    std::uint64_t newest_ = 0;
    bool has_built_ = false;
};

} // namespace transom::present
