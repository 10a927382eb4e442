"""Bad arguments, and how a failure is told."""

import ctypes
import threading
from ctypes import byref, c_int32

import header
from calls import INVALID, Case, call, constant, floats, get, library, struct


class Errors(Case):
    def test_every_function_survives_nulls(self):
        for name, (result, parameters) in header.FUNCTIONS.items():
            nothing = [None if "*" in spelling else 0 for spelling, _, _ in parameters]
            status = getattr(library, name)(*nothing)
            if result == "transom_status":
                self.assertEqual(status, constant(INVALID), name)
                self.assertRegex(library.transom_last_error().decode(), f"^{name}: .*null")

    def test_every_function_survives_nulls_after_a_good_handle(self):
        array = self.array([2, 2])
        handles = {
            "bridge": self.bridge,
            "array": array,
            "viewer": self.viewer,
            "layer": self.add("image", pixels=array),
            "widget": self.own("widget", "viewer_color", self.viewer, "ink", floats(0, 0, 0)),
            "frame": self.begin(),
        }
        for name, (result, parameters) in header.FUNCTIONS.items():
            takes_pointers = any("*" in spelling for spelling, _, _ in parameters[1:])
            if result != "transom_status" or parameters[0][1] not in handles or not takes_pointers:
                continue
            room = ctypes.c_void_p()
            rest = [
                byref(room) if spelling.endswith("**") else None if "*" in spelling else 1
                for spelling, _, _ in parameters[1:]
            ]
            if name.removeprefix("transom_") not in (
                *("viewer_create", "viewer_capture", "viewer_capture_at", "array_magnitude"),
                *("frame_begin", "frame_publish", "viewer_url"),
            ):
                status = getattr(library, name)(handles[parameters[0][1]], *rest)
                self.assertEqual(status, constant(INVALID), name)

    def test_every_constant_of_a_layer_is_checked(self):
        array = self.array([2, 2])
        for kind in ["image", "surface", "points", "lines", "mesh", "arrows", "volume", "shader"]:
            members = header.STRUCTS["transom_" + kind]
            data = {} if kind == "shader" else {members[1][1]: array}
            for spelling, name, _ in members:
                if header.ctype(spelling) is c_int32 and spelling not in (
                    "int32_t",
                    "transom_bool",
                ):
                    for value in (-1, 99):
                        words = f"{name} is {value}"
                        self.refused(INVALID, words, self.add, kind, **data, **{name: value})

    def test_a_failure_gives_a_null_handle_and_says_why(self):
        handle = ctypes.c_void_p(1)
        surface = struct("surface", height=self.array([5], name="flat"))
        self.refused(
            "FAILED", "flat", call, "viewer_add_surface", self.viewer, surface, byref(handle)
        )
        self.assertIsNone(handle.value)

    def test_each_thread_has_its_own_message(self):
        self.refused(INVALID, "viewer", call, "viewer_step", None)
        seen = []

        def other():
            seen.append(library.transom_last_error())
            library.transom_bridge_close(None)

        thread = threading.Thread(target=other)
        thread.start()
        thread.join()
        call("viewer_poll", self.viewer)
        self.assertEqual(seen, [b""])
        self.assertIn(b"transom_viewer_step", library.transom_last_error())

    def test_bad_shapes_types_and_streams(self):
        self.refused("FAILED", "-3", self.array, [-3])
        self.refused(INVALID, "scalar is 13", self.array, [1], scalar=13)
        self.refused(INVALID, "sizeof", self.array, [1], scalar="SCALAR_NONE")
        options = struct("array_options", shape=struct("shape", rank=256))
        options.element.scalar = constant("SCALAR_U8")
        self.refused(INVALID, "rank of 256", get, "array_create", self.bridge, options)
        options = struct("bridge_options", stream=struct("stream", handle=2))
        self.refused(INVALID, "CUDA's or HIP's", get, "bridge_create", options)

    def test_a_callback_ends_a_wait(self):
        callback = ctypes.CFUNCTYPE(c_int32, ctypes.c_void_p)(lambda context: context == 7)
        address = ctypes.cast(callback, ctypes.c_void_p)
        options = struct("bridge_options", while_waiting=address, context=7)
        self.bridge = self.own("bridge", "bridge_create", options)
        viewer = self.open_viewer(self.bridge)
        call("viewer_pause", viewer, 1)
        self.assertTrue(get("viewer_is_paused", viewer))
        self.refused("INTERRUPTED", "while_waiting", self.begin)
        call("frame_publish", self.begin(struct("frame_options", continues_step=1)), None)
        call("viewer_step", viewer)
        call("frame_publish", self.begin(), None)

    def test_handles_outlive_what_made_them(self):
        bridge = get("bridge_create", None)
        viewer = get("viewer_create", bridge, struct("viewer_options", headless="CHOICE_YES"))
        slider = self.own("widget", "viewer_slider", viewer, "speed", 2, 0, 4)
        frame = self.own("frame", "frame_begin", bridge, None)
        call("bridge_destroy", bridge)
        call("viewer_destroy", viewer)
        self.assertEqual(get("frame_publish", frame), 1)
        self.assertEqual(get("widget_get", slider), 2)
