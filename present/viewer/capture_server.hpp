#pragma once

#include "present/viewer/input_router.hpp"

namespace transom::present {

/// Answers the program's requests for pictures, on the render thread, outside the budget.
///
/// A capture of the viewer's own size reads back the shown picture, which is drawn first only if it
/// is out of date. A capture of another size, or one that must lack the control panel, is drawn
/// offscreen. If a producer has overwritten the wanted frame in place, the capture waits a second
/// for the next. It then gets the last picture or an error, as `refuse_old` decides.
class CaptureServer {
public:
    CaptureServer(SharedState& shared, Compositor& compositor, RedrawPolicy& policy,
                  InputRouter& input)
        : shared_(shared), compositor_(compositor), policy_(policy), input_(input) {}

    /// Takes the waiting requests. Call it before reading the program's changes, so that a picture
    /// shows all that the program did before it asked.
    void take_requests();
    [[nodiscard]] bool has_requests() const noexcept { return !requests_.empty(); }
    /// Whether one of them cannot be answered with the shown picture as it is.
    [[nodiscard]] bool needs_frames() const;

    /// Answers the requests whose frames have arrived. True if that changed the shown picture.
    bool serve();
    /// Fails all requests with this error, and frees the memory that captures keep.
    void refuse_all(const Error& error);

private:
    [[nodiscard]] bool is_offscreen(const Capture& capture) const noexcept;
    [[nodiscard]] bool is_lockstep() const noexcept;
    [[nodiscard]] bool is_shown_current(const Capture& capture) const noexcept;
    /// Whether it has waited for long enough for a frame that has not been overwritten.
    bool has_waited_enough(const Capture& capture);
    /// The error to give if the last picture is no substitute for an overwritten frame.
    [[nodiscard]] std::optional<Error> refuse_old(const Capture& capture,
                                                  bool has_other_size) const;
    // Each returns nothing if the capture has to wait. The first two return the output that has its
    // picture.
    std::optional<Renderer::Output> prepare_shown(const Capture& capture, bool is_late);
    std::optional<Renderer::Output> prepare_offscreen(const Capture& capture, bool is_late);
    std::optional<Capture::Answer> answer(const Capture& capture);
    std::optional<Capture::Answer> answer_offscreen(const Capture& capture);
    /// Sets the widgets over a picture to its colour bars and plots, with no control panel.
    void show_legends_alone(Renderer::Output output);
    void free_offscreen() noexcept;

    SharedState& shared_;
    Compositor& compositor_;
    RedrawPolicy& policy_;
    InputRouter& input_;
    std::vector<CaptureQueue::Request> requests_;
    std::optional<ImageReadback> readback_;
    /// For `show_legends_alone`.
    Ui ui_{shared_.options.background};
    /// The last published frame, and when a capture first found it so.
    std::uint64_t published_ = 0;
    Time published_at_;
    bool has_changed_shown_ = false;
};

} // namespace transom::present
