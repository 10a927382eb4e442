#pragma once

#include <transom/bridge.hpp>
#include <transom/layers.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace transom {

namespace present {
class Display;
}

struct ViewerOptions {
    std::string title = "Transom";
    /// In pixels when headless. A window's size is in screen units, so on a HiDPI screen its
    /// pictures can be larger.
    int width = 1280;
    int height = 720;
    /// Unset: a window, or headless where there is no display, which is said once on stderr.
    std::optional<bool> headless = std::nullopt;
    /// Whether widgets and shaders' errors may be drawn over the layers.
    bool ui = true;
    /// The most pictures drawn in a second; zero draws as fast as the device can.
    double max_fps = 60;
    /// A port on which to show the viewer in a browser. This build refuses it.
    std::optional<int> serve = std::nullopt;
    /// For an application that uses GLFW itself: make, poll and destroy the viewer on the thread
    /// that makes the GLFW calls. Otherwise a thread of the library makes them all.
    bool manual_events = false;
};

struct Picture {
    int width = 0;
    int height = 0;
    /// Four bytes a pixel, top row first, with no padding. Alpha is 255.
    std::vector<std::uint8_t> rgba = {};
};

/// A layer in a viewer. Copyable and thread-safe. Dropping the handle leaves the layer in place,
/// and once the layer or its viewer is gone the handle does nothing.
class TRANSOM_API Layer {
public:
    Layer() = default;

    /// Whether the layer is still in a viewer.
    explicit operator bool() const noexcept;

    /// Replaces the layer, keeping its place in the drawing order. If it throws, nothing changes.
    template <class Options>
    void set(const Options& options) const {
        set_recipe(detail::recipe(options));
    }

    void remove() const noexcept;

    /// Sets a parameter of the layer's own shader, from the next picture on. That builds nothing,
    /// but for a new value of a specialisation constant, whose pipeline it waits for. Throws for an
    /// unknown name or a wrong type.
    void set(const std::string& parameter, const Value& value) const;

    /// A parameter's numbers, as the program or its widget last set them. None once the layer is
    /// gone.
    [[nodiscard]] std::vector<double> get(const std::string& parameter) const;

    /// Why the shader's files do not load as they are now; empty if they do.
    [[nodiscard]] std::string error() const;

    /// How many times a change to those files has taken effect.
    [[nodiscard]] std::uint64_t reloads() const;

private:
    friend class Viewer;
    Layer(std::weak_ptr<present::Display> display, std::uint64_t id) noexcept
        : display_(std::move(display)), id_(id) {}

    void set_recipe(const std::shared_ptr<const present::Recipe>& recipe) const;

    std::weak_ptr<present::Display> display_;
    std::uint64_t id_ = 0;
};

/// A window or a headless target that shows a bridge's frames, drawn by a thread of its own.
/// All members but `poll` are thread-safe.
///
/// After a lasting error, such as a kernel fault or a lost device, the viewer prints it once and
/// closes, and `add`, `wait`, `capture` and `screenshot` throw it.
class TRANSOM_API Viewer {
public:
    explicit Viewer(const Bridge& bridge, const ViewerOptions& options = {});
    Viewer(Viewer&& other) noexcept;
    Viewer& operator=(Viewer&& other) noexcept;
    ~Viewer();

    /// Adds one of the layers of <transom/layers.hpp>, in front of earlier ones where depth does
    /// not decide. The viewer keeps its arrays alive. Throws for a wrong type or shape.
    template <class Options>
    Layer add(const Options& options) {
        return add_recipe(detail::recipe(options));
    }

    /// False once the user, `close()`, `Bridge::close()` or an error has closed the viewer.
    /// Never blocks.
    [[nodiscard]] bool is_open() const noexcept;
    [[nodiscard]] bool is_headless() const noexcept;

    /// Takes the window away and stops drawing. Later frames succeed, and `capture` still works.
    void close() noexcept;

    /// Blocks until the window is closed, and returns at once when headless. With `manual_events`
    /// it handles events meanwhile.
    void wait();

    /// Draws the last frame published before the call, or a newer one, and waits for its stream if
    /// need be. While `lockstep` overwrites an array it gives the last picture.
    [[nodiscard]] Picture capture();

    /// Saves `capture()` to a ".png" file, which appears whole or not at all.
    void screenshot(const std::string& path);

    /// With `manual_events`, handles pending window events. Otherwise it does nothing.
    void poll();

private:
    Layer add_recipe(const std::shared_ptr<const present::Recipe>& recipe);

    struct State;
    std::unique_ptr<State> state_;
};

} // namespace transom
