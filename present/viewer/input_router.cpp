#include "present/viewer/input_router.hpp"

#include "present/ui/axes.hpp"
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
    make_room_for_panel();
    saver_.poll();
    const Time now = Time::clock::now();
    const Time due = pause_timer_.update(now, shared_.lifetime.is_paused_by_user(), has_user);
    if (due <= now) {
        shared_.lifetime.end_users_pause("nobody has had a page or a window open for a minute");
    }
    return due;
}

void InputRouter::make_room_for_panel() {
    using Controls = Furnishing::Controls;
    const Controls wanted = !has_panel() || !shows_panel_ ? Controls::none
                            : is_folded_                  ? Controls::folded
                                                          : Controls::open;
    if (std::exchange(furnished_, wanted) != wanted) {
        shared_.viewports.furnish([&](Furnishing& furnishing) { furnishing.controls = wanted; });
        policy_.note(Change::view);
    }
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

std::string InputRouter::describe_hovered() const {
    const Renderer& renderer = compositor_.renderer();
    const std::optional<Pick>& pick = renderer.pick();
    if (!pick || !wants_pick() || shared_.viewports.pointer().buttons != 0) {
        return "";
    }
    const Mouse mouse = shared_.viewports.mouse();
    const std::vector<PanelView>& views = renderer.facts(Renderer::shown).panels;
    const auto panel = static_cast<std::size_t>(mouse.panel);
    const bool has_place =
        panel < views.size() && (pick->depth > 0 || views[panel].matrices.is_face_on());
    return pick->picked.position.empty() && has_place
               ? pick->text + "\nat " +
                     describe_place(views[panel],
                                    {mouse.position[0], mouse.position[1], mouse.position[2]})
               : pick->text;
}

ControlPanel InputRouter::make_panel() const {
    const Viewports& viewports = shared_.viewports;
    const CameraMode mode = viewports.mode(viewports.panel_in_use());
    const bool can_pause = !shared_.options.manual_events;
    return {.layers = compositor_.renderer().layers(),
            .reports = compositor_.renderer().facts(Renderer::shown).reports,
            .unfolded = unfolded_,
            .is_folded = is_folded_,
            .controls = shared_.controls->controls(),
            .rates = meter_.rates(),
            .bytes_allocated = shared_.subscription.stats().bytes_allocated,
            .transport = shared_.subscription.transport(),
            .budget = shared_.subscription.pacing() == Pacing::latest
                          ? std::optional(shared_.budget.load())
                          : std::nullopt,
            .is_paused =
                can_pause ? std::optional(pause_owner().subscription.is_paused()) : std::nullopt,
            .is_held = shared_.subscription.activity().is_paused,
            .hold_up = describe_hold_up(),
            .is_flying = mode == CameraMode::pan_zoom ? std::nullopt
                                                      : std::optional(mode == CameraMode::fly),
            .writes_files = shared_.original == nullptr,
            .is_recording = recorder_->is_recording(),
            .recording_status = recorder_->status(),
            .is_saving = saver_.is_saving(),
            .saving_status = saver_.status(),
            .hovered = describe_hovered()};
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
    if (actions.saves && shared_.seat) {
        saver_.refuse("The arrays lie on several ranks. The program's `save` writes them all.");
    } else if (actions.saves) {
        saver_.press();
    }
    if (actions.resets_cameras) {
        viewports.reset_cameras();
    }
    if (actions.toggles_flying) {
        viewports.toggle_flying();
    }
    if (actions.needs_building) {
        shared_.reloader.wake();
    }
    if (actions.resets_cameras || actions.toggles_flying) {
        policy_.note(Change::view);
    }
}

void InputRouter::take_choices(const ControlPanel& panel) {
    const Layers& before = compositor_.renderer().layers();
    for (std::size_t index = 0; index < panel.layers.size(); ++index) {
        if (const ListedLayer& layer = panel.layers[index];
            layer.choices != before[index].choices) {
            shared_.layers.choose(layer.id, layer.choices);
            policy_.note(Change::view);
        }
    }
    is_folded_ = panel.is_folded;
    make_room_for_panel();
    if (std::exchange(unfolded_, panel.unfolded) != panel.unfolded) {
        policy_.note(Change::view);
    }
    compositor_.renderer().set_histograms(
        furnished_ == Furnishing::Controls::open ? unfolded_ : std::set<std::uint64_t>());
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
    const PictureFacts& facts = renderer.facts(Renderer::shown);
    const PictureLayout now = viewports.layout();
    // Legends stand beside the picture as it was drawn. The control panel does not wait for a new
    // one.
    const PictureLayout& layout = facts.panels.empty() ? now : facts.layout;
    const std::optional<Legends> legends =
        shared_.options.ui
            ? std::optional(Legends(renderer.layers(), facts, *shared_.controls, shared_.options))
            : std::nullopt;
    RenderTarget& target = renderer.target(Renderer::shown);
    UiMesh widgets;
    if (legends && (has_panel() || !legends->is_empty())) {
        const glm::vec2 size = size_of(target.extent());
        const auto contents = [&] {
            links = legends->show(layout);
            if (has_panel()) {
                panel.show(now.controls);
            }
        };
        widgets = ui_.update({size.x, size.y, layout.scale}, events, contents, pass_on);
    } else {
        for (const Event& event : events) {
            ui_.note(event);
            pass_on(event);
        }
    }
    if (!wants_pick()) {
        viewports.end_click();
    }
    apply(panel.actions);
    take_choices(panel);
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
