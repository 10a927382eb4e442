// Viewers and their pictures in C. A viewer is safe to use from any thread.
#pragma once

#include <transom/c/base.h>
#include <transom/c/communicator.h>

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

typedef struct transom_viewer_options {
    uint64_t struct_size;
    /// Null: "Transom".
    const char* title;
    /// In pixels when headless, and otherwise in screen units. Zero: 1280 and 720.
    int32_t width;
    int32_t height;
    /// By default a window, unless there is no display or the viewer is a web page.
    transom_choice headless;
    /// Leaves out colour bars, plots, the caption, errors and the control panel.
    transom_bool no_ui;
    /// For an application that uses GLFW itself: make, poll and destroy the viewer on the thread
    /// that makes the GLFW calls.
    transom_bool manual_events;
    /// The most pictures drawn in a second; zero draws as fast as the device can. Null: 60.
    const double* max_fps;
    /// A port, or 0 for any free one, on which the viewer is a web page. Null: as TRANSOM_SERVE
    /// says.
    const int32_t* serve;
    /// Where that listens. Null: on the loopback address.
    const char* serve_address;
    /// The share of the compute device that watching may take while the simulation wants it, from
    /// 0.001 to 1, which is no limit. Null: as TRANSOM_BUDGET says, or else 0.1.
    const double* budget;
    /// Leaves the edges of geometry jagged.
    transom_bool no_antialias;
    /// Ticks round 2D panels, and a box and a triad in 3D ones.
    transom_bool axes;
    /// Red, green and blue from 0 to 1. Null: nearly black.
    const float* background;
    /// The titles of the axes, such as "x (m)". Null: x, y and z.
    const char* axis_labels[3];
    /// The host names under which a proxy passes requests on to the page, with commas between them.
    /// Null: as TRANSOM_SERVE_HOSTS says, or else none.
    const char* serve_hosts;
    /// The sites that may show the page in a frame, such as "https://hub.example.org" or "self".
    /// Null: as TRANSOM_SERVE_FRAME_ORIGINS says, or else none.
    const char* serve_frame_origins;
    /// From `transom_mpi` of <transom/mpi.h>. Makes one viewer of all these ranks, each of which
    /// adds the same layers with its own part of the data. docs/ranks.md lists the calls that are
    /// then collective. Null: this process alone.
    const transom_communicator* comm;
} transom_viewer_options;

/// A window or a headless target, drawn by a thread of its own. `options` may be null.
TRANSOM_C_API transom_status transom_viewer_create(transom_bridge* bridge,
                                                   const transom_viewer_options* options,
                                                   transom_viewer** viewer);
/// Closes it and waits for its thread. A recording of it can then only be finished.
TRANSOM_C_API void transom_viewer_destroy(transom_viewer* viewer);

/// False once the user, the program or an error has closed the viewer. Never blocks.
TRANSOM_C_API transom_status transom_viewer_is_open(const transom_viewer* viewer,
                                                    transom_bool* open);
/// Whether it has no window, nor a page in place of the one that it would have had.
TRANSOM_C_API transom_status transom_viewer_is_headless(const transom_viewer* viewer,
                                                        transom_bool* headless);
/// The page's address, with its token; empty if there is none. Valid until the viewer is destroyed.
TRANSOM_C_API transom_status transom_viewer_url(const transom_viewer* viewer, const char** url);
/// Takes the window and the page away, and stops drawing. Later frames and captures succeed.
TRANSOM_C_API transom_status transom_viewer_close(transom_viewer* viewer);
/// Blocks until the user closes the viewer, and returns at once if it has no window and no page.
TRANSOM_C_API transom_status transom_viewer_wait(transom_viewer* viewer);
/// With `manual_events`, handles pending window events. Otherwise it does nothing.
TRANSOM_C_API transom_status transom_viewer_poll(transom_viewer* viewer);

typedef struct transom_picture_info {
    uint64_t struct_size;
    int32_t width;
    int32_t height;
    /// Four bytes a pixel, top row first, with no padding. Valid until the picture is destroyed.
    const uint8_t* rgba;
} transom_picture_info;

/// Draws the last frame published before the call, or a newer one, and waits for that.
TRANSOM_C_API transom_status transom_viewer_capture(transom_viewer* viewer,
                                                    transom_picture** picture);
/// The same at any size, and without the control panel. A side of zero keeps the viewer's aspect.
TRANSOM_C_API transom_status transom_viewer_capture_at(transom_viewer* viewer, int32_t width,
                                                       int32_t height, transom_picture** picture);
/// Saves such a capture to a ".png" file, which appears whole or not at all.
TRANSOM_C_API transom_status transom_viewer_screenshot(transom_viewer* viewer, const char* path,
                                                       int32_t width, int32_t height);
/// The same with alpha in place of the background.
TRANSOM_C_API transom_status transom_viewer_screenshot_transparent(transom_viewer* viewer,
                                                                   const char* path, int32_t width,
                                                                   int32_t height);

/// A line above the picture, such as the time. It goes with this thread's open frame, or with none
/// the last that was published, and with later ones until it is set again. At most 256 bytes; null
/// or empty removes it.
TRANSOM_C_API transom_status transom_viewer_set_caption(transom_viewer* viewer, const char* text);

/// Writes all of the bridge's arrays, as they are in one frame, to ".npy" files in that folder.
/// They appear once all are whole, or not at all.
TRANSOM_C_API transom_status transom_viewer_save(transom_viewer* viewer, const char* folder);

TRANSOM_C_API transom_status transom_picture_get_info(const transom_picture* picture,
                                                      transom_picture_info* info);
TRANSOM_C_API void transom_picture_destroy(transom_picture* picture);

typedef struct transom_record_options {
    uint64_t struct_size;
    /// Zero: the viewer's. With one side given, the other keeps the viewer's aspect.
    int32_t width;
    int32_t height;
    /// Zero: 60. A GIF plays at 50 at most.
    double fps;
    /// Of an MP4, from 0 to 100. Null: 80.
    const int32_t* quality;
} transom_record_options;

/// To an ".mp4" or a ".gif" through ffmpeg, or to numbered ".png" files: "frame%04d.png".
/// `options` may be null. Use a recording from one thread at a time.
TRANSOM_C_API transom_status transom_viewer_record(transom_viewer* viewer, const char* path,
                                                   const transom_record_options* options,
                                                   transom_recording** recording);
/// Appends the last published frame, and never drops one. It waits until that is drawn.
TRANSOM_C_API transom_status transom_recording_add_frame(transom_recording* recording);
/// Waits until all is written, and closes the file.
TRANSOM_C_API transom_status transom_recording_finish(transom_recording* recording);
/// Finishes, and logs an error that nobody has been told of.
TRANSOM_C_API void transom_recording_destroy(transom_recording* recording);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
