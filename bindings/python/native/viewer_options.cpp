// The option tables of the bridge, the viewer, the camera and a recording. A key is a keyword of a
// method in _viewer.py, or a field of `Camera`.
#include "native.hpp"

namespace transom::python {
namespace {

BridgeOptions bridge_options_from(OptionReader& read) {
    BridgeOptions options;
    read("pacing", options.pacing);
    read("transport", options.transport);
    read("vulkan_device", options.vulkan_device);
    read("device", options.device);
    read("optional", options.optional);
    return options;
}

ViewerOptions viewer_options_from(OptionReader& read) {
    ViewerOptions options;
    read("title", options.title);
    read("width", options.width);
    read("height", options.height);
    read("headless", options.headless);
    read("ui", options.ui);
    read("max_fps", options.max_fps);
    read("budget", options.budget);
    read("serve", options.serve);
    read("serve_address", options.serve_address);
    read("serve_hosts", options.serve_hosts);
    read("serve_frame_origins", options.serve_frame_origins);
    read("manual_events", options.manual_events);
    read("antialias", options.antialias);
    read("background", options.background);
    read("axes", options.axes);
    read("axis_labels", options.axis_labels);
    read("comm", options.comm, communicator_of);
    return options;
}

} // namespace

OpenOptions open_options_from(OptionReader& read) {
    return {bridge_options_from(read), viewer_options_from(read)};
}

RecordOptions record_options_from(OptionReader& read) {
    RecordOptions options;
    read("width", options.width);
    read("height", options.height);
    read("fps", options.fps);
    read("quality", options.quality);
    return options;
}

CameraOptions camera_options_from(OptionReader& read) {
    CameraOptions options;
    read("panel", options.panel);
    read("position", options.position);
    read("target", options.target);
    read("up", options.up);
    read("field_of_view", options.field_of_view);
    read("mode", options.mode);
    read("span", options.span);
    read("left_drag", options.left_drag);
    return options;
}

PanelOptions panel_options_from(OptionReader& read) {
    PanelOptions options;
    read("rows", options.rows);
    read("columns", options.columns);
    read("titles", options.titles);
    return options;
}

Camera camera_from(OptionReader& read) {
    Camera camera;
    read("view", camera.view64);
    read("projection", camera.projection64);
    read("fx", camera.fx64);
    read("fy", camera.fy64);
    read("cx", camera.cx64);
    read("cy", camera.cy64);
    read("position", camera.position64);
    read("width", camera.width);
    read("height", camera.height);
    read("convention", camera.convention);
    read("orthographic", camera.orthographic);
    return camera;
}

} // namespace transom::python
