// The mouse, keys, pausing and the camera.
#include "handles.hpp"

using namespace transom;
using namespace transom::c;

namespace {

constexpr std::array<std::optional<CameraMode>, 5> camera_modes = {
    std::nullopt, CameraMode::automatic, CameraMode::orbit, CameraMode::fly, CameraMode::pan_zoom};

void check_not_both(bool has_float, bool has_double, const std::string& name) {
    if (has_float && has_double) {
        throw_invalid("options", "has both " + name + " and " + name + "64; give one of them");
    }
}

std::optional<Coordinates> coordinates_of(const float* floats, const double* doubles,
                                          const char* name) {
    check_not_both(floats != nullptr, doubles != nullptr, name);
    if (doubles != nullptr) {
        return Coordinates(doubles[0], doubles[1], doubles[2]);
    }
    return floats != nullptr ? std::optional<Coordinates>(vec3_from(floats, name)) : std::nullopt;
}

template <class Number>
std::optional<Number> unless_zero(Number given) {
    return given != 0 ? std::optional(given) : std::nullopt;
}

CameraOptions camera_options_of(const transom_camera_options& given) {
    check_not_both(given.span != 0, given.span64 != 0, "span");
    return {.position = coordinates_of(given.position, given.position64, "position"),
            .target = coordinates_of(given.target, given.target64, "target"),
            .up = coordinates_of(given.up, nullptr, "up"),
            .field_of_view = unless_zero(given.field_of_view),
            .mode = from_constant(camera_modes, given.mode, "mode"),
            .span = unless_zero(nonzero_or<double>(given.span64, given.span)),
            .left_drag = from_constant(choices, given.left_drag, "left_drag"),
            .panel = given.panel};
}

transom_mouse mouse_of(const Mouse& now) {
    transom_mouse result = {.x = now.x,
                            .y = now.y,
                            .panel = now.panel,
                            .left = now.left,
                            .right = now.right,
                            .middle = now.middle,
                            .hovering = now.hovered.has_value()};
    std::ranges::copy(now.position, result.position);
    if (const auto& picked = now.hovered) {
        result.hovered_index_count = copy_what_fits(picked->index, result.hovered_index);
        result.hovered_value_count = copy_what_fits(picked->value, result.hovered_value);
        result.hovered_position_count = copy_what_fits(picked->position, result.hovered_position);
        result.hovered_rank = picked->rank;
        copy_text(picked->layer, result.hovered_layer, sizeof(result.hovered_layer), nullptr);
    }
    return result;
}

} // namespace

transom_status transom_viewer_get_mouse(const transom_viewer* viewer, transom_mouse* mouse) {
    return store_struct(__func__, mouse, [&] { return mouse_of(viewer_of(viewer).mouse()); });
}

transom_status transom_viewer_take_click(transom_viewer* viewer, transom_mouse* click) {
    return store_struct(__func__, click,
                        [&] { return mouse_of(viewer_of(viewer).clicked().value_or(Mouse())); });
}

transom_status transom_viewer_key_down(const transom_viewer* viewer, const char* key,
                                       transom_bool* down) {
    return store_value(__func__, down,
                       [&] { return viewer_of(viewer).key_down(required_text(key, "key")); });
}

transom_status transom_viewer_key_pressed(transom_viewer* viewer, const char* key,
                                          transom_bool* pressed) {
    return store_value(__func__, pressed,
                       [&] { return viewer_of(viewer).key_pressed(required_text(key, "key")); });
}

transom_status transom_viewer_pause(transom_viewer* viewer, transom_bool paused) {
    return guard(__func__, [&] { viewer_of(viewer).pause(paused != 0); });
}

transom_status transom_viewer_step(transom_viewer* viewer) {
    return guard(__func__, [&] { viewer_of(viewer).step(); });
}

transom_status transom_viewer_is_paused(const transom_viewer* viewer, transom_bool* paused) {
    return store_value(__func__, paused, [&] { return viewer_of(viewer).is_paused(); });
}

transom_status transom_viewer_get_camera(const transom_viewer* viewer, int32_t panel,
                                         transom_convention convention, transom_camera* camera) {
    return store_struct(__func__, camera, [&] {
        const Camera now =
            viewer_of(viewer).camera(from_constant(conventions, convention, "convention"), panel);
        transom_camera result = {.fx = now.fx,
                                 .fy = now.fy,
                                 .cx = now.cx,
                                 .cy = now.cy,
                                 .width = now.width,
                                 .height = now.height,
                                 .convention = to_constant(conventions, now.convention),
                                 .orthographic = now.orthographic,
                                 .version = now.version,
                                 .fx64 = now.fx64,
                                 .fy64 = now.fy64,
                                 .cx64 = now.cx64,
                                 .cy64 = now.cy64};
        std::ranges::copy(now.view, result.view);
        std::ranges::copy(now.projection, result.projection);
        std::ranges::copy(now.position, result.position);
        std::ranges::copy(now.view64, result.view64);
        std::ranges::copy(now.projection64, result.projection64);
        std::ranges::copy(now.position64, result.position64);
        std::ranges::copy(now.reported, result.reported);
        return result;
    });
}

transom_status transom_viewer_set_camera(transom_viewer* viewer,
                                         const transom_camera_options* options) {
    return guard(__func__, [&] {
        const auto given = read_struct(options, "options");
        viewer_of(viewer).set_camera(camera_options_of(given));
    });
}

transom_status transom_viewer_adopt_camera(transom_viewer* viewer, int32_t panel,
                                           const transom_camera* camera) {
    return guard(__func__, [&] {
        viewer_of(viewer).set_camera(convert(read_struct(camera, "camera")), panel);
    });
}
