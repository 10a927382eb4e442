// Widgets, plots, input and the camera in C. All of it is safe to use from any thread.
#pragma once

#include <transom/c/base.h>

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

/// Each makes a widget in the control panel, or defines the one of this name again. That keeps its
/// value if it is still valid, and older handles follow. A handle never waits for the viewer, and
/// keeps its last value once the viewer is gone.
TRANSOM_C_API transom_status transom_viewer_slider(transom_viewer* viewer, const char* name,
                                                   double value, double min, double max,
                                                   transom_widget** widget);
/// Its ends lie within 2^53 of zero.
TRANSOM_C_API transom_status transom_viewer_integer_slider(transom_viewer* viewer, const char* name,
                                                           int64_t value, int64_t min, int64_t max,
                                                           transom_widget** widget);
/// Logarithmic sliders. Their ends lie above zero.
TRANSOM_C_API transom_status transom_viewer_log_slider(transom_viewer* viewer, const char* name,
                                                       double value, double min, double max,
                                                       transom_widget** widget);
TRANSOM_C_API transom_status transom_viewer_integer_log_slider(transom_viewer* viewer,
                                                               const char* name, int64_t value,
                                                               int64_t min, int64_t max,
                                                               transom_widget** widget);
TRANSOM_C_API transom_status transom_viewer_checkbox(transom_viewer* viewer, const char* name,
                                                     transom_bool value, transom_widget** widget);
/// `rgb` is three numbers from 0 to 1.
TRANSOM_C_API transom_status transom_viewer_color(transom_viewer* viewer, const char* name,
                                                  const float* rgb, transom_widget** widget);
TRANSOM_C_API transom_status transom_viewer_button(transom_viewer* viewer, const char* name,
                                                   transom_widget** widget);
/// From 1 to 4,096 different options, of at most 256 bytes each. It starts at the first.
TRANSOM_C_API transom_status transom_viewer_choice(transom_viewer* viewer, const char* name,
                                                   const char* const* options, uint64_t count,
                                                   transom_widget** widget);
/// A line for the user to type, of at most 4,096 bytes. A null `value` is empty.
TRANSOM_C_API transom_status transom_viewer_entry(transom_viewer* viewer, const char* name,
                                                  const char* value, transom_widget** widget);
/// Shows a status of at most 4,096 bytes among the widgets. Call it again to change it.
TRANSOM_C_API transom_status transom_viewer_text(transom_viewer* viewer, const char* name,
                                                 const char* text);
/// Moves the widgets of these names under a heading that folds them away. `open` is how that
/// starts. An empty `name` takes them out of their groups.
TRANSOM_C_API transom_status transom_viewer_group(transom_viewer* viewer, const char* name,
                                                  const char* const* widgets, uint64_t count,
                                                  transom_bool open);
/// The widget stays in the control panel.
TRANSOM_C_API void transom_widget_destroy(transom_widget* widget);

/// Of a slider, of a checkbox as 0 or 1, or of a choice as its option's place from 0.
TRANSOM_C_API transom_status transom_widget_get(const transom_widget* widget, double* value);
/// Of a slider or a checkbox. A slider keeps it between its ends, and one of integers rounds it.
TRANSOM_C_API transom_status transom_widget_set(transom_widget* widget, double value);
TRANSOM_C_API transom_status transom_widget_get_color(const transom_widget* widget, float* rgb);
TRANSOM_C_API transom_status transom_widget_set_color(transom_widget* widget, const float* rgb);
/// An entry's text or a choice's option, written as `transom_layout_get_glsl` writes its own. A
/// `capacity` of 4,097 holds any.
TRANSOM_C_API transom_status transom_widget_get_text(const transom_widget* widget, char* text,
                                                     uint64_t capacity, uint64_t* length);
/// A choice takes only one of its options.
TRANSOM_C_API transom_status transom_widget_set_text(transom_widget* widget, const char* text);
/// Of a button: true once for each click.
TRANSOM_C_API transom_status transom_widget_pressed(transom_widget* widget, transom_bool* pressed);

/// Appends to a live curve.
TRANSOM_C_API transom_status transom_viewer_plot(transom_viewer* viewer, const char* name,
                                                 double value);
/// Appends the number in device memory once the stream has computed it, and does not wait for
/// that. It must stay valid until then. `stream` is required.
TRANSOM_C_API transom_status transom_viewer_plot_device(transom_viewer* viewer, const char* name,
                                                        const void* value, transom_scalar scalar,
                                                        const transom_stream* stream);

/// The next number of one of a plot's curves.
typedef struct transom_plot_value {
    uint64_t struct_size;
    /// Null or empty: the curve that `transom_viewer_plot` appends to.
    const char* curve;
    double value;
    /// Not null: a number in device memory counts in place of `value`. It needs `stream` and
    /// `scalar`, and is read as `transom_viewer_plot_device` reads its own.
    const void* address;
    const transom_stream* stream;
    /// A `transom_scalar`. It is wider so that no padding follows.
    int64_t scalar;
} transom_plot_value;

/// Appends to a plot's curves, of which it has at most 16. A curve whose step goes back forgets its
/// values from there on. A null `step` is the plot's last one, or the next if one of these curves
/// has a value there.
TRANSOM_C_API transom_status transom_viewer_plot_curves(transom_viewer* viewer, const char* name,
                                                        const transom_plot_value* values,
                                                        uint64_t count, const double* step);

typedef struct transom_mouse {
    uint64_t struct_size;
    /// In pixels from the picture's top left corner.
    float x;
    float y;
    int32_t panel;
    /// Presses on a widget do not count.
    transom_bool left;
    transom_bool right;
    transom_bool middle;
    /// In the data's coordinates. Over an image x counts columns and y rows.
    double position[3];
    /// Whether the cursor rests on an element of a layer, which the rest then describes.
    transom_bool hovering;
    /// How much of each of the next three is in use.
    uint32_t hovered_index_count;
    uint32_t hovered_value_count;
    uint32_t hovered_position_count;
    /// Along each axis of the array, less the one for channels.
    uint64_t hovered_index[6];
    /// The pixel, height, voxel or vector, or else the colour or scalar.
    double hovered_value[4];
    double hovered_position[4];
    /// The layer's name, cut to fit.
    char hovered_layer[256];
    /// In a viewer that spans ranks: whose element it is.
    int64_t hovered_rank;
} transom_mouse;

TRANSOM_C_API transom_status transom_viewer_get_mouse(const transom_viewer* viewer,
                                                      transom_mouse* mouse);
/// Takes the oldest click of the left button, with what was under it. If there is none, all of
/// `click` is zero, and otherwise `left` is set. A drag is no click. The last 256 are kept.
TRANSOM_C_API transom_status transom_viewer_take_click(transom_viewer* viewer,
                                                       transom_mouse* click);
/// A key is "a" to "z", "0" to "9", "f1" to "f12", "space", "enter", "escape", "tab",
/// "backspace", "delete", "home", "end", "left", "right", "up", "down", "shift", "control" or
/// "alt".
TRANSOM_C_API transom_status transom_viewer_key_down(const transom_viewer* viewer, const char* key,
                                                     transom_bool* down);
/// True once for each press.
TRANSOM_C_API transom_status transom_viewer_key_pressed(transom_viewer* viewer, const char* key,
                                                        transom_bool* pressed);

/// As the control panel's buttons do. While paused, frames wait to begin, and a step lets one do
/// so.
TRANSOM_C_API transom_status transom_viewer_pause(transom_viewer* viewer, transom_bool paused);
TRANSOM_C_API transom_status transom_viewer_step(transom_viewer* viewer);
TRANSOM_C_API transom_status transom_viewer_is_paused(const transom_viewer* viewer,
                                                      transom_bool* paused);

typedef int32_t transom_camera_mode;
enum {
    TRANSOM_CAMERA_MODE_UNCHANGED = 0,
    /// Pan and zoom where all layers are 2D, and orbit otherwise.
    TRANSOM_CAMERA_MODE_AUTOMATIC = 1,
    TRANSOM_CAMERA_MODE_ORBIT = 2,
    TRANSOM_CAMERA_MODE_FLY = 3,
    TRANSOM_CAMERA_MODE_PAN_ZOOM = 4
};

/// What is zero stays as it is. With neither `position` nor `target`, it still frames the data.
typedef struct transom_camera_options {
    uint64_t struct_size;
    int32_t panel;
    transom_camera_mode mode;
    /// Vertical, in degrees.
    float field_of_view;
    /// If orthographic, how much of the world lies between the top edge and the bottom one.
    float span;
    /// No leaves the left button to the program.
    transom_choice left_drag;
    /// Three numbers each.
    const float* position;
    const float* target;
    const float* up;
    /// In double precision. Give each in place of the float member of its name.
    const double* position64;
    const double* target64;
    double span64;
} transom_camera_options;

/// A panel's camera as it is now. It never waits for the viewer.
TRANSOM_C_API transom_status transom_viewer_get_camera(const transom_viewer* viewer, int32_t panel,
                                                       transom_convention convention,
                                                       transom_camera* camera);
TRANSOM_C_API transom_status transom_viewer_set_camera(transom_viewer* viewer,
                                                       const transom_camera_options* options);
/// Takes the pose and all intrinsics. The camera's picture is fitted into the panel.
TRANSOM_C_API transom_status transom_viewer_adopt_camera(transom_viewer* viewer, int32_t panel,
                                                         const transom_camera* camera);

/// `groups` has a number for each of the first `count` panels, of at most 16. Those with the same
/// number share one camera, at first that of the lowest, and zero leaves a panel unlinked. It
/// replaces all earlier links, so a count of zero unlinks.
TRANSOM_C_API transom_status transom_viewer_link_panels(transom_viewer* viewer,
                                                        const int32_t* groups, uint64_t count);

/// Panels fill the rows from the top left, in the order of their numbers.
typedef struct transom_panel_options {
    uint64_t struct_size;
    /// Zero: as many as the panels need. Each is at most 16, and so is their product. Panels that
    /// do not fit get more rows.
    int32_t rows;
    int32_t columns;
    /// For each panel from 0 on: at most 16, of 256 bytes each. Null or empty: the name of the
    /// panel's first visible layer, if there are several panels.
    const char* const* titles;
    uint64_t title_count;
} transom_panel_options;

/// Replaces the panels' rows, columns and titles. Null goes back to the defaults.
TRANSOM_C_API transom_status transom_viewer_arrange_panels(transom_viewer* viewer,
                                                           const transom_panel_options* options);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
