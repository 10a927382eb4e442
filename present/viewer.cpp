#include "present/targets/png.hpp"
#include "present/viewer_state.hpp"

#include <fmt/core.h>

#include <cmath>

namespace transom {
namespace {

/// A handle's layer, kept in being for one call.
struct Found {
    Found(const std::weak_ptr<present::Display>& owner, std::uint64_t id)
        : display(owner.lock()), layer(display ? display->find(id) : nullptr) {}

    [[nodiscard]] bool has_program() const noexcept { return layer && layer->program(); }

    [[nodiscard]] present::Program& program_with(const std::string& parameter) const {
        if (!has_program()) {
            throw Error("the layer has no parameter \"" + parameter +
                        "\"; only a Shader or a coloring has any");
        }
        return *layer->program();
    }

    std::shared_ptr<present::Display> display;
    std::shared_ptr<const present::Placed> layer;
};

} // namespace

Viewer::Viewer(const Bridge& bridge, const ViewerOptions& options)
    : state_(std::make_unique<State>(bridge, options)) {}

Viewer::Viewer(Viewer&& other) noexcept = default;
Viewer& Viewer::operator=(Viewer&& other) noexcept = default;
Viewer::~Viewer() = default;

Layer Viewer::add_recipe(const std::shared_ptr<const present::Recipe>& recipe) {
    const std::uint64_t id = State::display_of(state_).add(recipe);
    return {state_->display, id};
}

bool Viewer::is_open() const noexcept {
    return state_ && state_->display->is_open();
}

bool Viewer::is_headless() const noexcept {
    return !state_ || state_->display->is_headless();
}

const std::string& Viewer::url() const {
    return State::display_of(state_).url();
}

void Viewer::close() noexcept {
    if (state_) {
        state_->display->close();
    }
}

void Viewer::wait() {
    State::display_of(state_).wait();
}

Picture Viewer::capture() {
    return State::display_of(state_).capture(std::nullopt);
}

Picture Viewer::capture(int width, int height) {
    present::Display& display = State::display_of(state_);
    return display.capture(display.shot_size(width, height));
}

void Viewer::screenshot(const std::string& path, int width, int height) {
    present::check_png_path(path);
    present::save_png(capture(width, height), path);
}

Camera Viewer::camera(Convention convention, int panel) const {
    return State::display_of(state_).stage().camera(convention, panel);
}

void Viewer::set_camera(const CameraOptions& options) {
    State::display_of(state_).stage().set_camera(options);
    state_->display->restyle();
}

void Viewer::adopt_camera(const Camera& camera, int panel) {
    State::display_of(state_).stage().set_camera(camera, panel);
    state_->display->restyle();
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
    return State::display_of(state_).controls().find_or_add(
        whole ? Kind::whole_slider : Kind::slider, name, {value}, min, max);
}

Widget<bool> Viewer::checkbox(const std::string& name, bool value) {
    return Widget<bool>(State::display_of(state_).controls().find_or_add(
        present::Control::Kind::checkbox, name, {value ? 1.0 : 0.0}, 0, 1));
}

ColorWidget Viewer::color(const std::string& name, const std::array<float, 3>& value) {
    return ColorWidget(State::display_of(state_).controls().find_or_add(
        present::Control::Kind::colour, name, {value[0], value[1], value[2]}, 0, 1));
}

Button Viewer::button(const std::string& name) {
    return Button(State::display_of(state_).controls().find_or_add(present::Control::Kind::button,
                                                                   name, {}, 0, 1));
}

void Viewer::plot(const std::string& name, double value) {
    State::display_of(state_).controls().plot(name, value);
}

void Viewer::plot(const std::string& name, const void* value, Scalar scalar, Stream stream) {
    State::display_of(state_).plot(name, value, scalar, stream);
}

Mouse Viewer::mouse() const {
    return State::display_of(state_).stage().mouse();
}

bool Viewer::key_down(const std::string& key) const {
    return State::display_of(state_).stage().key_down(key);
}

bool Viewer::key_pressed(const std::string& key) {
    return State::display_of(state_).stage().take_key_press(key);
}

void Viewer::pause(bool paused) {
    State::display_of(state_).pause(paused);
}

void Viewer::step() {
    State::display_of(state_).single_step();
}

bool Viewer::is_paused() const {
    return State::display_of(state_).is_paused();
}

void Viewer::poll() {
    State::display_of(state_).poll(0);
}

Layer::operator bool() const noexcept {
    const auto display = display_.lock();
    return display && display->find(id_);
}

void Layer::set_recipe(const std::shared_ptr<const present::Recipe>& recipe) const {
    if (const auto display = display_.lock()) {
        display->replace(id_, recipe);
    }
}

void Layer::remove() const noexcept {
    set_recipe(nullptr);
}

void Layer::set(const std::string& parameter, const Value& value) const {
    if (const Found found(display_, id_); found.layer) {
        found.program_with(parameter).set(parameter, value);
    }
}

std::vector<double> Layer::get(const std::string& parameter) const {
    const Found found(display_, id_);
    return found.layer ? found.program_with(parameter).get(parameter) : std::vector<double>();
}

std::string Layer::error() const {
    const Found found(display_, id_);
    return found.has_program() ? found.layer->program()->error() : "";
}

std::uint64_t Layer::reloads() const {
    const Found found(display_, id_);
    return found.has_program() ? found.layer->program()->reloads() : 0;
}

} // namespace transom
