// Makes one picture: locks the queue, acquires a lease, has Renderer record, submits, and waits.
//
// The layers, the widgets and the copies to the targets go into one submission where possible,
// since a GPU that is busy with kernels has to switch context to the viewer and back for each
// submission. The exception is a picture that measures its data. Its colour bar must show that very
// picture's range, which the host learns only once the picture has finished. Such a picture gets
// its widgets and is copied out at the start of the next submission.
#pragma once

#include "present/viewer/redraw_policy.hpp"
#include "present/viewer/renderer.hpp"
#include "present/viewer/shared_state.hpp"

namespace transom::present {

class Compositor {
public:
    struct Request {
        Renderer::Job job;
        /// The oldest frame to draw. An older one gives `Outcome::early`.
        std::uint64_t oldest = 0;
        /// Passed to `Subscription::acquire`: no further frame is wanted for a while.
        bool then_holds = false;
        /// Records the copy of the previous picture to the targets, before this one is drawn.
        PictureCopy copy_last = nullptr;
        /// Records the copy of this picture, unless its widgets depend on what it measures.
        PictureCopy copy_next = nullptr;
    };

    struct Result {
        enum class Outcome {
            /// The layers or the subscription changed meanwhile. Try again.
            retry,
            /// The wanted frame has not arrived. Wait for it.
            early,
            /// A producer has written over the frame in place.
            overwritten,
            drawn
        };
        Outcome outcome = Outcome::retry;
        std::uint64_t frame = 0;
        /// False if only the element under the cursor was looked up.
        bool has_drawn_layers = false;
        /// Whether either copy was recorded, and whether the targets now have the newest picture.
        bool has_copied = false;
        bool copy_is_current = false;
    };

    /// It tells the policy when the layers have changed, and when they have been drawn.
    Compositor(SharedState& shared, RedrawPolicy& policy);

    [[nodiscard]] Renderer& renderer() noexcept { return renderer_; }

    /// Applies the program's changes to layers and parameters, and looks for a new frame.
    void poll_changes();
    /// The same for the layers alone.
    void update_layers();
    void resize(VkExtent2D extent, float scale);
    [[nodiscard]] VkExtent2D extent() const noexcept { return extent_; }
    [[nodiscard]] float scale() const noexcept { return scale_; }
    [[nodiscard]] Renderer::Job job_for(Renderer::Output output, VkExtent2D extent) const;

    /// In a viewer that spans ranks: tells them what is wanted, and looks for what they have drawn.
    /// `draw` then only shows that. The wish lacks its version and its histograms.
    void ask_ranks(Seat::Wish wish);

    /// Draws twice if the first picture measures bounds that move a camera.
    Result draw(Request request);
    /// Copies out the output's last picture with its widgets, and draws no layer. False if the
    /// viewer is stopping.
    bool copy(Renderer::Output output, const PictureCopy& copy);

    /// The frame that the shown picture has. Nothing if layers or parameters have changed since.
    [[nodiscard]] std::optional<std::uint64_t> shown_frame() const noexcept { return shown_; }
    /// The frame that the last draw could not show because a producer had overwritten it, if any.
    [[nodiscard]] std::optional<std::uint64_t> overwritten() const noexcept { return overwritten_; }
    /// Whether a pipeline has been built since the last call.
    bool take_has_built_pipeline() noexcept { return std::exchange(has_built_pipeline_, false); }

private:
    /// The result owns no lock if the viewer is stopping.
    [[nodiscard]] std::unique_lock<VulkanDevice::QueueMutex> hold_queue();
    /// Runs `submit`. Each time that throws PipelineMissing, builds the pipeline and runs it again.
    template <class Submit>
    auto with_pipelines(Submit submit);
    Result submit(const Request& request);
    Result submit_joint(const Request& request);
    Renderer::Finished finish();
    void note_shown(const Result& result);

    SharedState& shared_;
    RedrawPolicy& policy_;
    Renderer renderer_;
    VkExtent2D extent_;
    float scale_ = 1;
    /// The viewports' layout, as of the last `poll_changes`.
    PictureLayout layout_;
    const Time opened_ = Time::clock::now();
    std::optional<std::uint64_t> shown_;
    std::optional<std::uint64_t> overwritten_;
    /// The newest frame drawn. The picture never goes back to an older one.
    std::uint64_t newest_ = 0;
    bool has_built_pipeline_ = false;
    /// The joint picture that is yet to be shown, and how many have come.
    std::shared_ptr<const JointPicture> arrived_;
    std::uint64_t arrivals_ = 0;
};

} // namespace transom::present
