// The wave in C99, computed on the CPU. Given the path of a PNG, it runs headless and saves that.
#include <transom/transom.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { grid = 256, headless_steps = 5 };

static void check(transom_status status) {
    if (status != TRANSOM_OK) {
        fprintf(stderr, "%s\n", transom_last_error());
        exit(EXIT_FAILURE);
    }
}

static void wave(float* height, double phase) {
    for (int row = 0; row < grid; ++row) {
        for (int column = 0; column < grid; ++column) {
            const double radius = hypot(row - grid / 2.0, column - grid / 2.0) / grid;
            height[row * grid + column] = (float)(sin(40 * radius - phase) * exp(-4 * radius));
        }
    }
}

static void publish(transom_bridge* bridge, const transom_array* height, double phase) {
    transom_frame* frame;
    void* data;
    check(transom_frame_begin(bridge, NULL, &frame));
    check(transom_frame_write(frame, height, &data));
    wave(data, phase);
    check(transom_frame_publish(frame, NULL));
    transom_frame_destroy(frame);
}

int main(int argc, char** argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fprintf(stderr, "Usage: %s [FILE.png]\n", argv[0]);
        return 2;
    }
    const char* path = argc == 2 ? argv[1] : NULL;

    // Lockstep pacing draws every frame, so the display sets this loop's speed. To compute on a
    // GPU, add .stream = {TRANSOM_BACKEND_CUDA, your_stream}.
    const transom_bridge_options bridge_options = {.struct_size = sizeof bridge_options,
                                                   .pacing = TRANSOM_PACING_LOCKSTEP};
    transom_bridge* bridge;
    check(transom_bridge_create(&bridge_options, &bridge));

    const transom_array_options array_options = {.struct_size = sizeof array_options,
                                                 .name = "height",
                                                 .shape = {2, {grid, grid}},
                                                 .element = {.scalar = TRANSOM_SCALAR_F32}};
    transom_array* height;
    check(transom_array_create(bridge, &array_options, &height));

    const transom_viewer_options viewer_options = {.struct_size = sizeof viewer_options,
                                                   .title = "wave",
                                                   .headless = path ? TRANSOM_CHOICE_YES
                                                                    : TRANSOM_CHOICE_DEFAULT};
    transom_viewer* viewer;
    check(transom_viewer_create(bridge, &viewer_options, &viewer));

    const transom_surface surface = {.struct_size = sizeof surface,
                                     .height = height,
                                     .range_min = &(double){-1},
                                     .range_max = &(double){1}};
    check(transom_viewer_add_surface(viewer, &surface, NULL));
    transom_widget* slider;
    check(transom_viewer_slider(viewer, "speed", 1, 0, 4, &slider));

    transom_bool headless;
    transom_bool open = 1;
    check(transom_viewer_is_headless(viewer, &headless));
    double phase = 0;
    for (long step = 0; open && !(headless && step == headless_steps); ++step) {
        double speed;
        check(transom_widget_get(slider, &speed));
        phase += 0.1 * speed;
        publish(bridge, height, phase);
        check(transom_viewer_is_open(viewer, &open));
    }
    if (path) {
        check(transom_viewer_screenshot(viewer, path, 0, 0));
    }

    transom_widget_destroy(slider);
    transom_viewer_destroy(viewer);
    transom_array_destroy(height);
    transom_bridge_destroy(bridge);
    return 0;
}
