#include "present/viewer/input_router.hpp"

#include "present/ui/legends.hpp"

namespace transom::present {

using Change = RedrawPolicy::Change;

void InputRouter::set_has_user(bool has_user) {
    if (std::exchange(has_user_, has_user) && !has_user) {
        recorder_->stop();
    }
}

bool InputRouter::wants_pick() const {
    return has_panel() && shared_.stage.pointer().is_inside && !ui_.has_cursor();
}

bool InputRouter::is_dragging() const {
    return has_user_ && shared_.stage.pointer().buttons != 0;
}

Time InputRouter::follow_clock() {
    const Time now = Time::clock::now();
    // A key that has just gone down has not been held all the while.
    const Seconds held = now - flown_at_.value_or(now);
    flown_at_ = shared_.stage.fly(std::min(held.count(), 0.25)) ? std::optional(now) : std::nullopt;
    if (flown_at_) {
        policy_.note(Change::view);
    }
    if (has_user_ && needs_of(compositor_.renderer().layers()).time) {
        policy_.note(Change::layers);
    }
    if (has_panel() && (shared_.widgets_changed.is_raised() || now >= meter_.due())) {
        policy_.note(Change::widgets);
    }
    return has_panel() && now < meter_.due() ? meter_.due() : Time::max();
}

Panel InputRouter::make_panel() const {
    const Stage& stage = shared_.stage;
    const CameraMode mode = stage.mode(stage.panel_in_use());
    const std::optional<Pick>& pick = compositor_.renderer().pick();
    const bool can_pause = !shared_.options.manual_events;
    return {.layers = compositor_.renderer().layers(),
            .controls = shared_.controls.controls(),
            .reading = meter_.reading(),
            .transport = shared_.subscription.transport(),
            .budget = shared_.subscription.pacing() == Pacing::latest
                          ? std::optional(shared_.budget.load())
                          : std::nullopt,
            .is_paused = can_pause ? std::optional(shared_.subscription.is_paused()) : std::nullopt,
            .is_flying = mode == CameraMode::pan_zoom ? std::nullopt
                                                      : std::optional(mode == CameraMode::fly),
            .is_recording = recorder_->is_recording(),
            .recording_status = recorder_->status(),
            .hovered = pick && wants_pick() && stage.pointer().buttons == 0 ? pick->text : ""};
}

void InputRouter::grant(const Panel::Wishes& wishes) {
    Stage& stage = shared_.stage;
    if (wishes.toggles_pause && !shared_.options.manual_events) {
        shared_.lifetime.pause(!shared_.subscription.is_paused());
        shared_.widgets_changed.raise();
    }
    if (wishes.steps) {
        shared_.subscription.step();
    }
    if (wishes.budget) {
        shared_.budget = *wishes.budget;
        shared_.subscription.keep_recent(*wishes.budget);
    }
    if (wishes.toggles_recording) {
        recorder_->is_recording()
            ? recorder_->stop()
            : recorder_->start(compositor_.renderer().canvas(Renderer::shown).extent());
    }
    if (wishes.resets_cameras) {
        stage.reset_cameras();
    }
    for (int panel = 0; wishes.toggles_flying && panel < static_cast<int>(stage.panels());
         ++panel) {
        if (const CameraMode mode = stage.mode(static_cast<std::size_t>(panel));
            mode != CameraMode::pan_zoom) {
            stage.set_camera({.mode = mode == CameraMode::fly ? CameraMode::orbit : CameraMode::fly,
                              .panel = panel});
        }
    }
    if (wishes.needs_building) {
        shared_.reloader.wake();
    }
    if (wishes.resets_cameras || wishes.toggles_flying || wishes.shows_other_layers) {
        policy_.note(Change::view);
    }
}

bool InputRouter::follow(std::span<const Event> events) {
    Renderer& renderer = compositor_.renderer();
    Stage& stage = shared_.stage;
    shared_.widgets_changed.lower();
    if (has_panel() && Time::clock::now() >= meter_.due()) {
        meter_.renew(shared_.subscription.stats(), shared_.subscription.activity().steps);
    }
    const Pointer before = stage.pointer();
    const Needs needs = needs_of(renderer.layers());
    Panel panel = make_panel();
    const auto pass_on = [&](const Event& event) {
        if (stage.follow(event) && needs.camera) {
            policy_.note(Change::view);
        }
        if (event.kind == Event::Kind::key_press && has_panel()) {
            const std::string_view key = key_names[event.code];
            panel.wishes.toggles_pause = panel.wishes.toggles_pause != (key == "space");
            panel.wishes.steps = panel.wishes.steps || key == "n";
            panel.wishes.resets_cameras = panel.wishes.resets_cameras || key == "f";
            shows_panel_ = shows_panel_ != (key == "h");
        }
    };
    const Legends legends = shared_.options.ui
                                ? Legends(renderer.layers(), renderer.reports(Renderer::shown),
                                          stage.panels(), shared_.controls.curves())
                                : Legends({}, {}, 1, {});
    Canvas& canvas = renderer.canvas(Renderer::shown);
    UiMesh widgets;
    if (has_panel() || !legends.is_empty()) {
        const glm::vec2 size = size_of(canvas.extent());
        const auto contents = [&] {
            legends.show();
            if (has_panel() && shows_panel_) {
                panel.show();
            }
        };
        widgets = ui_.update({size.x, size.y, compositor_.scale()}, events, contents, pass_on);
    } else {
        for (const Event& event : events) {
            ui_.note(event);
            pass_on(event);
        }
    }
    grant(panel.wishes);
    if (stage.pointer() != before) {
        if (needs.mouse) {
            policy_.note(Change::layers);
        }
        if (has_panel() && (wants_pick() || renderer.pick())) {
            policy_.note(Change::cursor);
        }
    }
    return canvas.set_widgets(std::move(widgets));
}

} // namespace transom::present
