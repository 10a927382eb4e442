#include "handles.hpp"

using namespace transom;
using namespace transom::c;

namespace {

ViewerOptions viewer_options_of(const transom_viewer_options& given) {
    const ViewerOptions defaults;
    return {.title = given.title != nullptr ? given.title : defaults.title,
            .width = nonzero_or(given.width, defaults.width),
            .height = nonzero_or(given.height, defaults.height),
            .headless = from_constant(choices, given.headless, "headless"),
            .ui = given.no_ui == 0,
            .max_fps = optional_from<double>(given.max_fps).value_or(defaults.max_fps),
            .serve = optional_from<int>(given.serve),
            .manual_events = given.manual_events != 0,
            .serve_address = given.serve_address != nullptr ? given.serve_address : "",
            .budget = optional_from<double>(given.budget),
            .antialias = given.no_antialias == 0,
            .background = given.background != nullptr ? vec3_from(given.background, "background")
                                                      : defaults.background,
            .axes = given.axes != 0,
            .axis_labels = {text_or_empty(given.axis_labels[0]),
                            text_or_empty(given.axis_labels[1]),
                            text_or_empty(given.axis_labels[2])},
            .serve_hosts = text_or_empty(given.serve_hosts),
            .serve_frame_origins = text_or_empty(given.serve_frame_origins),
            .comm = optional_from<Communicator>(given.comm)};
}

RecordOptions record_options_of(const transom_record_options& given) {
    const RecordOptions defaults;
    return {.width = given.width,
            .height = given.height,
            .fps = nonzero_or(given.fps, defaults.fps),
            .quality = optional_from<int>(given.quality).value_or(defaults.quality)};
}

} // namespace

transom_status transom_viewer_create(transom_bridge* bridge, const transom_viewer_options* options,
                                     transom_viewer** viewer) {
    return store_handle(__func__, viewer, [&] {
        const auto given = read_optional_struct(options, "options");
        const ViewerOptions converted = viewer_options_of(given);
        return transom_viewer{Viewer(non_null(bridge, "bridge").bridge, converted)};
    });
}

void transom_viewer_destroy(transom_viewer* viewer) {
    delete viewer;
}

transom_status transom_viewer_is_open(const transom_viewer* viewer, transom_bool* open) {
    return store_value(__func__, open, [&] { return viewer_of(viewer).is_open(); });
}

transom_status transom_viewer_is_headless(const transom_viewer* viewer, transom_bool* headless) {
    return store_value(__func__, headless, [&] { return viewer_of(viewer).is_headless(); });
}

transom_status transom_viewer_url(const transom_viewer* viewer, const char** url) {
    return store_value(__func__, url, [&] { return viewer_of(viewer).url().c_str(); });
}

transom_status transom_viewer_close(transom_viewer* viewer) {
    return guard(__func__, [&] { viewer_of(viewer).close(); });
}

transom_status transom_viewer_wait(transom_viewer* viewer) {
    return guard(__func__, [&] { viewer_of(viewer).wait(); });
}

transom_status transom_viewer_poll(transom_viewer* viewer) {
    return guard(__func__, [&] { viewer_of(viewer).poll(); });
}

transom_status transom_viewer_capture(transom_viewer* viewer, transom_picture** picture) {
    return store_handle(__func__, picture, [&] { return viewer_of(viewer).capture(); });
}

transom_status transom_viewer_capture_at(transom_viewer* viewer, int32_t width, int32_t height,
                                         transom_picture** picture) {
    return store_handle(__func__, picture,
                        [&] { return viewer_of(viewer).capture(width, height); });
}

transom_status transom_viewer_screenshot(transom_viewer* viewer, const char* path, int32_t width,
                                         int32_t height) {
    return guard(__func__,
                 [&] { viewer_of(viewer).screenshot(required_text(path, "path"), width, height); });
}

transom_status transom_viewer_screenshot_transparent(transom_viewer* viewer, const char* path,
                                                     int32_t width, int32_t height) {
    return guard(__func__, [&] {
        viewer_of(viewer).screenshot(required_text(path, "path"), width, height, true);
    });
}

transom_status transom_viewer_set_caption(transom_viewer* viewer, const char* text) {
    return guard(__func__, [&] { viewer_of(viewer).set_caption(text_or_empty(text)); });
}

transom_status transom_viewer_save(transom_viewer* viewer, const char* folder) {
    return guard(__func__, [&] { viewer_of(viewer).save(required_text(folder, "folder")); });
}

transom_status transom_picture_get_info(const transom_picture* picture,
                                        transom_picture_info* info) {
    return store_struct(__func__, info, [&] {
        const Picture& object = non_null(picture, "picture").picture;
        return transom_picture_info{
            .width = object.width, .height = object.height, .rgba = object.rgba.data()};
    });
}

void transom_picture_destroy(transom_picture* picture) {
    delete picture;
}

transom_status transom_viewer_record(transom_viewer* viewer, const char* path,
                                     const transom_record_options* options,
                                     transom_recording** recording) {
    return store_handle(__func__, recording, [&] {
        const auto given = read_optional_struct(options, "options");
        const RecordOptions converted = record_options_of(given);
        return viewer_of(viewer).record(required_text(path, "path"), converted);
    });
}

transom_status transom_recording_add_frame(transom_recording* recording) {
    return guard(__func__, [&] { non_null(recording, "recording").recording.add_frame(); });
}

transom_status transom_recording_finish(transom_recording* recording) {
    return guard(__func__, [&] { non_null(recording, "recording").recording.finish(); });
}

void transom_recording_destroy(transom_recording* recording) {
    delete recording;
}
