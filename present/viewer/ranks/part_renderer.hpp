// One rank's work on the device for a joint picture. Each stage is a submission of its own, and
// no lease stays open between them, since the other ranks may take long to answer. The frame stays
// pinned instead.
#pragma once

#include "present/ranks/words.hpp"
#include "present/render/cost_meter.hpp"
#include "present/render/host_buffer.hpp"
#include "present/render/inquiry.hpp"
#include "present/viewer/panel_views.hpp"
#include "present/viewer/pass_recorder.hpp"
#include "present/viewer/picker.hpp"
#include "present/viewer/ranks/joint_segments.hpp"
#include "present/viewer/ranks/part_layers.hpp"

namespace transom::present {

/// Only one thread uses it.
class PartRenderer {
public:
    /// Thrown if a producer has had to write over the frame, or the picture has been cancelled.
    struct Lost {};
    using Indices = std::vector<std::size_t>;

    PartRenderer(interop::Subscription& subscription, const std::atomic<bool>& is_cancelled);

    /// The frame has been pinned, or the program waits. This waits for its stream. The order must
    /// outlive the picture.
    void begin(std::uint64_t frame, const Layers& originals, const Order& order);
    /// Returns what the picture has cost, which is nothing if it had
    /// to build a pipeline.
    Seconds end() noexcept;

    [[nodiscard]] PartLayers& layers() noexcept { return layers_; }
    /// Each is of the layer's last stage.
    [[nodiscard]] std::vector<Report>& reports() noexcept { return reports_; }

    // ---- The stages. Each sets its layers' `WholeLayer::stage`. ----

    void measure(const Indices& layers, WholeLayer::Stage stage);
    /// Gives the blocks the box round all of them, and returns each layer's own bounds in the
    /// world.
    struct OwnBounds {
        std::optional<Bounds> all;
        std::optional<Bounds> rest;
    };
    std::vector<OwnBounds> join();
    /// On rank 0: fits those cameras to the whole, and adds the panels to the facts.
    Framed frame(const std::shared_ptr<Viewports>& viewports, PictureFacts& facts);
    void set_framed(const Framed& framed);

    /// The `depths` that it may need are those of one sample after the other. With `picks`, it
    /// finds what it has under the cursor.
    DrawnSegment draw(const Segment& segment, std::span<const std::uint32_t> depths, int rank,
                      bool picks);

private:
    using Items = std::vector<PassRecorder::Item>;
    struct Stage {
        const Indices& layers;
        bool only_measures;
        bool has_ids;
        std::function<void(Items)> record;
    };

    [[nodiscard]] bool can_draw(const vulkan::Lease& lease) const;
    void await_frame();
    [[nodiscard]] std::unique_lock<VulkanDevice::QueueMutex> hold_queue();
    /// Leases the frame, and brings the renderers and their placements up to date.
    [[nodiscard]] vulkan::Lease open_lease();
    /// The stage's layers and those that share a scale with them, in their drawing order.
    [[nodiscard]] Indices involved_in(const Stage& stage);
    [[nodiscard]] DrawContext context_for(std::size_t index, const Stage& stage,
                                          const vulkan::Lease& lease);
    void submit(const Stage& stage, const Indices& involved);
    void run(const Stage& stage);
    /// Runs `step`. Each time that throws PipelineMissing, builds the pipeline and runs it again.
    void with_pipelines(const std::function<void()>& step);
    void abandon() noexcept;

    interop::Subscription& subscription_;
    const std::atomic<bool>& is_cancelled_;
    CostMeter costs_{subscription_};
    Pipelines pipelines_;
    PartLayers layers_{subscription_};
    std::vector<Report> reports_;
    RenderTarget target_;
    HostBuffer depths_;
    HostBuffer pixels_;
    Picker picker_;
    Inquiry inquiry_;
    Commands commands_;
    /// Of the viewer that rank 0 has last drawn for.
    std::shared_ptr<Viewports> viewports_;
    std::optional<PanelViews> views_;

    std::uint64_t frame_ = 0;
    const Order* order_ = nullptr;
    std::vector<PanelSetting> panels_;
    Seconds cost_ = {};
    bool has_built_pipeline_ = false;
};

} // namespace transom::present
