#pragma once

#include "present/save/save_button.hpp"
#include "present/targets/video/live_recorder.hpp"
#include "present/ui/control_panel.hpp"
#include "present/ui/ui.hpp"
#include "present/viewer/compositor.hpp"
#include "present/viewer/pause_timer.hpp"

namespace transom::present {

/// Offers the user's events to the widgets and tags, passes the rest on to the cameras, and carries
/// out what was clicked in the control panel. It also lays out the widgets over the shown picture,
/// since ImGui does both in one pass.
class InputRouter {
public:
    /// The control panel's record button starts and stops `recorder`.
    InputRouter(SharedState& shared, Compositor& compositor, RedrawPolicy& policy,
                std::shared_ptr<LiveRecorder> recorder)
        : shared_(shared), compositor_(compositor), policy_(policy),
          recorder_(std::move(recorder)) {}

    /// `has_user` says whether any target has a mouse and keys. When the last such target goes, the
    /// control panel's recording stops, and a minute later a user's pause ends. Returns when to
    /// call it again.
    Time update_users(bool has_user);
    [[nodiscard]] bool has_panel() const noexcept { return shared_.options.ui && has_user_; }
    [[nodiscard]] bool wants_pick() const;
    [[nodiscard]] bool is_dragging() const;

    /// Call it with no events to bring the widgets up to date. True if they have changed.
    bool handle_events(std::span<const Event> events);
    /// Handles what changes with time alone: a camera flown by held keys, a shader that reads the
    /// clock, and the control panel's figures. Returns when to call it again.
    Time tick();
    void count_picture() noexcept { meter_.count_picture(); }

private:
    /// The viewer that the control panel's pause button acts on. That is this one, unless it is a
    /// guest and a user has left the job's own viewer paused.
    [[nodiscard]] SharedState& pause_owner() const noexcept;
    [[nodiscard]] std::string describe_hold_up() const;
    [[nodiscard]] ControlPanel make_panel() const;
    /// The tooltip for the element under the cursor, or empty.
    [[nodiscard]] std::string describe_hovered() const;
    void apply(const ControlPanel::UiActions& actions);
    /// Takes the changes that the user has made to the panel itself and to its layers.
    void take_choices(const ControlPanel& panel);
    void make_room_for_panel();

    SharedState& shared_;
    Compositor& compositor_;
    RedrawPolicy& policy_;
    std::shared_ptr<LiveRecorder> recorder_;
    SaveButton saver_{shared_.subscription, [this] {
                          shared_.widgets_changed.raise();
                          shared_.subscription.wake();
                      }};
    PauseTimer pause_timer_;
    Ui ui_{shared_.options.background};
    RateMeter meter_{shared_.subscription.stats(), shared_.subscription.activity().steps};
    bool has_user_ = false;
    bool shows_panel_ = true;
    bool is_folded_ = false;
    /// The ids of the layers whose controls are unfolded.
    std::set<std::uint64_t> unfolded_;
    std::optional<Furnishing::Controls> furnished_;
    /// When a flying camera last moved.
    std::optional<Time> flown_at_;
};

} // namespace transom::present
