#include "native.hpp"

#include <algorithm>

namespace transom::python {
namespace {

using Self = Own<Viewer>;

Self open_viewer(Own<Bridge>& bridge, const nb::dict& given) {
    ViewerOptions options;
    take(given, "title", options.title);
    take(given, "width", options.width);
    take(given, "height", options.height);
    take(given, "headless", options.headless);
    take(given, "ui", options.ui);
    take(given, "max_fps", options.max_fps);
    take(given, "budget", options.budget);
    take(given, "serve", options.serve);
    take(given, "serve_address", options.serve_address);
    take(given, "manual_events", options.manual_events);
    const NoGil no_gil;
    return Self(Viewer(*bridge, options));
}

nb::tuple capture(Self& viewer, int width, int height) {
    Picture picture;
    {
        const NoGil no_gil;
        picture = width == 0 && height == 0 ? viewer->capture() : viewer->capture(width, height);
    }
    return nb::make_tuple(picture.height, picture.width,
                          nb::bytearray(picture.rgba.data(), picture.rgba.size()));
}

auto camera_fields(Self& viewer, int convention, int panel) {
    const Camera camera = viewer->camera(static_cast<Convention>(convention), panel);
    return std::tuple(std::to_array(camera.view), std::to_array(camera.projection), camera.fx,
                      camera.fy, camera.cx, camera.cy, camera.width, camera.height, camera.version,
                      camera.orthographic);
}

void set_camera(Self& viewer, const nb::dict& given) {
    CameraOptions options;
    take(given, "panel", options.panel);
    if (given.contains("view")) {
        viewer->set_camera(camera_from(given), options.panel);
        return;
    }
    take(given, "position", options.position);
    take(given, "target", options.target);
    take(given, "up", options.up);
    take(given, "field_of_view", options.field_of_view);
    take(given, "mode", options.mode);
    take(given, "span", options.span);
    take(given, "left_drag", options.left_drag);
    viewer->set_camera(options);
}

nb::tuple mouse_fields(Self& viewer) {
    const Mouse mouse = viewer->mouse();
    const std::optional<Picked>& at = mouse.hovered;
    return nb::make_tuple(
        mouse.x, mouse.y, mouse.panel, mouse.position, mouse.left, mouse.right, mouse.middle,
        at ? nb::object(nb::make_tuple(at->layer, at->index, at->value, at->position))
           : nb::none());
}

template <class Use>
auto with_layer(const std::string& kind, const nb::dict& options, Use use) {
    const AnyLayer layer = layer_from(kind, options);
    const NoGil no_gil;
    return std::visit(use, layer);
}

template <class Handle>
void bind_widget(nb::module_& module, const char* name) {
    nb::class_<Own<Handle>>(module, name)
        .def("get", method(&Handle::get))
        .def("set", method(&Handle::set));
}

void bind_handles(nb::module_& module) {
    bind_widget<Widget<double>>(module, "Slider");
    bind_widget<Widget<std::int64_t>>(module, "WholeSlider");
    bind_widget<Widget<bool>>(module, "Checkbox");
    bind_widget<ColorWidget>(module, "Color");
    nb::class_<Own<Button>>(module, "Button").def("pressed", method(&Button::pressed));
    nb::class_<Own<Recording>>(module, "Recording")
        .def("add_frame", method(&Recording::add_frame), WithoutGil())
        .def("finish", method(&Recording::finish), WithoutGil());
    nb::class_<Own<Layer>>(module, "Layer")
        .def("replace",
             [](Own<Layer>& old, const std::string& kind, const nb::dict& options) {
                 with_layer(kind, options, [&](const auto& layer) { old->set(layer); });
             })
        .def("remove", method(&Layer::remove), WithoutGil())
        .def("set",
             [](Own<Layer>& layer, const std::string& name, nb::handle given) {
                 const Value value = value_from(given);
                 const NoGil no_gil;
                 layer->set(name, value);
             })
        .def("get", method(&Layer::get))
        .def("error", method(&Layer::error))
        .def("reloads", method(&Layer::reloads));
}

} // namespace

Camera camera_from(const nb::dict& fields) {
    Camera camera;
    std::ranges::copy(nb::cast<std::array<float, 16>>(fields["view"]), camera.view);
    std::ranges::copy(nb::cast<std::array<float, 16>>(fields["projection"]), camera.projection);
    take(fields, "fx", camera.fx);
    take(fields, "fy", camera.fy);
    take(fields, "cx", camera.cx);
    take(fields, "cy", camera.cy);
    take(fields, "width", camera.width);
    take(fields, "height", camera.height);
    take(fields, "convention", camera.convention);
    take(fields, "orthographic", camera.orthographic);
    return camera;
}

void bind_viewer(nb::module_& module) {
    using Name = const std::string&;
    bind_handles(module);
    // What `add` does first.
    module.def("check_layer", [](Name kind, const nb::dict& options) {
        with_layer(kind, options, [](const auto& layer) { detail::recipe(layer); });
    });
    module.def("open_viewer", open_viewer);
    nb::class_<Self>(module, "Viewer")
        .def("add",
             [](Self& viewer, Name kind, const nb::dict& options) {
                 return Own(with_layer(kind, options,
                                       [&](const auto& layer) { return viewer->add(layer); }));
             })
        .def("is_open", method(&Viewer::is_open))
        .def("is_headless", method(&Viewer::is_headless))
        .def("url", method(&Viewer::url))
        .def("close", method(&Viewer::close), WithoutGil())
        .def("wait", method(&Viewer::wait), WithoutGil())
        .def("poll", method(&Viewer::poll))
        .def("capture", capture)
        .def("screenshot", method(&Viewer::screenshot), WithoutGil())
        .def(
            "record",
            [](Self& viewer, Name path, int width, int height, double fps, int quality) {
                return Own(viewer->record(path, {width, height, fps, quality}));
            },
            WithoutGil())
        .def("camera", camera_fields)
        .def("set_camera", set_camera)
        .def("slider", [](Self& viewer, Name name, double value, double min,
                          double max) { return Own(viewer->slider(name, value, min, max)); })
        .def("whole_slider", [](Self& viewer, Name name, std::int64_t value, double min,
                                double max) { return Own(viewer->slider(name, value, min, max)); })
        .def("checkbox",
             [](Self& viewer, Name name, bool value) { return Own(viewer->checkbox(name, value)); })
        .def("color",
             [](Self& viewer, Name name, const std::array<float, 3>& value) {
                 return Own(viewer->color(name, value));
             })
        .def("button", [](Self& viewer, Name name) { return Own(viewer->button(name)); })
        .def("plot", [](Self& viewer, Name name, double value) { viewer->plot(name, value); })
        .def(
            "plot_from",
            [](Self& viewer, Name name, std::uintptr_t value, int scalar, PlainStream stream) {
                viewer->plot(name, reinterpret_cast<void*>(value), static_cast<Scalar>(scalar),
                             stream_from(stream));
            },
            WithoutGil())
        .def("mouse", mouse_fields)
        .def("key_down", method(&Viewer::key_down))
        .def("key_pressed", method(&Viewer::key_pressed))
        .def("pause", method(&Viewer::pause))
        .def("step", method(&Viewer::step))
        .def("is_paused", method(&Viewer::is_paused));
}

} // namespace transom::python
