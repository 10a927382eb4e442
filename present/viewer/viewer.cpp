#include "present/program/values.hpp"
#include "present/spirv/layouts.hpp"
#include "present/targets/png.hpp"
#include "present/viewer/viewer_state.hpp"

#include <fmt/format.h>

#include <cmath>

namespace transom {
namespace {

/// A handle's layer, kept in being for one call.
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
    std::shared_ptr<const present::Placed> layer;
};

} // namespace

Viewer::Viewer(const Bridge& bridge, const ViewerOptions& options)
    : state_(std::make_unique<State>(bridge, options)) {}

Viewer::Viewer(Viewer&& other) noexcept = default;
Viewer& Viewer::operator=(Viewer&& other) noexcept = default;
Viewer::~Viewer() = default;

Layer Viewer::add_recipe(const std::shared_ptr<const present::Recipe>& recipe) {
    present::Shared& shared = State::shared_of(state_);
    shared.lifetime.check_can_draw();
    return {state_->core, shared.layers.add(recipe)};
}

bool Viewer::is_open() const noexcept {
    return state_ && state_->core->shared().lifetime.is_open();
}

bool Viewer::is_headless() const noexcept {
    return !state_ || state_->core->is_headless();
}

const std::string& Viewer::url() const {
    return State::core_of(state_).url();
}

void Viewer::close() noexcept {
    if (state_) {
        state_->core->close();
    }
}

void Viewer::wait() {
    State::core_of(state_).wait();
}

Picture Viewer::capture() {
    return State::core_of(state_).capture(std::nullopt);
}

Picture Viewer::capture(int width, int height) {
    present::ViewerCore& core = State::core_of(state_);
    return core.capture(core.shot_size(width, height));
}

void Viewer::screenshot(const std::string& path, int width, int height) {
    present::check_png_path(path);
    present::save_png(capture(width, height), path);
}

Camera Viewer::camera(Convention convention, int panel) const {
    return State::shared_of(state_).stage.camera(convention, panel);
}

void Viewer::set_camera(const CameraOptions& options) {
    State::shared_of(state_).stage.set_camera(options);
    state_->core->shared().restyled.raise();
}

void Viewer::adopt_camera(const Camera& camera, int panel) {
    State::shared_of(state_).stage.set_camera(camera, panel);
    state_->core->shared().restyled.raise();
}

std::shared_ptr<present::Control> Viewer::make_slider(const std::string& name, double value,
                                                      double min, double max, bool whole,
                                                      double lowest, double highest) {
    // Doubles count exactly up to 2^53.
    const double limit = whole ? 0x1p53 : 1e300;
    if (!(min < max && min >= std::max(lowest, -limit) && max <= std::min(highest, limit) &&
          value >= min && value <= max) ||
        (whole && (min != std::floor(min) || max != std::floor(max)))) {
        throw Error(fmt::format("slider \"{}\": it has {} between {} and {}; give ends in order, "
                                "with the value between them, that {} can hold",
                                name, value, min, max,
                                whole ? "an integer of the value's type" : "the value's type"));
    }
    using Kind = present::Control::Kind;
    return State::shared_of(state_).controls.find_or_add(whole ? Kind::whole_slider : Kind::slider,
                                                         name, {value}, min, max);
}

Widget<bool> Viewer::checkbox(const std::string& name, bool value) {
    return Widget<bool>(State::shared_of(state_).controls.find_or_add(
        present::Control::Kind::checkbox, name, {value ? 1.0 : 0.0}, 0, 1));
}

ColorWidget Viewer::color(const std::string& name, const std::array<float, 3>& value) {
    return ColorWidget(State::shared_of(state_).controls.find_or_add(
        present::Control::Kind::colour, name, {value[0], value[1], value[2]}, 0, 1));
}

Button Viewer::button(const std::string& name) {
    return Button(State::shared_of(state_).controls.find_or_add(present::Control::Kind::button,
                                                                name, {}, 0, 1));
}

void Viewer::plot(const std::string& name, double value) {
    State::shared_of(state_).controls.plot(name, value);
}

void Viewer::plot(const std::string& name, const void* value, Scalar scalar, Stream stream) {
    present::Shared& shared = State::shared_of(state_);
    if (value == nullptr || present::size_of(scalar) == 0) {
        throw Error(fmt::format("plot \"{}\": give a pointer to one number", name));
    }
    shared.controls.add_curve(name);
    const auto receive = [&controls = shared.controls, name, scalar](std::uint64_t bits) {
        const Layout number = detail::numbers(present::size_of(scalar), scalar, 1);
        controls.plot(name, static_cast<double>(present::read_numbers(number, &bits)[0]));
    };
    shared.subscription.fetch(stream, value, present::size_of(scalar), receive);
}

Mouse Viewer::mouse() const {
    return State::shared_of(state_).stage.mouse();
}

bool Viewer::key_down(const std::string& key) const {
    return State::shared_of(state_).stage.key_down(key);
}

bool Viewer::key_pressed(const std::string& key) {
    return State::shared_of(state_).stage.take_key_press(key);
}

void Viewer::pause(bool paused) {
    State::shared_of(state_).lifetime.pause(paused);
    state_->core->shared().widgets_changed.raise();
}

void Viewer::step() {
    State::shared_of(state_).subscription.step();
}

bool Viewer::is_paused() const {
    return State::shared_of(state_).subscription.is_paused();
}

void Viewer::poll() {
    State::core_of(state_).poll(0);
}

Layer::operator bool() const noexcept {
    return Found(core_, id_).layer != nullptr;
}

void Layer::set_recipe(const std::shared_ptr<const present::Recipe>& recipe) const {
    if (const auto core = core_.lock()) {
        core->shared().layers.replace(id_, recipe);
    }
}

void Layer::remove() const noexcept {
    set_recipe(nullptr);
}

void Layer::set(const std::string& parameter, const Value& value) const {
    if (const Found found(core_, id_); found.layer) {
        found.program_with(parameter).set(parameter, value);
    }
}

std::vector<double> Layer::get(const std::string& parameter) const {
    const Found found(core_, id_);
    return found.layer ? found.program_with(parameter).get(parameter) : std::vector<double>();
}

std::string Layer::error() const {
    const Found found(core_, id_);
    return found.has_program() ? found.layer->program()->error() : "";
}

std::uint64_t Layer::reloads() const {
    const Found found(core_, id_);
    return found.has_program() ? found.layer->program()->reloads() : 0;
}

} // namespace transom
