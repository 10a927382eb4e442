#include "present/display.hpp"
#include "present/png.hpp"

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

struct Viewer::State {
    State(const Bridge& bridge, const ViewerOptions& options)
        : display(present::Display::start(bridge, options)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { display->stop(); }

    static present::Display& display_of(const std::unique_ptr<State>& state) {
        if (!state) {
            throw Error("this Viewer has been moved from; use the one that it was moved to");
        }
        return *state->display;
    }

    std::shared_ptr<present::Display> display;
};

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

void Viewer::close() noexcept {
    if (state_) {
        state_->display->close();
    }
}

void Viewer::wait() {
    State::display_of(state_).wait();
}

Picture Viewer::capture() {
    return State::display_of(state_).capture();
}

void Viewer::screenshot(const std::string& path) {
    present::check_png_path(path);
    present::save_png(capture(), path);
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
