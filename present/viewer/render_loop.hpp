// The thread that draws. Each time round it takes in what has happened, answers captures, and then
// either makes the picture that its RedrawPolicy plans, or sleeps until it could plan one.
#pragma once

#include "present/targets/target_list.hpp"
#include "present/viewer/capture_server.hpp"

namespace transom::present {

class RenderLoop {
public:
    /// `recorder` is the target that the panel's button works.
    RenderLoop(Shared& shared, TargetList targets, std::shared_ptr<LiveRecorder> recorder);
    RenderLoop(const RenderLoop&) = delete;
    RenderLoop& operator=(const RenderLoop&) = delete;
    ~RenderLoop();

    /// Until the viewer stops. Throws what ends it sooner.
    void run();

private:
    void step();
    Target::Status follow_targets();
    void close_targets() noexcept;
    RedrawPolicy::Plan make_plan(const Target::Status& status, bool paces_lockstep);
    /// True if it leaves something that it has drawn or picked to be presented.
    bool carry_out(const RedrawPolicy::Plan& plan, bool paces_lockstep);
    /// False if no target can take a picture.
    bool acquire();
    void lay_out_widgets(std::span<const Event> events);
    void present_as_it_is();
    void present();

    Shared& shared_;
    TargetList targets_;
    RedrawPolicy policy_;
    Compositor compositor_;
    InputRouter input_;
    CaptureServer captures_;
};

} // namespace transom::present
