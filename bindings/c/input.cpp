// The mouse, keys, pausing and the camera.
#include "handles.hpp"

using namespace transom;
using namespace transom::c;

namespace {

constexpr std::array<std::optional<CameraMode>, 5> camera_modes = {
    std::nullopt, CameraMode::automatic, CameraMode::orbit, CameraMode::fly, CameraMode::pan_zoom};

template <class From, class To, std::size_t N>
std::uint32_t copy_what_fits(const std::vector<From>& from, To (&to)[N]) {
    const std::size_t count = std::min(from.size(), N);
    std::copy_n(from.begin(), count, to);
    return static_cast<std::uint32_t>(count);
}

std::optional<std::array<float, 3>> maybe_three(const float* given) {
    return given != nullptr ? std::optional(three(given, "")) : std::nullopt;
}

std::optional<float> unless_zero(float given) {
    return given != 0 ? std::optional(given) : std::nullopt;
}

} // namespace

transom_status transom_viewer_get_mouse(const transom_viewer* viewer, transom_mouse* mouse) {
    return fill(__func__, mouse, [&] {
        const Mouse now = viewer_of(viewer).mouse();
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
            result.hovered_position_count =
                copy_what_fits(picked->position, result.hovered_position);
            give_text(picked->layer, result.hovered_layer, sizeof(result.hovered_layer), nullptr);
        }
        return result;
    });
}

transom_status transom_viewer_key_down(const transom_viewer* viewer, const char* key,
                                       transom_bool* down) {
    return answer(__func__, down, [&] { return viewer_of(viewer).key_down(text(key, "key")); });
}

transom_status transom_viewer_key_pressed(transom_viewer* viewer, const char* key,
                                          transom_bool* pressed) {
    return answer(__func__, pressed,
                  [&] { return viewer_of(viewer).key_pressed(text(key, "key")); });
}

transom_status transom_viewer_pause(transom_viewer* viewer, transom_bool paused) {
    return guard(__func__, [&] { viewer_of(viewer).pause(paused != 0); });
}

transom_status transom_viewer_step(transom_viewer* viewer) {
    return guard(__func__, [&] { viewer_of(viewer).step(); });
}

transom_status transom_viewer_is_paused(const transom_viewer* viewer, transom_bool* paused) {
    return answer(__func__, paused, [&] { return viewer_of(viewer).is_paused(); });
}

transom_status transom_viewer_get_camera(const transom_viewer* viewer, int32_t panel,
                                         transom_convention convention, transom_camera* camera) {
    return fill(__func__, camera, [&] {
        const Camera now =
            viewer_of(viewer).camera(choose(conventions, convention, "convention"), panel);
        transom_camera result = {.fx = now.fx,
                                 .fy = now.fy,
                                 .cx = now.cx,
                                 .cy = now.cy,
                                 .width = now.width,
                                 .height = now.height,
                                 .convention = constant_of(conventions, now.convention),
                                 .orthographic = now.orthographic,
                                 .version = now.version};
        std::ranges::copy(now.view, result.view);
        std::ranges::copy(now.projection, result.projection);
        std::ranges::copy(now.position, result.position);
        return result;
    });
}

transom_status transom_viewer_set_camera(transom_viewer* viewer,
                                         const transom_camera_options* options) {
    return guard(__func__, [&] {
        const auto given = read(options, "options");
        viewer_of(viewer).set_camera({.position = maybe_three(given.position),
                                      .target = maybe_three(given.target),
                                      .up = maybe_three(given.up),
                                      .field_of_view = unless_zero(given.field_of_view),
                                      .mode = choose(camera_modes, given.mode, "mode"),
                                      .span = unless_zero(given.span),
                                      .left_drag = choose(choices, given.left_drag, "left_drag"),
                                      .panel = given.panel});
    });
}

transom_status transom_viewer_adopt_camera(transom_viewer* viewer, int32_t panel,
                                           const transom_camera* camera) {
    return guard(__func__,
                 [&] { viewer_of(viewer).set_camera(convert(read(camera, "camera")), panel); });
}
