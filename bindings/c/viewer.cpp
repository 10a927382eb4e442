#include "handles.hpp"

using namespace transom;
using namespace transom::c;

transom_status transom_viewer_create(transom_bridge* bridge, const transom_viewer_options* options,
                                     transom_viewer** viewer) {
    return create(__func__, viewer, [&] {
        const auto given = read_or_default(options, "options");
        const ViewerOptions usual;
        const ViewerOptions chosen = {
            .title = given.title != nullptr ? given.title : usual.title,
            .width = nonzero_or(given.width, usual.width),
            .height = nonzero_or(given.height, usual.height),
            .headless = choose(choices, given.headless, "headless"),
            .ui = given.no_ui == 0,
            .max_fps = maybe<double>(given.max_fps).value_or(usual.max_fps),
            .serve = maybe<int>(given.serve),
            .manual_events = given.manual_events != 0,
            .serve_address = given.serve_address != nullptr ? given.serve_address : "",
            .budget = maybe<double>(given.budget)};
        return transom_viewer{Viewer(need(bridge, "bridge").bridge, chosen)};
    });
}

void transom_viewer_destroy(transom_viewer* viewer) {
    delete viewer;
}

transom_status transom_viewer_is_open(const transom_viewer* viewer, transom_bool* open) {
    return answer(__func__, open, [&] { return viewer_of(viewer).is_open(); });
}

transom_status transom_viewer_is_headless(const transom_viewer* viewer, transom_bool* headless) {
    return answer(__func__, headless, [&] { return viewer_of(viewer).is_headless(); });
}

transom_status transom_viewer_url(const transom_viewer* viewer, const char** url) {
    return answer(__func__, url, [&] { return viewer_of(viewer).url().c_str(); });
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
    return create(__func__, picture, [&] { return viewer_of(viewer).capture(); });
}

transom_status transom_viewer_capture_at(transom_viewer* viewer, int32_t width, int32_t height,
                                         transom_picture** picture) {
    return create(__func__, picture, [&] { return viewer_of(viewer).capture(width, height); });
}

transom_status transom_viewer_screenshot(transom_viewer* viewer, const char* path, int32_t width,
                                         int32_t height) {
    return guard(__func__,
                 [&] { viewer_of(viewer).screenshot(text(path, "path"), width, height); });
}

transom_status transom_picture_get_info(const transom_picture* picture,
                                        transom_picture_info* info) {
    return fill(__func__, info, [&] {
        const Picture& own = need(picture, "picture").picture;
        return transom_picture_info{
            .width = own.width, .height = own.height, .rgba = own.rgba.data()};
    });
}

void transom_picture_destroy(transom_picture* picture) {
    delete picture;
}

transom_status transom_viewer_record(transom_viewer* viewer, const char* path,
                                     const transom_record_options* options,
                                     transom_recording** recording) {
    return create(__func__, recording, [&] {
        const auto given = read_or_default(options, "options");
        const RecordOptions usual;
        const RecordOptions chosen = {.width = given.width,
                                      .height = given.height,
                                      .fps = nonzero_or(given.fps, usual.fps),
                                      .quality = maybe<int>(given.quality).value_or(usual.quality)};
        return viewer_of(viewer).record(text(path, "path"), chosen);
    });
}

transom_status transom_recording_add_frame(transom_recording* recording) {
    return guard(__func__, [&] { need(recording, "recording").recording.add_frame(); });
}

transom_status transom_recording_finish(transom_recording* recording) {
    return guard(__func__, [&] { need(recording, "recording").recording.finish(); });
}

void transom_recording_destroy(transom_recording* recording) {
    delete recording;
}
