#include "present/viewer/redraw_policy.hpp"

#include <utility>

namespace transom::present {
namespace {

using namespace std::chrono_literals;

/// How often to look whether the simulation still wants the device, while something waits for that.
constexpr auto between_loads = 110ms;
/// With no picture for this long, the frames have stopped.
constexpr auto settling_time = 260ms;
/// After a rest, widgets wait this long for the frame that has just been asked for.
constexpr auto frame_patience = 50ms;
/// The most that a picture is held back to share the next one's submission.
constexpr auto longest_deferral = 25ms;

} // namespace

RedrawPolicy::RedrawPolicy(double max_fps, bool combines) noexcept
    : period_(std::chrono::duration_cast<Time::duration>(Seconds(max_fps > 0 ? 1 / max_fps : 0))),
      combines_(combines) {}

void RedrawPolicy::note(Change change) noexcept {
    is_stale_ = is_stale_ || change == Change::layers || change == Change::view;
    is_steered_ = is_steered_ || change == Change::view;
    cursor_moved_ = cursor_moved_ || change == Change::cursor;
    widgets_changed_ = widgets_changed_ || change == Change::widgets;
}

Time RedrawPolicy::make_up(const Situation& situation, bool is_limited) noexcept {
    if (!situation.is_watched || !(situation.owes_measuring || situation.owes_picking)) {
        return Time::max();
    }
    if (const Time settled = std::max(drawn_at_, rested_at_) + settling_time;
        situation.now < settled) {
        return settled;
    }
    is_stale_ = is_stale_ || situation.owes_measuring;
    // A slow simulation is still running, and a pick is a pass over all geometry.
    cursor_moved_ = cursor_moved_ || (situation.owes_picking && !is_limited);
    return situation.owes_picking && is_limited ? situation.now + between_loads : Time::max();
}

// Late wake-ups do not add up, and a pause is not made up for.
void RedrawPolicy::take_tick(Time now) noexcept {
    tick_ = (now - tick_ < period_ / 2 ? tick_ : now) + period_;
}

RedrawPolicy::Plan RedrawPolicy::plan(const Situation& situation) noexcept {
    const Time now = planned_at_ = situation.now;
    const auto own_part = [&](double all) { return all < 1 ? all / situation.viewers : 1; };
    const double share =
        own_part(allowance(situation.budget, situation.load, situation.is_dragging || is_steered_));
    copies_.advance(now, own_part(allowance(situation.budget, situation.producer_load, false)));
    account_.advance(now, share);
    replies_.advance(now, share < 1 ? share / 2 : 1);
    // A frame's copy is paid for with its picture, or the frame would grow old before it is drawn.
    if (!is_stale_ || account_.paid_up_at() > now) {
        account_.charge(std::exchange(unpaid_, {}));
    }
    const Time paid = account_.paid_up_at();
    const Time all_paid = std::max(paid, copies_.paid_up_at());
    rested_at_ = all_paid > now ? all_paid : std::min(rested_at_, now);
    Plan plan = {.asks_for_frame = all_paid <= now,
                 .then_holds = !account_.covers(drawing_cost_ + unpaid_, drawing_took_) ||
                               !copies_.covers({}, drawing_took_),
                 .paid_up_at = rested_at_};
    is_unpresented_ = is_unpresented_ && situation.wants_picture;
    if (!situation.is_watched && !situation.paces_lockstep) {
        return plan;
    }
    const Time making_up = make_up(situation, share < 1);

    const auto due = [](bool is_owed, Time time) { return is_owed ? time : Time::max(); };
    const Time next = std::max(tick_, paid);
    const Time reply = std::max(tick_, std::min(paid, replies_.paid_up_at()));
    const bool can_present = situation.wants_picture;
    const bool defers = combines_ && next - drawn_at_ + drawing_took_ <= longest_deferral;
    const Time drawing = due(is_stale_ && (can_present || situation.paces_lockstep), next);
    const Time picking = due(cursor_moved_ && can_present, reply);
    // What has been drawn is shown, paid for or not.
    const Time flushing = due(is_unpresented_, defers ? next : now);
    const Time repainting = due(situation.is_behind && !is_unpresented_, reply);
    const Time updating = due(widgets_changed_ && can_present,
                              std::max(next, all_paid > paid ? next : rested_at_ + frame_patience));

    plan.draws = drawing <= now;
    plan.picks = picking <= now || (plan.draws && cursor_moved_);
    const bool takes_turn = plan.draws || plan.picks || std::min(repainting, updating) <= now;
    plan.presents = can_present && (takes_turn || flushing <= now);
    if (!plan.draws && !plan.presents) {
        plan.wake = std::min({drawing, picking, flushing, repainting, updating, making_up,
                              due(all_paid > now, std::min(all_paid, now + between_loads))});
        return plan;
    }
    if (takes_turn) {
        take_tick(now);
    }
    is_reply_ = takes_turn && !plan.draws;
    cursor_moved_ = cursor_moved_ && !plan.picks;
    widgets_changed_ = widgets_changed_ && !plan.presents;
    return plan;
}

void RedrawPolicy::finish(const Plan& plan, const Outcome& outcome) noexcept {
    is_unpresented_ = outcome.is_unpresented;
    SpikeFilter& filter = plan.draws   ? drawing_costs_
                          : plan.picks ? picking_costs_
                                       : presenting_costs_;
    const Seconds cost = outcome.is_first ? Seconds{} : filter.pass(outcome.cost);
    account_.charge(cost + std::exchange(unpaid_, {}));
    replies_.charge(is_reply_ ? cost : Seconds{});
    if (plan.draws) {
        drawn_at_ = outcome.end;
        drawing_took_ = outcome.end - planned_at_;
        drawing_cost_ = outcome.is_first ? drawing_cost_ : cost;
    }
}

void RedrawPolicy::charge_copying(Seconds cost) noexcept {
    if (cost > Seconds{}) {
        const Seconds counted = copying_costs_.pass(cost);
        copies_.charge(counted);
        unpaid_ += counted;
    }
}

void RedrawPolicy::charge_encoding(Seconds cost) noexcept {
    if (cost > Seconds{}) {
        unpaid_ += encoding_costs_.pass(cost);
    }
}

} // namespace transom::present
