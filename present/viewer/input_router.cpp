#include "present/viewer/input_router.hpp"

#include "present/ui/legends.hpp"

#include <algorithm>

namespace transom::present {
namespace {

/// The tag that the event is a press on, if any. A press during a drag belongs to that drag.
const Legends::Link* clicked_link(const std::vector<Legends::Link>& links, const Event& event,
                                  const Pointer& pointer) {
    if (event.kind != Event::Kind::press || event.code != 0 || pointer.buttons != 0) {
        return nullptr;
    }
    const auto link = std::ranges::find_if(
        links, [&](const Legends::Link& each) { return each.area.contains(pointer.x, pointer.y); });
    return link != links.end() ? &*link : nullptr;
}

} // namespace

using Change = RedrawPolicy::Change;

Time InputRouter::update_users(bool has_user) {
    if (std::exchange(has_user_, has_user) && !has_user) {
        recorder_->stop();
    }
    saver_.poll();
    const Time now = Time::clock::now();
    const Time due = pause_timer_.update(now, shared_.lifetime.is_paused_by_user(), has_user);
    if (due <= now) {
        shared_.lifetime.end_users_pause("nobody has had a page or a window open for a minute");
    }
    return due;
}

bool InputRouter::wants_pick() const {
    return has_panel() && shared_.viewports.pointer().is_inside && !ui_.has_cursor();
}

bool InputRouter::is_dragging() const {
    return has_user_ && shared_.viewports.pointer().buttons != 0;
}

Time InputRouter::tick() {
    const Time now = Time::clock::now();
    // A key that has only just gone down counts as held for no time.
    const Seconds held = now - flown_at_.value_or(now);
    flown_at_ =
        shared_.viewports.fly(std::min(held.count(), 0.25)) ? std::optional(now) : std::nullopt;
    if (flown_at_) {
        policy_.note(Change::view);
    }
    if (has_user_ && view_usage_of(compositor_.renderer().layers()).time) {
        policy_.note(Change::layers);
    }
    if (has_panel() && (shared_.widgets_changed.is_raised() || now >= meter_.due())) {
        policy_.note(Change::widgets);
    }
    return has_panel() && now < meter_.due() ? meter_.due() : Time::max();
}

SharedState& InputRouter::pause_owner() const noexcept {
    return shared_.original != nullptr && shared_.original->lifetime.is_paused_by_user()
               ? *shared_.original
               : shared_;
}

std::string InputRouter::describe_hold_up() const {
    if (shared_.subscription.activity().is_paused && !pause_owner().subscription.is_paused()) {
        return "Paused by the program, or from another viewer";
    }
    return compositor_.overwritten() && !compositor_.shown_frame() && shared_.original != nullptr
               ? "No picture until the program publishes the frame that it is writing"
               : "";
}

ControlPanel InputRouter::make_panel() const {
    const Viewports& viewports = shared_.viewports;
    const CameraMode mode = viewports.mode(viewports.panel_in_use());
    const std::optional<Pick>& pick = compositor_.renderer().pick();
    const bool can_pause = !shared_.options.manual_events;
    return {.layers = compositor_.renderer().layers(),
            .controls = shared_.controls->controls(),
            .rates = meter_.rates(),
            .bytes_allocated = shared_.subscription.stats().bytes_allocated,
            .transport = shared_.subscription.transport(),
            .budget = shared_.subscription.pacing() == Pacing::latest
                          ? std::optional(shared_.budget.load())
                          : std::nullopt,
            .is_paused =
                can_pause ? std::optional(pause_owner().subscription.is_paused()) : std::nullopt,
            .hold_up = describe_hold_up(),
            .is_flying = mode == CameraMode::pan_zoom ? std::nullopt
                                                      : std::optional(mode == CameraMode::fly),
            .writes_files = shared_.original == nullptr,
            .is_recording = recorder_->is_recording(),
            .recording_status = recorder_->status(),
            .is_saving = saver_.is_saving(),
            .saving_status = saver_.status(),
            .hovered = pick && wants_pick() && viewports.pointer().buttons == 0 ? pick->text : ""};
}

void InputRouter::apply(const ControlPanel::UiActions& actions) {
    Viewports& viewports = shared_.viewports;
    if (actions.toggles_pause && !shared_.options.manual_events) {
        SharedState& paused = pause_owner();
        paused.lifetime.pause(!paused.subscription.is_paused(), Lifetime::By::user);
        paused.widgets_changed.raise();
        shared_.widgets_changed.raise();
    }
    if (actions.steps) {
        pause_owner().subscription.step();
    }
    if (actions.budget) {
        shared_.budget = *actions.budget;
        shared_.subscription.keep_recent(*actions.budget);
    }
    if (actions.toggles_recording) {
        recorder_->is_recording()
            ? recorder_->stop()
            : recorder_->start(compositor_.renderer().target(Renderer::shown).extent());
    }
    if (actions.saves) {
        saver_.press();
    }
    if (actions.resets_cameras) {
        viewports.reset_cameras();
    }
    for (int panel = 0; actions.toggles_flying && panel < static_cast<int>(viewports.panels());
         ++panel) {
        if (const CameraMode mode = viewports.mode(static_cast<std::size_t>(panel));
            mode != CameraMode::pan_zoom) {
            viewports.set_camera(
                {.mode = mode == CameraMode::fly ? CameraMode::orbit : CameraMode::fly,
                 .panel = panel});
        }
    }
    if (actions.needs_building) {
        shared_.reloader.wake();
    }
    if (actions.resets_cameras || actions.toggles_flying || actions.shows_other_layers) {
        policy_.note(Change::view);
    }
}

bool InputRouter::handle_events(std::span<const Event> events) {
    Renderer& renderer = compositor_.renderer();
    Viewports& viewports = shared_.viewports;
    shared_.widgets_changed.lower();
    if (has_panel() && Time::clock::now() >= meter_.due()) {
        meter_.renew(shared_.subscription.stats(), shared_.subscription.activity().steps);
    }
    const Pointer before = viewports.pointer();
    const ViewUsage view_usage = view_usage_of(renderer.layers());
    ControlPanel panel = make_panel();
    std::vector<Legends::Link> links;
    const auto pass_on = [&](const Event& event) {
        if (const Legends::Link* link = clicked_link(links, event, viewports.pointer())) {
            viewports.look_at(link->panel, link->place);
            policy_.note(Change::view);
            return;
        }
        if (viewports.handle_event(event) && view_usage.camera) {
            policy_.note(Change::view);
        }
        if (event.kind == Event::Kind::key_press && has_panel()) {
            const std::string_view key = key_names[event.code];
            panel.actions.toggles_pause = panel.actions.toggles_pause != (key == "space");
            panel.actions.steps = panel.actions.steps || key == "n";
            shows_panel_ = shows_panel_ != (key == "h");
            // At once, since a second press, or a drag in between, changes what a press does.
            if (key == "f") {
                apply({.resets_cameras = true});
            }
        }
    };
    const Legends legends = shared_.options.ui
                                ? Legends(renderer.layers(), renderer.reports(Renderer::shown),
                                          viewports.panels(), shared_.controls->curves())
                                : Legends({}, {}, 1, {});
    RenderTarget& target = renderer.target(Renderer::shown);
    UiMesh widgets;
    if (has_panel() || !legends.is_empty()) {
        const glm::vec2 size = size_of(target.extent());
        const auto contents = [&] {
            links = legends.show(has_panel() && shows_panel_ ? panel.show() : Area{});
        };
        widgets = ui_.update({size.x, size.y, compositor_.scale()}, events, contents, pass_on);
    } else {
        for (const Event& event : events) {
            ui_.note(event);
            pass_on(event);
        }
    }
    apply(panel.actions);
    if (viewports.pointer() != before) {
        if (view_usage.mouse) {
            policy_.note(Change::layers);
        }
        if (has_panel() && (wants_pick() || renderer.pick())) {
            policy_.note(Change::cursor);
        }
    }
    return target.set_widgets(std::move(widgets));
}

} // namespace transom::present
