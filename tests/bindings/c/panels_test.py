"""Linking and arranging panels, and a batch of images."""

import ctypes

from calls import BLACK, INVALID, WHITE, Case, call, floats, get, numbers, struct


class Panels(Case):
    def test_panels_with_one_number_share_a_camera(self):
        def moved_with_the_first(x):
            options = struct("camera_options", position=floats(x, 0, 5), target=floats(0, 0, 0))
            call("viewer_set_camera", self.viewer, options)
            cameras = [get("viewer_get_camera", self.viewer, panel, 0) for panel in range(4)]
            return [camera.position[0] == x for camera in cameras]

        call("viewer_link_panels", self.viewer, numbers(ctypes.c_int32, 7, 0, 7, 0), 4)
        self.assertEqual(moved_with_the_first(1), [True, False, True, False])
        call("viewer_link_panels", self.viewer, None, 0)
        self.assertEqual(moved_with_the_first(2), [True, False, False, False])
        one = numbers(ctypes.c_int32, 1)
        self.refused(INVALID, "at most 16", call, "viewer_link_panels", self.viewer, one, 17)
        self.refused(INVALID, "null", call, "viewer_link_panels", self.viewer, None, 2)

    def test_rows_columns_and_titles(self):
        def size_with(options):
            call("viewer_arrange_panels", self.viewer, options)
            camera = get("viewer_get_camera", self.viewer, 0, 0)
            return camera.width, camera.height

        self.assertEqual(size_with(struct("panel_options", rows=4, columns=2)), (32, 16))
        self.assertEqual(size_with(None), (64, 64))
        titles = numbers(ctypes.c_char_p, None, b"\xff" * 257)
        options = struct("panel_options", titles=titles, title_count=2)
        self.refused("FAILED", "panel 1 has 257 bytes", size_with, options)
        options.title_count = 2**40
        self.refused(INVALID, "at most 16", size_with, options)

    def test_a_batch_has_its_columns(self):
        pixels = self.array([2, 1, 1], numbers(ctypes.c_uint8, 0, 255), scalar="SCALAR_U8")
        self.add("image", pixels=pixels, channels="CHANNELS_NONE", columns=1)
        self.assertEqual([self.pixel(32, 16), self.pixel(32, 48)], [BLACK, WHITE])
        self.refused(INVALID, "columns", self.add, "image", pixels=pixels, columns=2**32)
