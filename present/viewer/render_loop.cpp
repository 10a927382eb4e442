#include "present/viewer/render_loop.hpp"

#include "base/log.hpp"
#include "present/render/out_of_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// How often a capture that waits looks whether it has run out of patience.
constexpr std::chrono::milliseconds capture_retry{50};
/// How often a guest looks for changes to the job's layers and widgets, between frames.
constexpr std::chrono::milliseconds between_mirrorings{100};
/// How long to draw nothing after memory has run out.
constexpr std::chrono::seconds memory_retry{1};

} // namespace

RenderLoop::RenderLoop(SharedState& shared, TargetList targets,
                       std::shared_ptr<LiveRecorder> recorder)
    : shared_(shared), keeps_frame_(shared.original != nullptr && !shared.options.serve &&
                                    shared.subscription.pacing() == Pacing::latest),
      targets_(std::move(targets)),
      policy_(shared.options.max_fps, !shared.subscription.gpu().is_cpu()),
      compositor_(shared, policy_), input_(shared, compositor_, policy_, std::move(recorder)),
      captures_(shared, compositor_, policy_, input_) {}

RenderLoop::~RenderLoop() {
    close_targets();
}

void RenderLoop::run() {
    // Waits for the blank picture that the renderer's constructor submitted.
    compositor_.renderer().finish();
    while (!shared_.lifetime.is_stopping()) {
        try {
            step();
        } catch (const std::exception& error) {
            if (!is_out_of_memory(error)) {
                throw;
            }
            await_memory();
        }
    }
}

// Rests after an allocation has failed. A later try can succeed, as the job may free memory or the
// user may shrink the window. The subscription is inactive meanwhile, so that the job does not wait
// for this viewer.
void RenderLoop::await_memory() {
    const Error error(fmt::format(
        "there is no memory for a picture of {} x {}; free some, or make the viewer smaller",
        compositor_.extent().width, compositor_.extent().height));
    if (!std::exchange(is_short_of_memory_, true) && shared_.original == nullptr) {
        base::log(LogLevel::warning, fmt::format("pictures are dropped: {}", error.what()));
    }
    captures_.refuse_all(error);
    shared_.lifetime.set_active(false, false);
    policy_.note(RedrawPolicy::Change::layers);
    const Time retry = Time::clock::now() + memory_retry;
    while (Time::clock::now() < retry && !shared_.lifetime.is_stopping() &&
           shared_.captures.waiting().empty()) {
        shared_.subscription.sleep(retry);
    }
}

Time RenderLoop::mirror_original() {
    // A guest that only takes a screenshot keeps the layers that it drew, so that they can be
    // saved.
    if (shared_.original == nullptr || (!shared_.options.serve && !captures_.has_requests())) {
        return Time::max();
    }
    shared_.layers.mirror(shared_.original->layers);
    if (shared_.viewports.mirror(shared_.original->viewports)) {
        shared_.parameters_changed.raise();
    }
    const std::pair now(shared_.original->control_changes.load(),
                        shared_.subscription.activity().is_paused);
    if (std::exchange(originals_widgets_, now) != now) {
        shared_.note_controls();
    }
    return Time::clock::now() + between_mirrorings;
}

void RenderLoop::close_targets() noexcept {
    const Lifetime::Blocking blocking(shared_.lifetime);
    targets_.clear();
}

void RenderLoop::step() {
    interop::Subscription& subscription = shared_.subscription;
    captures_.take_requests();
    const Time next_mirroring = mirror_original();
    compositor_.poll_changes();
    const Target::Status status = poll_targets();
    // Among ranks, another thread reads the frames.
    const bool reads_frames = !shared_.seat;
    const bool paces_lockstep = reads_frames && subscription.pacing() == Pacing::lockstep &&
                                (status.paces_lockstep || status.is_watched);
    if (reads_frames && shared_.lifetime.set_active(status.is_watched || paces_lockstep,
                                                    captures_.needs_frames() || keeps_frame_)) {
        policy_.note(RedrawPolicy::Change::layers);
    }
    Time wake = std::min(status.next_poll, next_mirroring);
    if (captures_.has_requests()) {
        subscription.ask_for_frame();
        if (captures_.serve()) {
            targets_.invalidate();
        }
        wake = std::min(wake, Time::clock::now() + capture_retry);
    }
    if (status.is_watched) {
        wake = std::min(wake, input_.tick());
    }
    if (!reads_frames) {
        compositor_.ask_ranks({.is_watched = status.is_watched,
                               .is_ready = status.wants_picture,
                               .is_dragging = input_.is_dragging(),
                               .pointer = input_.wants_pick()
                                              ? std::optional(shared_.viewports.pointer())
                                              : std::nullopt});
    }

    const RedrawPolicy::Plan plan = make_plan(status, paces_lockstep);
    if (plan.asks_for_frame) {
        subscription.ask_for_frame();
    }
    if (plan.draws || plan.presents) {
        CostMeter::Work work(shared_.costs);
        compositor_.take_has_built_pipeline();
        const bool is_unpresented = execute(plan, paces_lockstep);
        const RedrawPolicy::Outcome outcome = {.end = Time::clock::now(),
                                               .cost = work.finish_picture(),
                                               .built_pipeline =
                                                   compositor_.take_has_built_pipeline(),
                                               .is_unpresented = is_unpresented};
        policy_.finish(plan, outcome);
        if (shared_.seat && !outcome.built_pipeline) {
            shared_.seat->add_cost(outcome.cost);
        }
    } else if (policy_.is_stale() && !captures_.has_requests()) {
        // A picture is needed but not yet due. `wait` would return for each of the thousands of
        // frames that a simulation can publish meanwhile.
        subscription.sleep(std::min(wake, plan.wake));
    } else {
        subscription.wait(std::min(wake, plan.wake));
    }
}

Target::Status RenderLoop::poll_targets() {
    if (!shared_.lifetime.is_open()) {
        close_targets();
    }
    Target::Status status = [&] {
        // A window that has been lost frees its swapchain here.
        const Lifetime::Blocking blocking(shared_.lifetime);
        return targets_.poll(compositor_.extent());
    }();
    status.next_poll = std::min(status.next_poll, input_.update_users(status.has_user));
    if (status.new_size) {
        compositor_.resize(status.new_size->extent, status.new_size->scale);
    }
    if (!status.events.empty()) {
        lay_out_widgets(status.events);
        compositor_.update_layers();
    }
    return status;
}

RedrawPolicy::Plan RenderLoop::make_plan(const Target::Status& status, bool paces_lockstep) {
    const interop::Activity activity = shared_.subscription.activity();
    const Seconds copying = shared_.costs.take_copying_cost(activity);
    const Seconds encoding = shared_.costs.take_encoding_cost();
    if (shared_.seat) {
        shared_.seat->add_cost(encoding);
    }
    const double budget = shared_.budget;
    const bool is_limited =
        status.is_watched && budget < 1 && shared_.subscription.pacing() == Pacing::latest;
    if (is_limited) {
        policy_.charge_copying(copying);
        policy_.charge_encoding(encoding);
    }
    const Load load = is_limited ? shared_.costs.load(activity) : Load{0, 0};
    const Renderer& renderer = compositor_.renderer();
    const RedrawPolicy::Plan plan = policy_.plan(
        {.now = Time::clock::now(),
         .budget = is_limited ? budget : 1,
         .viewers = std::max(activity.active_consumers, 1),
         .load = load.device,
         .producer_load = load.producer,
         .is_watched = status.is_watched,
         .paces_lockstep = paces_lockstep,
         .wants_picture = status.wants_picture,
         .is_behind = targets_.is_behind(),
         .is_dragging = input_.is_dragging(),
         .skipped_measuring = renderer.skipped_measuring() && !compositor_.overwritten(),
         .is_rough = renderer.is_rough() && !compositor_.overwritten()});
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

bool RenderLoop::execute(const RedrawPolicy::Plan& plan, bool paces_lockstep) {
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

    Compositor::Request request = {compositor_.job_for(Renderer::shown, compositor_.extent())};
    request.then_holds = plan.then_holds;
    request.job.only_picks = !plan.draws;
    request.job.antialiases = request.job.is_thorough = plan.refines;
    request.job.picks = input_.wants_pick();
    if (can_present && policy_.is_unpresented() && targets_.is_behind()) {
        request.copy_last = std::bind_front(&TargetList::record, &targets_);
    } else if (can_present && plan.draws) {
        request.copy_next = [this](VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
            targets_.invalidate();
            targets_.record(commands, picture, size);
        };
    }
    const Compositor::Result result = compositor_.draw(std::move(request));
    if (result.has_copied) {
        present();
    }
    if (result.has_drawn_layers) {
        is_short_of_memory_ = false;
        input_.count_picture();
    }
    if (result.has_drawn_layers && !result.copy_is_current) {
        targets_.invalidate();
    }
    if (result.outcome == Compositor::Result::Outcome::retry && plan.picks) {
        policy_.note(RedrawPolicy::Change::cursor);
    }
    return !result.copy_is_current;
}

void RenderLoop::lay_out_widgets(std::span<const Event> events) {
    if (input_.handle_events(events)) {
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
