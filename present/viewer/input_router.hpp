#pragma once

#include "present/targets/live_recorder.hpp"
#include "present/ui/panel.hpp"
#include "present/ui/ui.hpp"
#include "present/viewer/compositor.hpp"

namespace transom::present {

/// Plays the user's events against the widgets, passes on those that none takes to the cameras, and
/// does what the panel asks. That leaves the widgets laid out over the shown picture.
class InputRouter {
public:
    /// The recorder is the one that the panel's button works.
    InputRouter(Shared& shared, Compositor& compositor, RedrawPolicy& policy,
                std::shared_ptr<LiveRecorder> recorder)
        : shared_(shared), compositor_(compositor), policy_(policy),
          recorder_(std::move(recorder)) {}

    /// Whether any target has a mouse and keys. The panel's recording ends with the last.
    void set_has_user(bool has_user);
    [[nodiscard]] bool has_panel() const noexcept { return shared_.options.ui && has_user_; }
    [[nodiscard]] bool wants_pick() const;
    [[nodiscard]] bool is_dragging() const;

    /// Also brings the widgets up to date, with or without events. True if they have changed.
    bool follow(std::span<const Event> events);
    /// Follows held keys, and what changes by itself. Returns when to call it again.
    Time follow_clock();
    void count_picture() noexcept { meter_.count_picture(); }

private:
    [[nodiscard]] Panel make_panel() const;
    void grant(const Panel::Wishes& wishes);

    Shared& shared_;
    Compositor& compositor_;
    RedrawPolicy& policy_;
    std::shared_ptr<LiveRecorder> recorder_;
    Ui ui_;
    Meter meter_;
    bool has_user_ = false;
    bool shows_panel_ = true;
    /// When a flying camera last moved.
    std::optional<Time> flown_at_;
};

} // namespace transom::present
