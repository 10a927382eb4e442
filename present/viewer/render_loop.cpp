#include "present/viewer/render_loop.hpp"

#include <algorithm>

namespace transom::present {
namespace {

/// How often a capture that waits looks whether it has run out of patience.
constexpr std::chrono::milliseconds capture_retry{50};

} // namespace

RenderLoop::RenderLoop(Shared& shared, TargetList targets, std::shared_ptr<LiveRecorder> recorder)
    : shared_(shared), targets_(std::move(targets)),
      policy_(shared.options.max_fps, !shared.subscription.gpu().is_cpu()),
      compositor_(shared, policy_), input_(shared, compositor_, policy_, std::move(recorder)),
      captures_(shared, compositor_, policy_, input_) {}

RenderLoop::~RenderLoop() {
    close_targets();
}

void RenderLoop::run() {
    // The blank picture that the renderer starts with.
    compositor_.renderer().finish();
    while (!shared_.lifetime.is_stopping()) {
        step();
    }
}

void RenderLoop::close_targets() noexcept {
    const Lifetime::Blocking blocking(shared_.lifetime);
    targets_.clear();
}

void RenderLoop::step() {
    interop::Subscription& subscription = shared_.subscription;
    captures_.take_requests();
    compositor_.follow_program();
    const Target::Status status = follow_targets();
    const bool paces_lockstep =
        subscription.pacing() == Pacing::lockstep && (status.paces_lockstep || status.is_watched);
    if (shared_.lifetime.set_active(status.is_watched || paces_lockstep,
                                    captures_.needs_frames())) {
        policy_.note(RedrawPolicy::Change::layers);
    }
    Time wake = status.next_poll;
    if (captures_.has_requests()) {
        subscription.ask_for_frame();
        if (captures_.serve()) {
            targets_.invalidate();
        }
        wake = std::min(wake, Time::clock::now() + capture_retry);
    }
    if (status.is_watched) {
        wake = std::min(wake, input_.follow_clock());
    }

    const RedrawPolicy::Plan plan = make_plan(status, paces_lockstep);
    if (plan.asks_for_frame) {
        subscription.ask_for_frame();
    }
    if (plan.draws || plan.presents) {
        CostMeter::Work work(shared_.costs);
        compositor_.take_has_built();
        const bool is_unpresented = carry_out(plan, paces_lockstep);
        policy_.finish(plan, {.end = Time::clock::now(),
                              .cost = work.finish_picture(),
                              .is_first = compositor_.take_has_built(),
                              .is_unpresented = is_unpresented});
    } else if (policy_.is_stale() && !captures_.has_requests()) {
        // A simulation can publish thousands of frames before the next picture is due.
        subscription.sleep(std::min(wake, plan.wake));
    } else {
        subscription.wait(std::min(wake, plan.wake));
    }
}

Target::Status RenderLoop::follow_targets() {
    if (!shared_.lifetime.is_open()) {
        close_targets();
    }
    Target::Status status = targets_.poll(compositor_.extent());
    input_.set_has_user(status.has_user);
    if (status.new_size) {
        compositor_.resize(status.new_size->extent, status.new_size->scale);
    }
    if (!status.events.empty()) {
        lay_out_widgets(status.events);
    }
    return status;
}

RedrawPolicy::Plan RenderLoop::make_plan(const Target::Status& status, bool paces_lockstep) {
    const interop::Activity activity = shared_.subscription.activity();
    const Seconds copying = shared_.costs.take_copying_cost(activity);
    const Seconds encoding = shared_.costs.take_encoding_cost();
    const double budget = shared_.budget;
    const bool is_limited =
        status.is_watched && budget < 1 && shared_.subscription.pacing() == Pacing::latest;
    if (is_limited) {
        policy_.charge_copying(copying);
        policy_.charge_encoding(encoding);
    }
    const Load load = is_limited ? shared_.costs.load(activity) : Load{0, 0};
    const Renderer& renderer = compositor_.renderer();
    const RedrawPolicy::Plan plan =
        policy_.plan({.now = Time::clock::now(),
                      .budget = is_limited ? budget : 1,
                      .viewers = std::max(activity.active_displays, 1),
                      .load = load.device,
                      .producer_load = load.producer,
                      .is_watched = status.is_watched,
                      .paces_lockstep = paces_lockstep,
                      .wants_picture = status.wants_picture,
                      .is_behind = targets_.is_behind(),
                      .is_dragging = input_.is_dragging(),
                      .owes_measuring = renderer.owes_measuring() && !compositor_.overwritten(),
                      .owes_picking = renderer.owes_picking() && !compositor_.overwritten()});
    shared_.costs.set_paid_up_at(plan.paid_up_at);
    return plan;
}

bool RenderLoop::acquire() {
    const Lifetime::Blocking blocking(shared_.lifetime);
    const std::optional<VkExtent2D> size = targets_.acquire(compositor_.extent());
    if (size) {
        compositor_.resize(*size, compositor_.scale());
    }
    return size.has_value();
}

bool RenderLoop::carry_out(const RedrawPolicy::Plan& plan, bool paces_lockstep) {
    const bool can_present = plan.presents && acquire();
    if (!can_present && !paces_lockstep) {
        if (plan.picks) {
            policy_.note(RedrawPolicy::Change::cursor);
        }
        return false;
    }
    if (can_present) {
        lay_out_widgets({});
    }
    if (!plan.draws && !plan.picks) {
        present_as_it_is();
        return false;
    }

    Compositor::Order order = {compositor_.job_for(Renderer::shown, compositor_.extent())};
    order.then_holds = plan.then_holds;
    order.job.only_picks = !plan.draws;
    order.job.picking = !input_.wants_pick() ? Renderer::Picking::none
                        : plan.picks         ? Renderer::Picking::anew
                                             : Renderer::Picking::follow;
    if (can_present && policy_.is_unpresented() && targets_.is_behind()) {
        order.copy_last = std::bind_front(&TargetList::record, &targets_);
    } else if (can_present && plan.draws) {
        order.copy_next = [this](VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
            targets_.invalidate();
            targets_.record(commands, picture, size);
        };
    }
    const Compositor::Attempt attempt = compositor_.draw(std::move(order));
    if (attempt.has_copied) {
        present();
    }
    if (attempt.has_painted) {
        input_.count_picture();
    }
    if (attempt.has_painted && !attempt.copy_is_current) {
        targets_.invalidate();
    }
    if (attempt.outcome == Compositor::Attempt::Outcome::put_off && plan.picks) {
        policy_.note(RedrawPolicy::Change::cursor);
    }
    return !attempt.copy_is_current;
}

void RenderLoop::lay_out_widgets(std::span<const Event> events) {
    if (input_.follow(events)) {
        targets_.invalidate();
    }
}

void RenderLoop::present_as_it_is() {
    if (targets_.is_behind() &&
        compositor_.copy(Renderer::shown, std::bind_front(&TargetList::record, &targets_))) {
        present();
    }
}

void RenderLoop::present() {
    const Lifetime::Blocking blocking(shared_.lifetime);
    targets_.present();
}

} // namespace transom::present
