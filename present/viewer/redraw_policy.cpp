#include "present/viewer/redraw_policy.hpp"

#include <utility>

namespace transom::present {
namespace {

using namespace std::chrono_literals;

/// How often to look whether the simulation still wants the device, while something waits for that.
constexpr auto between_loads = 110ms;
/// With no picture for this long, the frames have stopped.
constexpr auto settling_time = 260ms;
/// A picture that has stood still for this long is antialiased, at about so many times its cost.
constexpr auto stillness = 200ms;
constexpr double cost_of_refining = 4;
/// When the buckets come out of debt, a new frame is asked for. A change of widgets waits this long
/// for it, so that both share one picture.
constexpr auto frame_patience = 50ms;
/// The most that a picture is held back to share the next one's submission.
constexpr auto longest_deferral = 25ms;

} // namespace

RedrawPolicy::RedrawPolicy(double max_fps, bool merges_submissions) noexcept
    : period_(std::chrono::duration_cast<Time::duration>(Seconds(max_fps > 0 ? 1 / max_fps : 0))),
      merges_submissions_(merges_submissions) {}

void RedrawPolicy::note(Change change) noexcept {
    changes_ += change == Change::layers || change == Change::view ? 1 : 0;
    is_stale_ = is_stale_ || change == Change::layers || change == Change::view;
    is_refining_ = is_refining_ && change != Change::layers && change != Change::view;
    is_interactive_ = is_interactive_ || change == Change::view;
    cursor_moved_ = cursor_moved_ || change == Change::cursor;
    widgets_changed_ = widgets_changed_ || change == Change::widgets;
}

Time RedrawPolicy::schedule_skipped_work(const Inputs& inputs) noexcept {
    if (!inputs.is_watched || (!inputs.skipped_measuring && !inputs.is_rough)) {
        return Time::max();
    }
    // Under a budget, antialiasing first saves up its cost. A debt would hold back the next frames
    // of a simulation whose steps are merely slow.
    const Seconds saved =
        inputs.is_rough && share_ < 1 ? cost_of_refining * drawing_cost_ : Seconds{};
    const Seconds patience =
        std::max<Seconds>(inputs.is_rough ? stillness : settling_time, saved / share_);
    if (const Time settled =
            std::max(drawn_at_, debt_free_at_) + std::chrono::ceil<Time::duration>(patience);
        inputs.now < settled) {
        return settled;
    }
    if (!is_stale_) {
        is_refining_ = inputs.is_rough;
        saved_ = saved;
    }
    is_stale_ = true;
    return Time::max();
}

// Advances `max_fps`'s clock. A slightly late picture keeps to the grid, so that lateness does not
// add up. A much later one starts a new grid, so that no burst follows a pause.
void RedrawPolicy::take_tick(Time now) noexcept {
    tick_ = (now - tick_ < period_ / 2 ? tick_ : now) + period_;
}

void RedrawPolicy::refill(const Inputs& inputs) noexcept {
    const Time now = inputs.now;
    const auto own_part = [&](double all) { return all < 1 ? all / inputs.viewers : 1; };
    const double share =
        own_part(allowed_share(inputs.budget, inputs.load, inputs.is_dragging || is_interactive_));
    copy_bucket_.advance(now, own_part(allowed_share(inputs.budget, inputs.producer_load, false)));
    share_ = share;
    main_bucket_.advance(now, share);
    input_bucket_.advance(now, share < 1 ? share / 2 : 1);
    // While a frame waits to be drawn, its copy is not charged yet. The debt would delay the
    // picture, and the frame would grow old.
    if (!is_stale_ || main_bucket_.paid_up_at() > now) {
        main_bucket_.charge(std::exchange(unpaid_, {}));
    }
}

RedrawPolicy::Plan RedrawPolicy::plan(const Inputs& inputs) noexcept {
    const Time now = planned_at_ = inputs.now;
    refill(inputs);
    const Time paid = main_bucket_.paid_up_at();
    const Time all_paid = std::max(paid, copy_bucket_.paid_up_at());
    debt_free_at_ = all_paid > now ? all_paid : std::min(debt_free_at_, now);
    Plan plan = {.asks_for_frame = all_paid <= now,
                 .then_holds = !main_bucket_.covers(drawing_cost_ + unpaid_, drawing_took_) ||
                               !copy_bucket_.covers({}, drawing_took_),
                 .paid_up_at = debt_free_at_};
    is_unpresented_ = is_unpresented_ && inputs.wants_picture;
    if (!inputs.is_watched && !inputs.paces_lockstep) {
        return plan;
    }
    const Time skipped_work = schedule_skipped_work(inputs);

    // When each kind of work may start. Time::max() if there is none of that kind.
    const auto due = [](bool is_owed, Time time) { return is_owed ? time : Time::max(); };
    const Time next = std::max(tick_, paid);
    const Time next_for_input = std::max(tick_, std::min(paid, input_bucket_.paid_up_at()));
    const bool can_present = inputs.wants_picture;
    const bool defers = merges_submissions_ && next - drawn_at_ + drawing_took_ <= longest_deferral;
    const Time drawing = due(is_stale_ && (can_present || inputs.paces_lockstep), next);
    const Time picking = due(cursor_moved_ && can_present, next_for_input);
    // A picture that has been drawn is presented even if the buckets are in debt.
    const Time flushing = due(is_unpresented_, defers ? next : now);
    const Time repainting = due(inputs.is_behind && !is_unpresented_, next_for_input);
    const Time updating =
        due(widgets_changed_ && can_present,
            std::max(next, all_paid > paid ? next : debt_free_at_ + frame_patience));

    plan.draws = drawing <= now;
    plan.refines = plan.draws && is_refining_;
    plan.picks = picking <= now || (plan.draws && cursor_moved_);
    const bool uses_tick = plan.draws || plan.picks || std::min(repainting, updating) <= now;
    plan.presents = can_present && (uses_tick || flushing <= now);
    if (!plan.draws && !plan.presents) {
        plan.wake = std::min({drawing, picking, flushing, repainting, updating, skipped_work,
                              due(all_paid > now, std::min(all_paid, now + between_loads))});
        return plan;
    }
    if (uses_tick) {
        take_tick(now);
    }
    answers_input_ = uses_tick && !plan.draws;
    cursor_moved_ = cursor_moved_ && !plan.picks;
    widgets_changed_ = widgets_changed_ && !plan.presents;
    return plan;
}

void RedrawPolicy::finish(const Plan& plan, const Outcome& outcome) noexcept {
    is_unpresented_ = outcome.is_unpresented;
    if (plan.refines) {
        main_bucket_.charge(outcome.built_pipeline
                                ? Seconds{}
                                : std::max(refining_costs_.pass(outcome.cost) - saved_, Seconds{}));
        drawn_at_ = outcome.end;
        return;
    }
    SpikeFilter& filter = plan.draws   ? drawing_costs_
                          : plan.picks ? picking_costs_
                                       : presenting_costs_;
    const Seconds cost = outcome.built_pipeline ? Seconds{} : filter.pass(outcome.cost);
    main_bucket_.charge(cost + std::exchange(unpaid_, {}));
    input_bucket_.charge(answers_input_ ? cost : Seconds{});
    if (plan.draws) {
        drawn_at_ = outcome.end;
        drawing_took_ = outcome.end - planned_at_;
        drawing_cost_ = outcome.built_pipeline ? drawing_cost_ : cost;
    }
}

void RedrawPolicy::charge_copying(Seconds cost) noexcept {
    if (cost > Seconds{}) {
        const Seconds counted = copying_costs_.pass(cost);
        copy_bucket_.charge(counted);
        unpaid_ += counted;
    }
}

void RedrawPolicy::charge_encoding(Seconds cost) noexcept {
    if (cost > Seconds{}) {
        unpaid_ += encoding_costs_.pass(cost);
    }
}

} // namespace transom::present
