// Binds the viewer, its widgets and recordings.
#include "base/camera_check.hpp"
#include "native.hpp"

#include <array>
#include <optional>
#include <tuple>

namespace transom::python {
namespace {

using ViewerHandle = Handle<Viewer>;

ViewerHandle open_viewer(Handle<Bridge>& bridge, const nb::dict& given) {
    const ViewerOptions options = parse<open_options_from>(given).viewer;
    const GilRelease released;
    return ViewerHandle(Viewer(*bridge, options));
}

/// Each value is a curve's name and a number, or its name and an address, a scalar and a stream.
double plot(ViewerHandle& viewer, const std::string& name, const nb::list& given,
            std::optional<double> step) {
    std::vector<PlotValue> values;
    values.reserve(given.size());
    bool can_wait = false;
    for (const nb::handle each : given) {
        auto curve = nb::cast<std::string>(each[0]);
        if (nb::len(each) == 2) {
            values.emplace_back(std::move(curve), nb::cast<double>(each[1]));
        } else {
            values.emplace_back(std::move(curve),
                                reinterpret_cast<const void*>(nb::cast<std::uintptr_t>(each[1])),
                                static_cast<Scalar>(nb::cast<int>(each[2])),
                                stream_from(nb::cast<StreamTuple>(each[3])));
            can_wait = true;
        }
    }
    std::optional<GilRelease> released;
    if (can_wait) {
        released.emplace();
    }
    return viewer->plot(name, values, step);
}

nb::tuple capture(ViewerHandle& viewer, int width, int height) {
    Picture picture;
    {
        const GilRelease released;
        picture = width == 0 && height == 0 ? viewer->capture() : viewer->capture(width, height);
    }
    return nb::make_tuple(picture.height, picture.width,
                          nb::bytearray(picture.rgba.data(), picture.rgba.size()));
}

auto camera_fields(ViewerHandle& viewer, int convention, int panel) {
    const Camera camera = viewer->camera(static_cast<Convention>(convention), panel);
    return std::tuple(std::to_array(camera.view64), std::to_array(camera.projection64),
                      std::to_array(camera.position64), camera.fx64, camera.fy64, camera.cx64,
                      camera.cy64, camera.width, camera.height, camera.version,
                      camera.orthographic);
}

void adopt_camera(ViewerHandle& viewer, const nb::dict& given) {
    Camera camera;
    int panel = 0;
    OptionReader read(given);
    read("panel", panel);
    read("camera", camera, parse<camera_from>);
    read.throw_if_unknown_key();
    viewer->set_camera(camera, panel);
}

nb::tuple mouse_fields(const Mouse& mouse) {
    const std::optional<Picked>& at = mouse.hovered;
    return nb::make_tuple(
        mouse.x, mouse.y, mouse.panel, mouse.position, mouse.left, mouse.right, mouse.middle,
        at ? nb::object(nb::make_tuple(at->layer, at->index, at->value, at->position, at->rank))
           : nb::none());
}

template <class T>
Handle<Widget<T>> make_slider(ViewerHandle& viewer, const std::string& name, T value, double min,
                              double max, bool log) {
    return Handle(viewer->slider(name, value, min, max, log ? Scale::logarithmic : Scale::linear));
}

template <class Control>
void bind_widget(nb::module_& module, const char* name) {
    nb::class_<Handle<Control>>(module, name)
        .def("get", method(&Control::get))
        .def("set", method(&Control::set));
}

void bind_handles(nb::module_& module) {
    bind_widget<Widget<double>>(module, "Slider");
    bind_widget<Widget<std::int64_t>>(module, "IntegerSlider");
    bind_widget<Widget<bool>>(module, "Checkbox");
    bind_widget<ColorWidget>(module, "Color");
    bind_widget<ChoiceWidget>(module, "Choice");
    bind_widget<TextWidget>(module, "Entry");
    nb::class_<Handle<Button>>(module, "Button").def("pressed", method(&Button::pressed));
    nb::class_<Handle<Recording>>(module, "Recording")
        .def("add_frame", method(&Recording::add_frame), WithoutGil())
        .def("finish", method(&Recording::finish), WithoutGil());
}

} // namespace

void bind_viewer(nb::module_& module) {
    using Name = const std::string&;
    bind_handles(module);
    module.def("open_viewer", open_viewer);
    module.def("check_pose",
               [](Name name, const std::array<double, 16>& pose) { base::check_pose(name, pose); });
    nb::class_<ViewerHandle>(module, "Viewer")
        .def("is_open", method(&Viewer::is_open))
        .def("is_headless", method(&Viewer::is_headless))
        .def("url", method(&Viewer::url))
        .def("close", method(&Viewer::close), WithoutGil())
        .def("wait", method(&Viewer::wait), WithoutGil())
        .def("poll", method(&Viewer::poll))
        .def("capture", capture)
        .def("screenshot",
             [](ViewerHandle& viewer, nb::handle given, int width, int height, bool transparent) {
                 const std::string path = path_from(given);
                 const GilRelease released;
                 viewer->screenshot(path, width, height, transparent);
             })
        .def("record",
             [](ViewerHandle& viewer, nb::handle given, const nb::dict& options) {
                 const std::string path = path_from(given);
                 const RecordOptions parsed = parse<record_options_from>(options);
                 const GilRelease released;
                 return Handle(viewer->record(path, parsed));
             })
        .def("save",
             [](ViewerHandle& viewer, nb::handle given) {
                 const std::string folder = path_from(given);
                 const GilRelease released;
                 viewer->save(folder);
             })
        .def("camera", camera_fields)
        .def("set_camera",
             [](ViewerHandle& viewer, const nb::dict& options) {
                 viewer->set_camera(parse<camera_options_from>(options));
             })
        .def("adopt_camera", adopt_camera)
        .def("link_panels", method(&Viewer::link_panels))
        .def("arrange_panels",
             [](ViewerHandle& viewer, const nb::dict& options) {
                 viewer->arrange_panels(parse<panel_options_from>(options));
             })
        .def("slider", make_slider<double>)
        .def("integer_slider", make_slider<std::int64_t>)
        .def("choice",
             [](ViewerHandle& viewer, Name name, const std::vector<std::string>& options) {
                 return Handle(viewer->choice(name, options));
             })
        .def("entry", [](ViewerHandle& viewer, Name name,
                         const std::string& value) { return Handle(viewer->entry(name, value)); })
        .def("text", method(&Viewer::text))
        .def("group", method(&Viewer::group))
        .def("checkbox", [](ViewerHandle& viewer, Name name,
                            bool value) { return Handle(viewer->checkbox(name, value)); })
        .def("color",
             [](ViewerHandle& viewer, Name name, const std::array<float, 3>& value) {
                 return Handle(viewer->color(name, value));
             })
        .def("button", [](ViewerHandle& viewer, Name name) { return Handle(viewer->button(name)); })
        .def("plot", plot, nb::arg(), nb::arg(), nb::arg().none())
        .def("set_caption", method(&Viewer::set_caption))
        .def("mouse", [](ViewerHandle& viewer) { return mouse_fields(viewer->mouse()); })
        .def("clicked",
             [](ViewerHandle& viewer) {
                 const std::optional<Mouse> click = viewer->clicked();
                 return click ? std::optional(mouse_fields(*click)) : std::nullopt;
             })
        .def("key_down", method(&Viewer::key_down))
        .def("key_pressed", method(&Viewer::key_pressed))
        .def("pause", method(&Viewer::pause))
        .def("step", method(&Viewer::step))
        .def("is_paused", method(&Viewer::is_paused));
}

} // namespace transom::python
