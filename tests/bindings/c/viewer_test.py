"""A viewer's widgets, input, camera and output."""

import ctypes
import math
import tempfile
from pathlib import Path

from calls import INVALID, Case, call, constant, doubles, floats, get, listed, shape, struct


def png_size(path):
    start = Path(path).read_bytes()
    return int.from_bytes(start[16:20], "big"), int.from_bytes(start[20:24], "big")


class Steering(Case):
    def widget(self, kind, *arguments):
        return self.own("widget", "viewer_" + kind, self.viewer, kind, *arguments)

    def test_sliders_and_checkboxes(self):
        for kind, arguments, changes in [
            ("slider", (1, 0, 4), [(2.5, 2.5), (9, 4)]),
            ("integer_slider", (1, -5, 5), [(2.6, 3), (-math.inf, -5)]),
            ("checkbox", (1,), [(0, 0), (7, 1)]),
        ]:
            widget, same = self.widget(kind, *arguments), self.widget(kind, *arguments)
            self.assertEqual(get("widget_get", widget), 1)
            for given, kept in changes:
                call("widget_set", widget, given)
                self.assertEqual(get("widget_get", same), kept)
            self.refused(INVALID, "NaN", call, "widget_set", widget, math.nan)
            self.refused(INVALID, "a button", get, "widget_pressed", widget)

    def test_an_integer_slider_names_its_limit(self):
        for ends in [(0, 2**53 + 1), (-(2**63), 0)]:
            self.refused(INVALID, r"within 2\^53", self.widget, "integer_slider", 0, *ends)
        self.widget("integer_slider", 0, -(2**53), 2**53)

    def test_logarithmic_sliders(self):
        for kind, kept in [("log_slider", 2.5), ("integer_log_slider", 3)]:
            self.refused("FAILED", "above zero", self.widget, kind, 1, 0, 100)
            widget = self.widget(kind, 1, 1, 100)
            call("widget_set", widget, 2.5)
            self.assertEqual(get("widget_get", widget), kept)

    def test_choices_entries_texts_and_groups(self):
        def texts(*each):
            return (ctypes.c_char_p * len(each))(*each), len(each)

        def text_of(widget):
            room = ctypes.create_string_buffer(4097)
            call("widget_get_text", widget, room, len(room), None)
            return room.value.decode()

        choice, entry = self.widget("choice", *texts(b"a", b"b")), self.widget("entry", None)
        self.assertEqual((text_of(choice), text_of(entry)), ("a", ""))
        call("widget_set_text", choice, "b")
        call("widget_set_text", entry, "é" * 2048)
        self.assertEqual((get("widget_get", choice), text_of(entry)), (1, "é" * 2048))
        self.refused("FAILED", "no option", call, "widget_set_text", choice, "c")
        self.refused(INVALID, "null", self.widget, "choice", *texts(b"a", None))
        self.refused(INVALID, "an entry or a choice", text_of, self.widget("button"))

        group = ("viewer_group", self.viewer, "all", *texts(b"entry", b"state"), 1)
        self.refused("FAILED", 'no widget "state"', call, *group)
        call("viewer_text", self.viewer, "state", "warming up")
        call(*group)

    def test_colours_and_buttons(self):
        color, rgb = self.widget("color", floats(1, 0, 0)), floats(0, 0, 0)
        call("widget_set_color", color, floats(0.25, 0.5, 1))
        call("widget_get_color", color, rgb)
        self.assertEqual(list(rgb), [0.25, 0.5, 1])
        self.assertFalse(get("widget_pressed", self.widget("button")))
        self.refused(INVALID, "a slider", get, "widget_get", color)

    def test_plots_are_drawn(self):
        options = struct("viewer_options", width=400, height=300, headless="CHOICE_YES")
        viewer = self.own("viewer", "viewer_create", self.bridge, options)

        def picture():
            info = get("picture_get_info", self.own("picture", "viewer_capture", viewer))
            return ctypes.string_at(info.rgba, 400 * 300 * 4)

        before, value = picture(), floats(2)
        call("viewer_plot", viewer, "loss", 1)
        call("viewer_plot_device", viewer, "loss", value, constant("SCALAR_F32"), struct("stream"))
        self.assertTrue(picture() != before)
        untyped = viewer, "loss", value, constant("SCALAR_NONE"), struct("stream")
        self.refused(INVALID, "number's type", call, "viewer_plot_device", *untyped)

    def test_curves_from_the_host_and_the_device_are_drawn_alike(self):
        def picture(step, **last):
            options = struct("viewer_options", width=400, height=300, headless="CHOICE_YES")
            viewer = self.own("viewer", "viewer_create", self.bridge, options)
            for at, test in ((None, {"value": 1}), (doubles(step), last)):
                values = struct("plot_value", curve="a"), struct("plot_value", curve="b", **test)
                call("viewer_plot_curves", viewer, "loss", (type(values[0]) * 2)(*values), 2, at)
            info = get("picture_get_info", self.own("picture", "viewer_capture", viewer))
            return ctypes.string_at(info.rgba, 400 * 300 * 4)

        number = floats(2)
        device = {"stream": struct("stream"), "scalar": constant("SCALAR_F32")}
        expected = picture(50, value=2)
        self.assertTrue(picture(50, address=ctypes.addressof(number), **device) == expected)
        self.assertTrue(picture(70, value=2) != expected)
        self.refused(INVALID, "address is null", picture, 50, **device)

    def test_an_array_is_a_curve_or_a_histogram(self):
        options = struct("viewer_options", width=400, height=300, headless="CHOICE_YES")
        viewer = self.own("viewer", "viewer_create", self.bridge, options)

        def picture():
            info = get("picture_get_info", self.own("picture", "viewer_capture", viewer))
            return ctypes.string_at(info.rgba, 400 * 300 * 4)

        values, pictures = self.array([3], floats(1, 2, 4)), {picture()}
        layer = self.own("layer", "viewer_add_curve", viewer, struct("curve", values=values))
        pictures.add(picture())
        for bins in (0, 64, 2):
            call("layer_set_histogram", layer, struct("histogram", values=values, bins=bins))
            pictures.add(picture())
        self.assertEqual(len(pictures), 4)
        wrapping = struct("histogram", values=values, bins=2**32 + 1)
        self.refused(INVALID, "at most 1024", call, "layer_set_histogram", layer, wrapping)

    def test_input_is_idle_when_headless(self):
        mouse = get("viewer_get_mouse", self.viewer)
        self.assertFalse(mouse.left or mouse.hovering or mouse.hovered_layer)
        for function in ("viewer_key_down", "viewer_key_pressed"):
            self.assertFalse(get(function, self.viewer, "space"))
            self.refused("FAILED", "any key", get, function, self.viewer, "any key")

    def test_camera(self):
        options = struct(
            "camera_options",
            mode="CAMERA_MODE_ORBIT",
            position=floats(0, 0, 5),
            target=floats(0, 0, 0),
            field_of_view=90,
        )
        call("viewer_set_camera", self.viewer, options)
        camera = get("viewer_get_camera", self.viewer, 0, constant("CONVENTION_OPENCV"))
        self.assertEqual((camera.width, camera.cx, camera.convention), (64, 31.5, 1))
        self.assertAlmostEqual(camera.fy, 32, 3)
        self.assertAlmostEqual(camera.view[14], 5, 3)
        call("frame_set_camera", self.begin(), camera)
        self.refused("FAILED", "no pose", call, "frame_set_camera", self.begin(), struct("camera"))

        call("viewer_set_camera", self.viewer, struct("camera_options", position=floats(3, 0, 0)))
        moved = get("viewer_get_camera", self.viewer, 0, 0)
        self.assertGreater(moved.version, camera.version)
        call("viewer_adopt_camera", self.viewer, 0, camera)
        again = get("viewer_get_camera", self.viewer, 0, 0)
        self.assertAlmostEqual(again.position[2], 5, 3)
        self.assertGreater(again.version, moved.version)

    def test_a_camera_keeps_doubles(self):
        place = [500000.123, 5400000.456]
        options = struct(
            "camera_options", mode="CAMERA_MODE_PAN_ZOOM", target64=doubles(*place, 0), span64=1e-3
        )
        call("viewer_set_camera", self.viewer, options)
        camera = get("viewer_get_camera", self.viewer, 0, 0)
        self.assertEqual((camera.position64[:2], camera.fy64), (place, 64 / 1e-3))
        camera.view[12], camera.fy64 = -7, 2.1
        call("viewer_adopt_camera", self.viewer, 0, camera)
        again = get("viewer_get_camera", self.viewer, 0, 0)
        self.assertEqual((again.position64[:2], again.fy64), ([7, place[1]], 2.1))
        options.span = 1
        self.refused(INVALID, "span and span64", call, "viewer_set_camera", self.viewer, options)

    def test_a_box_keeps_doubles(self):
        box = struct("box64")
        box.min[:], box.max[:] = (1e12, 0, 0), (1e12 + 1, 1, 0)
        pixels = self.array([1, 1])
        self.add("image", pixels=pixels, box64=box)
        self.pixel()
        self.assertEqual(get("viewer_get_camera", self.viewer, 0, 0).position64[0], 1e12 + 0.5)
        both = struct("image", pixels=pixels, box=struct("box"), box64=box)
        self.refused(INVALID, "box and box64", call, "viewer_add_image", self.viewer, both, None)


class Output(Case):
    def test_closing(self):
        self.assertTrue(get("viewer_is_headless", self.viewer))
        self.assertTrue(get("viewer_is_open", self.viewer))
        call("viewer_wait", self.viewer)
        call("viewer_close", self.viewer)
        self.assertFalse(get("viewer_is_open", self.viewer))

    def test_a_caption_and_a_transparent_screenshot(self):
        viewer = self.open_viewer(self.bridge, no_ui=0, width=200, height=100)

        def saved(function):
            with tempfile.TemporaryDirectory() as folder:
                call(function, viewer, f"{folder}/shot.png", 0, 0)
                return Path(f"{folder}/shot.png").read_bytes()

        bare = saved("viewer_screenshot")
        self.assertNotEqual(saved("viewer_screenshot_transparent"), bare)
        call("viewer_set_caption", viewer, "t = 1")
        self.assertNotEqual(saved("viewer_screenshot"), bare)
        call("viewer_set_caption", viewer, None)
        self.assertEqual(saved("viewer_screenshot"), bare)

    def test_captures_screenshots_and_recordings(self):
        info = get(
            "picture_get_info", self.own("picture", "viewer_capture_at", self.viewer, 20, 10)
        )
        self.assertEqual((info.width, info.height), (20, 10))
        with tempfile.TemporaryDirectory() as folder:
            call("viewer_screenshot", self.viewer, f"{folder}/shot.png", 0, 32)
            self.assertEqual(png_size(f"{folder}/shot.png"), (32, 32))
            options = struct("record_options", width=16, height=8)
            recording = self.own(
                "recording", "viewer_record", self.viewer, f"{folder}/f%d.png", options
            )
            for _ in range(2):
                call("recording_add_frame", recording)
            call("recording_finish", recording)
            self.assertEqual([png_size(path) for path in Path(folder).glob("f*")], [(16, 8)] * 2)
            self.refused(
                "FAILED", "png", call, "viewer_screenshot", self.viewer, f"{folder}/a.x", 0, 0
            )


class Jobs(Case):
    def test_with_viewing_off_arrays_are_saved_and_the_log_tells_what_is_not(self):
        said = []
        callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int32, ctypes.c_char_p)(
            lambda *message: said.append(message)
        )
        call("set_log_callback", ctypes.cast(callback, ctypes.c_void_p), 7)
        self.addCleanup(call, "set_log_callback", None, None)
        options = struct("bridge_options", transport="TRANSPORT_NONE")
        bridge = self.own("bridge", "bridge_create", options)
        viewer = self.open_viewer(bridge)
        heat = struct("layout", name="heat", offset=4, scalar="SCALAR_F32")
        layout = struct("layout", size=8, members=listed(heat), member_count=1)
        element = struct("element", size=8)
        array = struct("array_options", name="a", shape=shape(3), element=element, layout=layout)
        self.own("array", "array_create", bridge, array)
        call("frame_publish", self.own("frame", "frame_begin", bridge, None), None)
        with tempfile.TemporaryDirectory() as folder:
            call("viewer_screenshot", viewer, folder + "/a.png", 0, 0)
            call("viewer_save", viewer, folder)
            self.assertIn(b"[('', '|V4'), ('heat', '<f4'), ]", Path(folder, "a.npy").read_bytes())
        self.assertEqual([message[:2] for message in said], [(7, constant("LOG_INFO"))])
        self.assertIn(b"skipped the screenshot", said[0][2])
