// The user's events, and what is drawn over the layers.
#include "present/display.hpp"

namespace transom::present {

bool Display::wants_pick() const {
    const Pointer pointer = stage_.pointer();
    return has_panel() && pointer.is_inside && !uis_[Renderer::shown].has_cursor();
}

Legends Display::make_legends(Renderer::Target target) const {
    return {renderer_->layers(), renderer_->reports(target), stage_.panels(), controls_.curves()};
}

Panel Display::make_panel() const {
    const CameraMode mode = stage_.mode(stage_.panel_in_use());
    const std::optional<Pick>& pick = renderer_->pick();
    return {.layers = renderer_->layers(),
            .controls = controls_.controls(),
            .reading = meter_.reading(),
            .transport = subscription_.transport(),
            .is_paused = options_.manual_events ? std::nullopt : std::optional(is_paused()),
            .is_flying = mode == CameraMode::pan_zoom ? std::nullopt
                                                      : std::optional(mode == CameraMode::fly),
            .is_recording = live_recorder_->is_recording(),
            .recording_status = live_recorder_->status(),
            .hovered = pick && wants_pick() && stage_.pointer().buttons == 0 ? pick->text : ""};
}

void Display::grant(const Panel::Wishes& wishes) {
    if (wishes.toggles_pause && !options_.manual_events) {
        pause(!is_paused());
    }
    if (wishes.steps) {
        single_step();
    }
    if (wishes.toggles_recording) {
        live_recorder_->is_recording()
            ? live_recorder_->stop()
            : live_recorder_->start(renderer_->canvas(Renderer::shown).extent());
        raise(controls_changed_);
    }
    if (wishes.resets_cameras) {
        stage_.reset_cameras();
    }
    for (int panel = 0; wishes.toggles_flying && panel < static_cast<int>(stage_.panels());
         ++panel) {
        if (const CameraMode mode = stage_.mode(static_cast<std::size_t>(panel));
            mode != CameraMode::pan_zoom) {
            stage_.set_camera(
                {.mode = mode == CameraMode::fly ? CameraMode::orbit : CameraMode::fly,
                 .panel = panel});
        }
    }
    if (wishes.needs_building) {
        reloader_.wake();
    }
    dirty_ = dirty_ || wishes.resets_cameras || wishes.toggles_flying || wishes.shows_other_layers;
}

/// Also brings the widgets up to date, with or without events.
void Display::follow_input(std::span<const Event> events) {
    {
        const std::scoped_lock lock(mutex_);
        controls_changed_ = false;
    }
    const Pointer before = stage_.pointer();
    const Needs needs = needs_of(renderer_->layers());
    Panel panel = make_panel();
    const auto pass_on = [&](const Event& event) {
        dirty_ = (stage_.follow(event) && needs.camera) || dirty_;
        if (event.kind == Event::Kind::key_press && has_panel()) {
            const std::string_view key = key_names[event.code];
            panel.wishes.toggles_pause = panel.wishes.toggles_pause != (key == "space");
            panel.wishes.steps = panel.wishes.steps || key == "n";
            panel.wishes.resets_cameras = panel.wishes.resets_cameras || key == "f";
            shows_panel_ = shows_panel_ != (key == "h");
        }
    };
    const Legends legends = options_.ui ? make_legends(Renderer::shown) : Legends({}, {}, 1, {});
    Ui& ui = uis_[Renderer::shown];
    Canvas& canvas = renderer_->canvas(Renderer::shown);
    UiMesh widgets;
    if (has_panel() || !legends.is_empty()) {
        const glm::vec2 size = size_of(canvas.extent());
        const auto contents = [&] {
            legends.show();
            if (has_panel() && shows_panel_) {
                panel.show();
            }
        };
        widgets = ui.update({size.x, size.y, content_scale_}, events, contents, pass_on);
    } else {
        for (const Event& event : events) {
            ui.note(event);
            pass_on(event);
        }
    }
    if (canvas.set_widgets(std::move(widgets))) {
        damage();
    }
    grant(panel.wishes);
    if (stage_.pointer() != before) {
        dirty_ = dirty_ || needs.mouse;
        cursor_moved_ = has_panel() && (wants_pick() || renderer_->pick());
    }
}

} // namespace transom::present
