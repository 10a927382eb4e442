"""Linking and arranging panels."""

import ctypes

from calls import INVALID, Case, call, floats, get, numbers, struct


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
