#pragma once

#include "present/viewer/input_router.hpp"

namespace transom::present {

/// Answers the program's requests for pictures, on the render loop's thread. No budget limits that.
///
/// A capture of the viewer's own size is the shown picture. Any other, or one that must lack the
/// panel, is a shot, which is drawn apart from that.
class CaptureServer {
public:
    CaptureServer(Shared& shared, Compositor& compositor, RedrawPolicy& policy, InputRouter& input)
        : shared_(shared), compositor_(compositor), policy_(policy), input_(input) {}

    /// Takes the requests to answer. Call it before looking at what the program has changed, so
    /// that they get all that it did before them.
    void take_requests();
    [[nodiscard]] bool has_requests() const noexcept { return !requests_.empty(); }
    /// Whether one of them cannot be answered with the shown picture as it is.
    [[nodiscard]] bool needs_frames() const;

    /// Answers those that need wait no longer. True if that has changed the shown picture.
    bool serve();

private:
    [[nodiscard]] bool is_shot(const Capture& capture) const noexcept;
    // Each gives nothing if the capture has to wait. The first two say where its picture is.
    std::optional<Renderer::Slot> prepare_shown(const Capture& capture, bool is_late);
    std::optional<Renderer::Slot> prepare_shot(const Capture& capture, bool is_late);
    std::optional<Capture::Answer> answer(const Capture& capture);
    std::optional<Capture::Answer> answer_shot(const Capture& capture);
    void free_shot() noexcept;

    Shared& shared_;
    Compositor& compositor_;
    RedrawPolicy& policy_;
    InputRouter& input_;
    std::vector<CaptureQueue::Request> requests_;
    std::optional<Download> download_;
    /// For a shot's legends.
    Ui ui_;
    bool has_changed_shown_ = false;
};

} // namespace transom::present
