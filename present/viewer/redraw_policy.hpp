// When to draw. It is plain logic: the render loop tells it what has changed, who watches, what
// time it is and what pictures have cost, and does as it plans.
//
// There are three kinds of work, from dear to cheap: drawing the layers, picking what is under the
// cursor, and presenting, which puts the widgets over the last picture and hands it to the targets.
// All are paid for from one account, and wait while that is in debt. That can be for seconds, so
// replies to the user may borrow: they have a second account with half the rate, and go ahead if
// either is paid up. The first still pays for them, so the total stays within the allowance.
//
// The copies that `wants_frame` asks for have a third account beside the first. They stop the
// simulation's own thread, so they get no more than the budget however many cores are idle.
#pragma once

#include "present/viewer/budget.hpp"

namespace transom::present {

class RedrawPolicy {
public:
    enum class Change {
        /// The layers would look different: a frame, a layer, a parameter, or the program's camera.
        layers,
        /// The same by the user's hand: a drag, the wheel, a key or a resize.
        view,
        cursor,
        /// A plot, a value that the program has set, or the panel's figures.
        widgets
    };

    struct Situation {
        Time now;
        double budget = 1;
        /// How many viewers of the bridge share that.
        int viewers = 1;
        /// The share of the device that the simulation uses, and of its own thread's time.
        double load = 0;
        double producer_load = 0;
        /// Whether someone can see a target, and whether `lockstep` waits for each frame.
        bool is_watched = false;
        bool paces_lockstep = false;
        /// Whether a target could take a picture now, and whether such a one has an older one.
        bool wants_picture = false;
        bool is_behind = false;
        bool is_dragging = false;
        /// What the last picture left out, to be made up for if no other comes.
        bool owes_measuring = false;
        bool owes_picking = false;
    };

    struct Plan {
        bool draws = false;
        bool picks = false;
        bool presents = false;
        /// Whether the budget would pay for a new frame, and whether the one that is drawn now will
        /// be the last for a while.
        bool asks_for_frame = false;
        bool then_holds = false;
        Time paid_up_at = {};
        /// With nothing to do: when to plan again, if nothing happens before.
        Time wake = Time::max();
    };

    struct Outcome {
        Time end;
        Seconds cost;
        /// Whether it had to build a pipeline, so that its cost says nothing of the next one's.
        bool is_first = false;
        /// Whether it drew or picked after it presented, or without presenting.
        bool is_unpresented = false;
    };

    /// With `combines`, a picture that cannot be presented in its own submission may wait for the
    /// next one's, if that is near. It saves a GPU a switch between the simulation and the viewer.
    RedrawPolicy(double max_fps, bool combines) noexcept;

    void note(Change change) noexcept;
    /// The layers are being drawn as they are now, or cannot be until there is news.
    void note_drawn() noexcept { is_stale_ = is_steered_ = false; }
    [[nodiscard]] bool is_stale() const noexcept { return is_stale_; }
    [[nodiscard]] bool is_unpresented() const noexcept { return is_unpresented_; }

    /// Call `finish` after a plan that draws, picks or presents.
    Plan plan(const Situation& situation) noexcept;
    void finish(const Plan& plan, const Outcome& outcome) noexcept;
    /// Costs that are not the loop's own.
    void charge_copying(Seconds cost) noexcept;
    void charge_encoding(Seconds cost) noexcept;

private:
    /// Notes what the last picture still owes once no other has come. Returns when to look again.
    Time make_up(const Situation& situation, bool is_limited) noexcept;
    void take_tick(Time now) noexcept;

    const Time::duration period_;
    const bool combines_;

    bool is_stale_ = true;
    bool is_steered_ = false;
    bool cursor_moved_ = false;
    bool widgets_changed_ = false;
    bool is_unpresented_ = false;

    Account account_;
    Account replies_;
    Account copies_;
    bool is_reply_ = false;
    Seconds unpaid_ = {};
    SpikeFilter drawing_costs_;
    SpikeFilter picking_costs_;
    SpikeFilter presenting_costs_;
    SpikeFilter copying_costs_;
    SpikeFilter encoding_costs_;

    /// When `max_fps` allows the next picture.
    Time tick_;
    Time planned_at_;
    /// When the accounts were last expected to be out of debt.
    Time rested_at_;
    /// The last picture of the layers.
    Time drawn_at_;
    Seconds drawing_took_ = {};
    Seconds drawing_cost_ = {};
};

} // namespace transom::present
