#include "base/float_guard.hpp"
#include "present/shader/program/values.hpp"
#include "present/shader/spirv/layouts.hpp"
#include "present/targets/png.hpp"
#include "present/viewer/viewer_state.hpp"

#include <fmt/format.h>

#include <cmath>

namespace transom {
namespace {

/// Keeps a Layer handle's viewer and layer alive for the length of one call.
struct Found {
    Found(const std::weak_ptr<present::ViewerCore>& owner, std::uint64_t id)
        : core(owner.lock()),
          layer(core && !core->shared().lifetime.is_stopping() ? core->shared().layers.find(id)
                                                               : nullptr) {}

    [[nodiscard]] bool has_program() const noexcept { return layer && layer->program(); }

    [[nodiscard]] present::Program& program_with(const std::string& parameter) const {
        if (!has_program()) {
            throw Error("the layer has no parameter \"" + parameter +
                        "\"; only a Shader or a coloring has any");
        }
        return *layer->program();
    }

    std::shared_ptr<present::ViewerCore> core;
    std::shared_ptr<const present::LayerInstance> layer;
};

} // namespace

Viewer::Viewer(const Bridge& bridge, const ViewerOptions& options)
    : state_(std::make_unique<State>(bridge, options)) {}

Viewer::Viewer(Viewer&& other) noexcept = default;
Viewer& Viewer::operator=(Viewer&& other) noexcept = default;
Viewer::~Viewer() = default;

Layer Viewer::add_layer(const std::shared_ptr<const present::LayerSpec>& spec) {
    const base::FloatGuard guard;
    present::SharedState& shared = State::shared_of(state_);
    shared.lifetime.check_can_draw();
    return {state_->core, shared.layers.add(spec)};
}

bool Viewer::is_open() const noexcept {
    return state_ && state_->core->is_open();
}

bool Viewer::is_headless() const noexcept {
    return !state_ || state_->core->is_headless();
}

const std::string& Viewer::url() const {
    return State::core_of(state_).url();
}

void Viewer::close() noexcept {
    if (state_ && !state_->is_forked()) {
        const base::FloatGuard guard;
        state_->core->close_everywhere();
    }
}

void Viewer::wait() {
    const base::FloatGuard guard;
    State::core_of(state_).wait();
}

Picture Viewer::capture() {
    const base::FloatGuard guard;
    present::ViewerCore& core = State::core_of(state_);
    return core.capture(core.request_capture(std::nullopt));
}

Picture Viewer::capture(int width, int height) {
    const base::FloatGuard guard;
    present::ViewerCore& core = State::core_of(state_);
    return core.capture(core.request_capture(core.capture_size(width, height)));
}

void Viewer::screenshot(const std::string& path, int width, int height, bool transparent) {
    const base::FloatGuard guard;
    present::check_png_path(path);
    present::ViewerCore& core = State::core_of(state_);
    const VkExtent2D size = core.capture_size(width, height);
    if (core.is_off()) {
        core.note_skipped("screenshot", path, path);
        return;
    }
    present::Capture request = core.request_capture(size, transparent);
    core.fail_together(present::RankCall::write, "save the screenshot", [&] {
        if (core.gets_pictures()) {
            present::save_png(core.capture(std::move(request)), path);
        }
    });
}

void Viewer::save(const std::string& folder) {
    const base::FloatGuard guard;
    State::core_of(state_).save(folder);
}

Camera Viewer::camera(Convention convention, int panel) const {
    const base::FloatGuard guard;
    present::SharedInput* input = State::input_of(state_);
    return input != nullptr ? input->camera(convention, panel)
                            : State::shared_of(state_).viewports.camera(convention, panel);
}

void Viewer::set_camera(const CameraOptions& options) {
    const base::FloatGuard guard;
    State::shared_of(state_).viewports.set_camera(options);
    if (present::SharedInput* input = State::input_of(state_)) {
        input->set_camera(options);
    }
    state_->core->shared().parameters_changed.raise();
}

void Viewer::link_panels(const std::vector<std::vector<int>>& groups) {
    const base::FloatGuard guard;
    State::shared_of(state_).viewports.link(groups);
    state_->core->shared().parameters_changed.raise();
}

void Viewer::arrange_panels(const PanelOptions& options) {
    const base::FloatGuard guard;
    const present::Arrangement arrangement = present::checked_arrangement(options);
    State::shared_of(state_).viewports.furnish(
        [&](present::Furnishing& furnishing) { furnishing.arrangement = arrangement; });
    state_->core->shared().parameters_changed.raise();
}

void Viewer::adopt_camera(const Camera& camera, int panel) {
    const base::FloatGuard guard;
    State::shared_of(state_).viewports.set_camera(camera, panel);
    if (present::SharedInput* input = State::input_of(state_)) {
        input->set_camera(camera, panel);
    }
    state_->core->shared().parameters_changed.raise();
}

void Viewer::set_caption(const std::string& text) {
    const base::FloatGuard guard;
    present::SharedState& shared = State::shared_of(state_);
    shared.controls->set_caption(shared.subscription.current_frame(), text);
}

Mouse Viewer::mouse() const {
    const base::FloatGuard guard;
    const present::SharedInput* input = State::input_of(state_);
    return input != nullptr ? input->mouse() : State::shared_of(state_).viewports.mouse();
}

std::optional<Mouse> Viewer::clicked() {
    present::SharedInput* input = State::input_of(state_);
    return input != nullptr ? input->take_click() : State::shared_of(state_).viewports.take_click();
}

bool Viewer::key_down(const std::string& key) const {
    const present::SharedInput* input = State::input_of(state_);
    return input != nullptr ? input->key_down(key)
                            : State::shared_of(state_).viewports.key_down(key);
}

bool Viewer::key_pressed(const std::string& key) {
    present::SharedInput* input = State::input_of(state_);
    return input != nullptr ? input->take_key_press(key)
                            : State::shared_of(state_).viewports.take_key_press(key);
}

void Viewer::pause(bool paused) {
    if (present::Ranks* ranks = State::core_of(state_).ranks();
        ranks != nullptr && ranks->rank() != 0) {
        ranks->ask_for_pause(paused);
        return;
    }
    State::shared_of(state_).lifetime.pause(paused, present::Lifetime::By::program);
    state_->core->shared().widgets_changed.raise();
}

void Viewer::step() {
    State::shared_of(state_).subscription.step();
}

bool Viewer::is_paused() const {
    const present::Ranks* ranks = State::core_of(state_).ranks();
    return ranks != nullptr ? ranks->is_paused()
                            : State::shared_of(state_).subscription.is_paused();
}

void Viewer::poll() {
    const base::FloatGuard guard;
    State::core_of(state_).poll(0);
}

Layer::operator bool() const noexcept {
    return Found(core_, id_).layer != nullptr;
}

void Layer::set_spec(const std::shared_ptr<const present::LayerSpec>& spec) const {
    const base::FloatGuard guard;
    if (const auto core = core_.lock()) {
        core->shared().layers.replace(id_, spec);
    }
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a new spec can be refused
void Layer::remove() const noexcept {
    set_spec(nullptr);
}

bool Layer::visible() const {
    const Found found(core_, id_);
    return found.layer && found.core->shared().layers.is_visible(id_);
}

void Layer::set_visible(bool visible) const {
    const base::FloatGuard guard;
    if (const Found found(core_, id_); found.layer) {
        found.core->shared().layers.set_visible(id_, visible);
    }
}

void Layer::set(const std::string& parameter, const Value& value) const {
    const base::FloatGuard guard;
    if (const Found found(core_, id_); found.layer) {
        found.program_with(parameter).set(parameter, value);
    }
}

std::vector<double> Layer::get(const std::string& parameter) const {
    const base::FloatGuard guard;
    const Found found(core_, id_);
    return found.layer ? found.program_with(parameter).get(parameter) : std::vector<double>();
}

std::string Layer::error() const {
    const Found found(core_, id_);
    return found.layer ? found.layer->error() : "";
}

LayerStats Layer::stats() const {
    const Found found(core_, id_);
    return found.layer ? found.layer->findings().stats() : LayerStats{};
}

std::uint64_t Layer::reloads() const {
    const Found found(core_, id_);
    return found.has_program() ? found.layer->program()->reloads() : 0;
}

} // namespace transom
