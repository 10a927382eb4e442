#pragma once

#include <transom/bridge.hpp>
#include <transom/c/communicator.h>
#include <transom/controls.hpp>
#include <transom/layer_stats.hpp>
#include <transom/layers.hpp>
#include <transom/panels.hpp>
#include <transom/plot.hpp>
#include <transom/recording.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace transom {

namespace present {
class Channel;
class ViewerCore;
} // namespace present

/// The ranks of a job, as `transom::mpi` of <transom/mpi.hpp> gives them.
using Communicator = transom_communicator;

struct ViewerOptions {
    std::string title = "Transom";
    /// In pixels when headless. A window's size is in screen units, so on a HiDPI screen its
    /// pictures can be larger.
    int width = 1280;
    int height = 720;
    /// Unset: a window, or headless where there is no display, which is logged once.
    std::optional<bool> headless = std::nullopt;
    /// Whether colour bars, plots, the caption and errors are drawn in margins beside the layers,
    /// and in a window the control panel.
    bool ui = true;
    /// The most pictures drawn in a second; zero draws as fast as the device can.
    double max_fps = 60;
    /// A port, or 0 for any free one, on which the viewer is a web page. It then has a window only
    /// if `headless` is false. Unset: as TRANSOM_SERVE says, if it is set.
    std::optional<int> serve = std::nullopt;
    /// For an application that uses GLFW itself: make, poll and destroy the viewer on the thread
    /// that makes the GLFW calls. Otherwise a thread of the library makes them all.
    bool manual_events = false;
    /// Where `serve` listens. Empty: on the loopback address, for this machine and tunnels to it.
    std::string serve_address = {};
    /// The share of the compute device that watching may take while the simulation wants it, from
    /// 0.001 to 1, which is no limit. Unset: as TRANSOM_BUDGET says, or else 0.1. It does not limit
    /// `lockstep`, captures or the frames added to a recording.
    std::optional<double> budget = std::nullopt;
    /// Whether the edges of geometry are smoothed: in captures, in recordings, and once the picture
    /// has stood still for 0.2 seconds.
    bool antialias = true;
    /// Red, green and blue from 0 to 1. Text is dark on a light one.
    std::array<float, 3> background = {24 / 255.0F, 26 / 255.0F, 31 / 255.0F};
    /// Ticks round 2D panels, and a box and a triad in 3D ones. They need `ui`.
    bool axes = false;
    /// The titles of the axes, such as "x (m)". Empty: x, y and z.
    std::array<std::string, 3> axis_labels = {};
    /// The host names under which a proxy passes requests on to the page, with commas between them.
    /// Empty: as TRANSOM_SERVE_HOSTS says, or else none.
    std::string serve_hosts = {};
    /// The sites that may show the page in a frame, such as "https://hub.example.org" or "self".
    /// Empty: as TRANSOM_SERVE_FRAME_ORIGINS says, or else none.
    std::string serve_frame_origins = {};
    /// Makes one viewer of all these ranks, each of which adds the same layers with its own part of
    /// the data. Rank 0 has the window, the page and the pictures.
    std::optional<Communicator> comm = std::nullopt;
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
        set_spec(detail::make_spec(options));
    }

    void remove() const noexcept;

    /// Whether it is drawn. If the user has ticked or cleared its checkbox in the control panel,
    /// that counts instead of `set_visible` until they reset it. False once the layer is gone.
    [[nodiscard]] bool visible() const;
    void set_visible(bool visible) const;

    /// Sets a parameter of the layer's own shader, from the next picture on. That builds nothing,
    /// but for a new value of a specialisation constant, whose pipeline it waits for. Throws for an
    /// unknown name or a wrong type.
    void set(const std::string& parameter, const Value& value) const;

    /// A parameter's numbers, as the program or its widget last set them. None once the layer is
    /// gone.
    [[nodiscard]] std::vector<double> get(const std::string& parameter) const;

    /// Why it cannot be drawn, or its shader's files do not load as they are now; otherwise empty.
    [[nodiscard]] std::string error() const;

    /// What the data was like in the last picture that showed it. It does not wait. Until the first
    /// call, only captures and about four pictures a second are measured, and from then on all.
    /// A Shader layer has none.
    [[nodiscard]] LayerStats stats() const;

    /// How many times a change to its shader's files has taken effect.
    [[nodiscard]] std::uint64_t reloads() const;

private:
    friend class Viewer;
    Layer(std::weak_ptr<present::ViewerCore> core, std::uint64_t id) noexcept
        : core_(std::move(core)), id_(id) {}

    void set_spec(const std::shared_ptr<const present::LayerSpec>& spec) const;

    std::weak_ptr<present::ViewerCore> core_;
    std::uint64_t id_ = 0;
};

/// A window or a headless target that shows a bridge's frames, drawn by a thread of its own.
/// Under `latest` it draws only while someone can see it, or for a capture. All members but `poll`
/// are thread-safe.
///
/// After a fatal error, such as a kernel fault or a lost device, the viewer logs it once and
/// closes, and `add`, `wait`, `capture` and `screenshot` throw it. If it loses its display, it
/// logs that and becomes headless.
///
/// On a bridge with `Transport::none` it is headless and draws nothing: `capture` throws, and
/// screenshots and recordings are skipped and logged.
///
/// With a `comm`, these calls are collective: making and destroying it, `capture`, `screenshot`,
/// `record`, a recording's `add_frame`, `wait`, `close`, and the bridge's `wants_frame` and
/// `begin_frame`. All ranks make them in the same order, on the thread that made the viewer.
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
        return add_layer(detail::make_spec(options));
    }

    /// False once the user, `close()`, `Bridge::close()` or an error has closed the viewer.
    /// Never blocks.
    [[nodiscard]] bool is_open() const noexcept;
    /// Whether it has no window, nor a page in place of the one that it would have had.
    [[nodiscard]] bool is_headless() const noexcept;
    /// The page's address, with its token. Empty if there is no page.
    [[nodiscard]] const std::string& url() const;

    /// Takes the window and the page away, stops drawing, and lets nobody attach. Later frames
    /// succeed, and `capture` still works.
    void close() noexcept;

    /// Blocks until the user closes the window, or the viewer from its page, and returns at once
    /// when it has neither. With `manual_events` it handles events meanwhile.
    void wait();

    /// Draws the last frame published before the call, or a newer one, and waits for its stream if
    /// need be. While `lockstep` overwrites an array it gives the last picture.
    [[nodiscard]] Picture capture();
    /// The same at any size, and without the control panel. A side of zero keeps the viewer's
    /// aspect.
    [[nodiscard]] Picture capture(int width, int height);

    /// Saves a capture, without the control panel, to a ".png" file, which appears whole or not at
    /// all. With `transparent` it has alpha in place of the background.
    void screenshot(const std::string& path, int width = 0, int height = 0,
                    bool transparent = false);

    /// Writes all of the bridge's arrays, as they are in the frame that `capture` would draw, to
    /// ".npy" files in a folder, which is made if need be. They appear once all are whole, or not
    /// at all. Under `latest`, other threads' frames go on meanwhile.
    void save(const std::string& folder);

    /// To an ".mp4" or a ".gif" through ffmpeg, or to numbered ".png" files: "frame%04d.png".
    [[nodiscard]] Recording record(const std::string& path, const RecordOptions& options = {});

    /// A panel's camera as it is now. It never waits for the viewer.
    [[nodiscard]] Camera camera(Convention convention = Convention::opengl, int panel = 0) const;
    void set_camera(const CameraOptions& options);
    /// Takes the pose and all intrinsics. The camera's picture is fitted into the panel.
    template <class Same, class = std::enable_if_t<std::is_same_v<Same, Camera>>>
    void set_camera(const Same& camera, int panel = 0) {
        adopt_camera(camera, panel);
    }

    /// The panels of each group, as in `{{0, 1}, {2, 3}}`, share one camera, at first that of the
    /// group's first. In 2D, images with no box are matched by their outlines, whatever their
    /// resolutions. It replaces all earlier links, so `{}` unlinks. If it throws, nothing changes.
    void link_panels(const std::vector<std::vector<int>>& groups);
    /// Replaces the panels' rows, columns and titles. If it throws, nothing changes.
    void arrange_panels(const PanelOptions& options);

    /// Each makes a widget in the control panel, or defines the one of this name again. That keeps
    /// its value if it is still valid, and draws nothing if nothing has changed. A slider is of the
    /// type of its first value, and its scale is linear or logarithmic.
    template <class T>
    Widget<T> slider(const std::string& name, T value, double min, double max,
                     Scale scale = Scale::linear) {
        static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>, "it slides a number");
        return Widget<T>(make_slider(name, static_cast<double>(value), min, max, scale,
                                     std::is_integral_v<T>,
                                     static_cast<double>(std::numeric_limits<T>::lowest()),
                                     static_cast<double>(std::numeric_limits<T>::max())));
    }
    Widget<bool> checkbox(const std::string& name, bool value = false);
    ColorWidget color(const std::string& name, const std::array<float, 3>& value);
    Button button(const std::string& name);
    /// From 1 to 4,096 different options, of at most 256 bytes each. It starts at the first.
    ChoiceWidget choice(const std::string& name, const std::vector<std::string>& options);
    /// A line for the user to type, of at most 4,096 bytes.
    TextWidget entry(const std::string& name, const std::string& value = {});
    /// Shows a status of at most 4,096 bytes among the widgets. Call it again to change it.
    void text(const std::string& name, const std::string& text);
    /// Moves the widgets of these names under a heading that folds them away. `open` is how that
    /// starts. An empty `name` takes them out of their groups.
    void group(const std::string& name, const std::vector<std::string>& widgets, bool open = true);

    /// A line above the picture, such as the time. It goes with this thread's open frame, or with
    /// none the last that was published, and with later ones until it is set again. At most 256
    /// bytes; empty removes it.
    void set_caption(const std::string& text);

    /// Appends to a plot's curves, of which it has at most 16: `{{"train", a}, {"test", b}}`.
    /// However long they grow, all of them is shown, spikes included. A curve whose step goes back
    /// forgets its values from there on. Returns the step. Unset, that is the plot's last one, or
    /// the next if one of these curves has a value there.
    double plot(const std::string& name, const std::vector<PlotValue>& values,
                std::optional<double> step = std::nullopt);
    /// The same for a plot of one curve.
    double plot(const std::string& name, double value, std::optional<double> step = std::nullopt);
    /// Appends the number in device memory once the stream has computed it, and does not wait for
    /// that. It must stay valid until then.
    template <class T>
    double plot(const std::string& name, const T* value, Stream stream,
                std::optional<double> step = std::nullopt) {
        static_assert(element_of<T>().components == 1, "it plots one number");
        return plot(name, value, element_of<T>().scalar, stream, step);
    }
    double plot(const std::string& name, const void* value, Scalar scalar, Stream stream,
                std::optional<double> step = std::nullopt);

    [[nodiscard]] Mouse mouse() const;
    /// The oldest click of the left button that has not been taken, with what was under it as
    /// `hovered`. A drag is no click. The last 256 are kept.
    [[nodiscard]] std::optional<Mouse> clicked();
    /// A key is "a" to "z", "0" to "9", "f1" to "f12", "space", "enter", "escape", "tab",
    /// "backspace", "delete", "home", "end", "left", "right", "up", "down", "shift", "control" or
    /// "alt".
    [[nodiscard]] bool key_down(const std::string& key) const;
    /// True once for each press.
    [[nodiscard]] bool key_pressed(const std::string& key);

    /// As the control panel's buttons do. While paused, `begin_frame` and `wants_frame` wait on
    /// every thread, and `step` lets one frame begin. Closing the viewer resumes. Unlike the
    /// control panel's pause, this one does not end when nobody has watched for a minute.
    void pause(bool paused = true);
    void step();
    [[nodiscard]] bool is_paused() const;

    /// With `manual_events`, handles pending window events. Otherwise it does nothing.
    void poll();

private:
    Layer add_layer(const std::shared_ptr<const present::LayerSpec>& spec);
    void adopt_camera(const Camera& camera, int panel);
    std::shared_ptr<present::Control> make_slider(const std::string& name, double value, double min,
                                                  double max, Scale scale, bool whole,
                                                  double lowest, double highest);

    friend class present::Channel;
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace transom
