"""Bridges, arrays, textures and frames."""

import ctypes
import re
from ctypes import c_int64, c_uint8

import header
from calls import (
    BLUE,
    INVALID,
    Case,
    call,
    constant,
    doubles,
    floats,
    fragment,
    get,
    numbers,
    shape,
    struct,
)


class Frames(Case):
    def test_info_and_stats(self):
        options = struct("bridge_options", pacing="PACING_LOCKSTEP", transport="TRANSPORT_STAGED")
        self.bridge = self.own("bridge", "bridge_create", options)
        info = get("bridge_get_info", self.bridge)
        self.assertEqual((info.backend, info.pacing, info.transport), (0, 1, 3))
        self.assertTrue(info.transport_reason and info.vulkan_device_name)
        self.assertTrue(get("bridge_wants_frame", self.bridge, None))
        self.assertTrue(get("bridge_wants_frame", self.bridge, struct("stream")))
        self.array([1], floats(1))
        self.assertEqual(get("bridge_get_stats", self.bridge).frames_published, 1)
        call("bridge_close", self.bridge)
        self.refused("FAILED", "close", self.begin)

    def test_every_scalar_has_its_size(self):
        for name, value in header.CONSTANTS.items():
            if bits := re.fullmatch(r"TRANSOM_SCALAR_\D+(\d+)", name):
                element = get("array_get_info", self.array([1], scalar=value, components=2)).element
                self.assertEqual((element.scalar, element.size), (value, int(bits[1]) // 4))

    def test_state_survives_an_abandoned_frame(self):
        array = self.array([2], floats(1, 2))
        frame = get("frame_begin", self.bridge, None)
        call("frame_copy", frame, array, floats(8, 9), 2)
        call("frame_destroy", frame)
        frame = self.begin(struct("frame_options", stream=struct("stream")))
        for function in ("frame_previous", "frame_update"):
            self.assertEqual(ctypes.string_at(get(function, frame, array), 8), bytes(floats(1, 2)))
        self.assertEqual(get("frame_publish", frame), 2)
        self.refused("FAILED", "published", get, "frame_write", frame, array)

    def test_resize_and_count(self):
        array = self.array([2], name="grown")
        frame = self.begin()
        call("frame_resize", frame, array, shape(3, 4))
        call("frame_set_count", frame, array, 5)
        call("frame_publish", frame, None)
        info = get("array_get_info", array)
        self.assertEqual(
            (info.name, bytes(info.shape), info.count), (b"grown", bytes(shape(3, 4)), 5)
        )

    def test_copies_plain_and_transposed(self):
        array = self.array([2, 2], scalar="SCALAR_U8")
        self.add("image", pixels=array)
        data = numbers(c_uint8, 0, 10, 20, 30)
        for top_right, function, last in [
            (10, "frame_copy", 4),
            (20, "frame_copy_strided", numbers(c_int64, 1, 2, 0, 0)),
        ]:
            frame = self.begin()
            call(function, frame, array, data, last)
            call("frame_publish", frame, None)
            self.assertEqual(self.pixel(48, 16), (top_right,) * 3)

    def test_textures(self):
        element = struct("element", scalar="SCALAR_U8", components=4)
        for asked, levels in [(constant("ALL_LEVELS"), 3), (2, 2), (0, 1)]:
            options = struct("texture_options", shape=shape(4, 4), element=element, levels=asked)
            texture = self.own("array", "texture_create", self.bridge, options)
            self.assertEqual(get("array_get_info", texture).levels, levels)
        options.levels = 4
        self.refused(INVALID, "at most 3.*ALL_LEVELS", get, "texture_create", self.bridge, options)
        frame = self.begin()
        texels = get("frame_write_level", frame, texture, 0)
        for row in range(texels.height):
            ctypes.memmove(texels.data + row * texels.pitch, b"\0\0\xff\xff" * texels.width, 16)
        call("frame_publish", frame, None)
        binding = struct("binding", array=texture, name="sky", wrap="WRAP_REPEAT")
        code = fragment("uniform sampler2D sky;", "texture(sky, vec2(0.5)).rgb")
        self.add("shader", fragment=code, bindings=binding, binding_count=1)
        self.assertEqual(self.pixel(), BLUE)

    def test_views(self):
        array = self.array([1, 1], floats(9, 0.6, 0.8, 0), scalar="SCALAR_NONE", size=16)
        scalar = struct("element", scalar="SCALAR_F32")
        parts = [self.own("array", "array_member", array, 4 * n, scalar) for n in (1, 2, 3)]
        vector = self.own("array", "array_components", numbers(ctypes.c_void_p, *parts), 3)
        element = get("array_get_info", vector).element
        self.assertEqual((element.components, element.size), (3, 12))
        self.add("image", pixels=vector)
        self.assertEqual(self.pixel(), (153, 204, 0))
        length = self.own("array", "array_magnitude", vector)
        ends = {"range_min": doubles(0), "range_max": doubles(5)}
        self.add("image", pixels=length, colormap="COLORMAP_GREY", **ends)
        self.assertEqual(self.pixel(), (51, 51, 51))
        self.refused(INVALID, "is a view", get, "frame_write", self.begin(), vector)
        self.refused("FAILED", "does not fit", get, "array_member", array, 14, scalar)

    def test_components_along_an_axis(self):
        planes = self.array([3, 1, 1], floats(0.6, 0.8, 0))
        self.add("image", pixels=self.own("array", "array_components_along", planes, 0))
        self.assertEqual(self.pixel(), (153, 204, 0))
        self.refused("FAILED", "axis -1 has 1", get, "array_components_along", planes, -1)
