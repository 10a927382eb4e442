// Decides when to draw. It is plain logic, with no clock and no Vulkan call. The render loop tells
// it what has changed, who watches, the time and what pictures have cost, and follows its plan.
//
// There are three kinds of work, from expensive to cheap: drawing the layers, picking the element
// under the cursor, and presenting, which puts the widgets over the last picture and hands it to
// the targets. Three token buckets (budget.hpp) limit them:
//
// - The main bucket is charged for all work, and work waits while it is in debt.
// - That wait can last seconds, too long for a tooltip or a slider. So picking and presenting in
//   answer to input may also go ahead when the input bucket, which has half the rate, is out of
//   debt. They are charged to both, so the total stays within the allowed share.
// - The copy bucket limits the frames that `wants_frame` asks for. Their copies stop the
//   simulation's own thread or stream, so idle cores elsewhere do not raise its rate.
#pragma once

#include "present/viewer/budget.hpp"

#include <cstdint>

namespace transom::present {

class RedrawPolicy {
public:
    enum class Change {
        /// The layers would look different: a frame, a layer, a parameter, or the program's camera.
        layers,
        /// The user has changed the view: a drag, the wheel, a key or a resize.
        view,
        cursor,
        /// A plot, a value that the program has set, or the control panel's figures.
        widgets
    };

    struct Inputs {
        Time now;
        double budget = 1;
        /// How many viewers of the bridge share the budget.
        int viewers = 1;
        /// The share of the device that the simulation uses, and of its own thread's time.
        double load = 0;
        double producer_load = 0;
        /// Whether someone can see a target, and whether `lockstep` waits for each frame.
        bool is_watched = false;
        bool paces_lockstep = false;
        /// Whether a target could take a picture now, and whether such a target has an older one
        /// than the last that was drawn.
        bool wants_picture = false;
        bool is_behind = false;
        bool is_dragging = false;
        /// The last picture did not measure its data. That is done later if no other picture
        /// follows.
        bool skipped_measuring = false;
        /// The same for its antialiasing.
        bool is_rough = false;
    };

    struct Plan {
        bool draws = false;
        /// Whether the picture has stood still, and is now to be drawn antialiased.
        bool refines = false;
        bool picks = false;
        bool presents = false;
        /// Whether the budget allows a new frame now, and whether the one that is about to be drawn
        /// will be the last for a while.
        bool asks_for_frame = false;
        bool then_holds = false;
        /// When the buckets will be out of debt, or last came out of it.
        Time paid_up_at = {};
        /// With nothing to do: when to plan again, if nothing happens before.
        Time wake = Time::max();
    };

    struct Outcome {
        Time end;
        Seconds cost;
        /// Whether it had to build a pipeline, so that its cost says nothing of the next one's.
        bool built_pipeline = false;
        /// Whether it drew or picked after it presented, or without presenting.
        bool is_unpresented = false;
    };

    /// With `merges_submissions`, a picture that cannot be presented in its own submission may be
    /// presented in the next one, if that is near. It saves a GPU one context switch.
    RedrawPolicy(double max_fps, bool merges_submissions) noexcept;

    void note(Change change) noexcept;
    /// Call when the layers are being drawn, or cannot be until a new frame arrives.
    void note_drawn() noexcept { is_stale_ = is_interactive_ = is_refining_ = false; }
    /// How often the layers or the view have changed.
    [[nodiscard]] std::uint64_t changes() const noexcept { return changes_; }
    [[nodiscard]] bool is_stale() const noexcept { return is_stale_; }
    [[nodiscard]] bool is_unpresented() const noexcept { return is_unpresented_; }

    /// Call `finish` after a plan that draws, picks or presents.
    Plan plan(const Inputs& inputs) noexcept;
    void finish(const Plan& plan, const Outcome& outcome) noexcept;
    /// Costs from other threads: the producers' copies, and the encoders.
    void charge_copying(Seconds cost) noexcept;
    void charge_encoding(Seconds cost) noexcept;

private:
    /// Once pictures have stopped, marks what the last one skipped as due. Returns when to look
    /// again.
    Time schedule_skipped_work(const Inputs& inputs) noexcept;
    /// Brings the buckets up to the present.
    void refill(const Inputs& inputs) noexcept;
    void take_tick(Time now) noexcept;

    const Time::duration period_;
    const bool merges_submissions_;

    std::uint64_t changes_ = 0;
    bool is_stale_ = true;
    bool is_interactive_ = false;
    /// Whether it is stale only for want of antialiasing, and what waiting for that has saved.
    bool is_refining_ = false;
    Seconds saved_ = {};
    bool cursor_moved_ = false;
    bool widgets_changed_ = false;
    bool is_unpresented_ = false;

    /// The main bucket's rate.
    double share_ = 1;
    TokenBucket main_bucket_;
    TokenBucket input_bucket_;
    TokenBucket copy_bucket_;
    bool answers_input_ = false;
    /// Copying and encoding costs that the main bucket has not been charged yet.
    Seconds unpaid_ = {};
    SpikeFilter drawing_costs_;
    SpikeFilter refining_costs_;
    SpikeFilter picking_costs_;
    SpikeFilter presenting_costs_;
    SpikeFilter copying_costs_;
    SpikeFilter encoding_costs_;

    /// When `max_fps` allows the next picture.
    Time tick_;
    Time planned_at_;
    /// When the buckets were last expected to be out of debt.
    Time debt_free_at_;
    /// The last picture of the layers.
    Time drawn_at_;
    Seconds drawing_took_ = {};
    Seconds drawing_cost_ = {};
};

} // namespace transom::present
