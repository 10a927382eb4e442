// The main job in C: publish an array, capture it, and check the pixels.
#include <transom/transom.h>

#include <stdio.h>
#include <stdlib.h>

static void check(transom_status status) {
    if (status != TRANSOM_OK) {
        printf("Failed: %s\n", transom_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    transom_bridge* bridge;
    check(transom_bridge_create(NULL, &bridge));
    const transom_array_options layout = {.struct_size = sizeof layout,
                                          .name = "pixels",
                                          .shape = {3, {8, 8, 3}},
                                          .element = {.scalar = TRANSOM_SCALAR_U8}};
    transom_array* pixels;
    check(transom_array_create(bridge, &layout, &pixels));
    const transom_viewer_options options = {.struct_size = sizeof options,
                                            .width = 8,
                                            .height = 8,
                                            .headless = TRANSOM_CHOICE_YES,
                                            .no_ui = 1};
    transom_viewer* viewer;
    check(transom_viewer_create(bridge, &options, &viewer));
    const transom_image image = {.struct_size = sizeof image, .pixels = pixels};
    check(transom_viewer_add_image(viewer, &image, NULL));

    transom_frame* frame;
    void* bytes;
    check(transom_frame_begin(bridge, NULL, &frame));
    check(transom_frame_write(frame, pixels, &bytes));
    for (int at = 0; at < 192; ++at) {
        ((uint8_t*)bytes)[at] = (uint8_t)at;
    }
    check(transom_frame_publish(frame, NULL));
    transom_frame_destroy(frame);

    transom_picture* picture;
    transom_picture_info info = {.struct_size = sizeof info};
    check(transom_viewer_capture(viewer, &picture));
    check(transom_picture_get_info(picture, &info));
    for (int at = 0; at < 192; ++at) {
        if (info.rgba[at / 3 * 4 + at % 3] != at) {
            printf("Failed: pixel %d is wrong\n", at / 3);
            return EXIT_FAILURE;
        }
    }
    transom_picture_destroy(picture);
    transom_viewer_destroy(viewer);
    transom_array_destroy(pixels);
    transom_bridge_destroy(bridge);
    return 0;
}
