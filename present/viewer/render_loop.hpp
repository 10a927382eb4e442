// The body of a viewer's render thread. One `step` is:
//
// 1. Take the waiting capture requests, and then the program's changes (layers, parameters, a new
//    frame). In that order, a capture shows all that the program did before asking.
// 2. Poll the targets for size, visibility and input, and give the input to InputRouter.
// 3. Let CaptureServer answer the captures. They are outside the budget.
// 4. Ask RedrawPolicy for a plan. Either have Compositor draw and present it, or sleep until the
//    plan's wake-up time, a new frame or a `wake`.
//
// The loop names no concrete target but the recorder that the control panel's button starts.
#pragma once

#include "present/targets/target_list.hpp"
#include "present/viewer/capture_server.hpp"

namespace transom::present {

class RenderLoop {
public:
    /// `recorder` is also in `targets`. The control panel's record button starts and stops it.
    RenderLoop(SharedState& shared, TargetList targets, std::shared_ptr<LiveRecorder> recorder);
    RenderLoop(const RenderLoop&) = delete;
    RenderLoop& operator=(const RenderLoop&) = delete;
    ~RenderLoop();

    /// Returns when the viewer stops. Throws if it fails first.
    void run();

private:
    void step();
    void await_memory();
    /// In a guest, copies the original viewer's changes to layers and widgets. Returns when to call
    /// it again.
    Time mirror_original();
    Target::Status poll_targets();
    void close_targets() noexcept;
    RedrawPolicy::Plan make_plan(const Target::Status& status, bool paces_lockstep);
    /// True if something was drawn or picked that the targets have not been given yet.
    bool execute(const RedrawPolicy::Plan& plan, bool paces_lockstep);
    /// False if no target can take a picture.
    bool acquire();
    void lay_out_widgets(std::span<const Event> events);
    void present_as_it_is();
    void present();

    SharedState& shared_;
    /// A guest that only takes a screenshot keeps its frame leased, so that the same frame's arrays
    /// can be saved with the picture.
    const bool keeps_frame_;
    TargetList targets_;
    RedrawPolicy policy_;
    Compositor compositor_;
    InputRouter input_;
    CaptureServer captures_;
    /// The original viewer's `control_changes` and pause state, as `mirror_original` last saw them.
    std::pair<std::uint64_t, bool> originals_widgets_;
    bool is_short_of_memory_ = false;
};

} // namespace transom::present
