"""Drives libtransom through ctypes alone. TRANSOM_LIBRARY is its path, and CC a C compiler."""

import ctypes
import math
import os
import re
import subprocess
import tempfile
import threading
import unittest
from ctypes import byref, c_int32, c_int64, c_uint8, c_uint32, c_uint64, sizeof
from pathlib import Path

import header
from calls import (
    Case,
    call,
    constant,
    doubles,
    floats,
    get,
    library,
    listed,
    numbers,
    shape,
    struct,
)

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
INVALID = "INVALID_ARGUMENT"


def source(glsl):
    return struct("source", glsl=glsl)


def fragment(declarations, rgb):
    return source(
        f"{declarations}\nlayout(location = 0) out vec4 color;\n"
        f"void main() {{ color = vec4({rgb}, 1); }}"
    )


def parameter(name, *values):
    return struct("parameter", name=name, numbers=doubles(*values), number_count=len(values))


def png_size(path):
    start = Path(path).read_bytes()
    return int.from_bytes(start[16:20], "big"), int.from_bytes(start[20:24], "big")


class Abi(unittest.TestCase):
    def test_a_c99_compiler_lays_structs_out_as_ctypes_does(self):
        facts = []
        for name, members in header.STRUCTS.items():
            facts.append(f"sizeof({name}) == {sizeof(header.TYPES[name])}")
            for _, member, _ in members:
                offset = getattr(header.TYPES[name], member).offset
                facts.append(f"offsetof({name}, {member}) == {offset}")
        program = "#include <transom/transom.h>\n#include <stddef.h>\n" + "".join(
            f"typedef char fact{index}[{fact} ? 1 : -1];\n" for index, fact in enumerate(facts)
        )
        flags = "-std=c99 -pedantic -Wall -Wextra -Wstrict-prototypes -Werror -fsyntax-only -xc -"
        command = [os.environ.get("CC", "cc"), f"-I{header.INCLUDE}", *flags.split()]
        subprocess.run(command, input=program, text=True, check=True)

    def test_no_struct_ends_in_padding_that_a_new_member_could_land_in(self):
        for name, members in header.STRUCTS.items():
            last = getattr(header.TYPES[name], members[-1][1])
            self.assertEqual(last.offset + last.size, sizeof(header.TYPES[name]), name)

    def test_it_keeps_every_promise(self):
        recorded = set(Path(__file__).with_name("abi.txt").read_text().splitlines())
        now = set(header.promises())
        self.assertEqual(recorded - now, set(), "these break programs that are already built")
        self.assertEqual(now - recorded, set(), "run: python3 tests/c/header.py >tests/c/abi.txt")

    def test_the_reference_names_every_function(self):
        words = set(re.findall(r"\w+", (header.INCLUDE.parent / "docs/c.md").read_text()))
        self.assertEqual(set(header.FUNCTIONS) - words, set())

    def test_version(self):
        self.assertRegex(library.transom_version(), rb"^\d+\.\d+\.\d+$")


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


class StructSizes(Case):
    @staticmethod
    def resized(original, size, rest=0):
        """The struct as another version's header would have it, followed by bytes of `rest`."""
        data = size.to_bytes(8, "little") + bytes(original)[8:size]
        return (c_uint8 * 512)(*data.ljust(512, bytes([rest])))

    def test_impossible_sizes(self):
        for size in (0, 4, 20, 1 << 40):
            options = struct("viewer_options", struct_size=size)
            words = f"struct_size of {size}"
            self.refused(INVALID, words, get, "viewer_create", self.bridge, options)
            stats = struct("stats", struct_size=size)
            self.refused(INVALID, words, call, "bridge_get_stats", self.bridge, stats)

    def test_nothing_is_read_past_an_older_struct(self):
        image = struct("image", pixels=self.array([1, 1], floats(0, 1, 0), components=3))
        call("viewer_add_image", self.viewer, self.resized(image, 16, 0xFF), None)
        self.assertEqual(self.pixel(), GREEN)

    def test_a_newer_struct_works_until_it_sets_what_is_unknown(self):
        image = struct("image", pixels=self.array([1, 1]))
        newer = self.resized(image, sizeof(image) + 16)
        call("viewer_add_image", self.viewer, newer, None)
        newer[sizeof(image) + 15] = 1
        self.refused(INVALID, "newer library", call, "viewer_add_image", self.viewer, newer, None)

    def test_results_fill_exactly_the_size_given(self):
        self.array([1], floats(1))
        stats = struct("stats")
        older = self.resized(stats, 16, 0xFF)
        call("bridge_get_stats", self.bridge, older)
        self.assertEqual(bytes(older)[:17], bytes(numbers(c_uint64, 16, 1)) + b"\xff")
        newer = self.resized(stats, sizeof(stats) + 8, 0xFF)
        call("bridge_get_stats", self.bridge, newer)
        self.assertEqual(bytes(newer)[sizeof(stats) :][:9], bytes(8) + b"\xff")

    def test_a_list_is_walked_by_its_items_own_size(self):
        items = [parameter("red", 1), parameter("blue", 1)]
        code = fragment("uniform Look { float red, blue; };", "red, 0, blue")
        for size in (32, sizeof(items[0]) + 8):
            data = b"".join(bytes(self.resized(item, size))[:size] for item in items)
            both = numbers(c_uint8, *data)
            layer = self.add("shader", fragment=code, parameters=both, parameter_count=2)
            self.assertEqual(self.pixel(), (255, 0, 255))
            call("layer_remove", layer)
        both[size] = 0
        self.refused(INVALID, "item 1", self.add, "shader", parameters=both, parameter_count=2)
        self.refused(INVALID, "null", self.add, "shader", parameter_count=2)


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
        self.add("image", pixels=vector)
        self.assertEqual(self.pixel(), (153, 204, 0))
        length = self.own("array", "array_magnitude", vector)
        ends = {"range_min": doubles(0), "range_max": doubles(5)}
        self.add("image", pixels=length, colormap="COLORMAP_GREY", **ends)
        self.assertEqual(self.pixel(), (51, 51, 51))
        self.refused(INVALID, "is a view", get, "frame_write", self.begin(), vector)
        self.refused("FAILED", "does not fit", get, "array_member", array, 14, scalar)


class Layers(Case):
    def assert_mostly(self, color, x=32, y=32):
        """For what is lit or blended."""
        pixel = list(self.pixel(x, y))
        strongest = pixel.pop(color.index(255))
        self.assertGreater(strongest, max(pixel) + 40)

    def look_at_the_origin(self):
        options = struct(
            "camera_options",
            mode="CAMERA_MODE_ORBIT",
            position=floats(0, 0, 4),
            target=floats(0, 0, 0),
        )
        call("viewer_set_camera", self.viewer, options)

    def test_image_is_changed_and_removed(self):
        background = self.pixel()
        array = self.array([1, 2], numbers(c_uint8, *RED, *BLUE), scalar="SCALAR_U8", components=3)
        layer = self.add("image", pixels=array)
        self.assertEqual((self.pixel(16), self.pixel(48)), (RED, BLUE))
        region = struct("region", x=1, width=1, height=1)
        call("layer_set_image", layer, struct("image", pixels=array, region=region))
        self.refused("FAILED", "", call, "layer_set_volume", layer, struct("volume", values=array))
        self.assertEqual(self.pixel(16), BLUE)
        self.assertTrue(get("layer_is_shown", layer))
        call("layer_remove", layer)
        self.assertFalse(get("layer_is_shown", layer))
        self.assertEqual(self.pixel(), background)

    def test_image_exposure_and_gamma(self):
        array = self.array([1, 1], floats(0.02, 0, 0), components=3)
        self.add("image", pixels=array, exposure=1, gamma=2)
        self.assertEqual(self.pixel(), (51, 0, 0))

    def test_surface_with_a_coloring(self):
        coloring = struct(
            "coloring",
            source=source(
                "uniform Look { vec3 ink; }; vec4 color(Cell c) { return vec4(ink, 1); }"
            ),
            parameters=parameter("ink", 1, 0, 0),
            parameter_count=1,
        )
        layer = self.add("surface", height=self.array([4, 4]), coloring=coloring)
        self.assert_mostly(RED)
        call("layer_set_parameter", layer, "ink", doubles(0, 1, 0), 3)
        self.assert_mostly(GREEN)
        room = doubles(7, 7, 7)
        self.assertEqual(get("layer_get_parameter", layer, "ink", room, 2), 3)
        self.assertEqual(list(room), [0, 1, 7])
        self.refused("FAILED", "ink", call, "layer_set_parameter", layer, "ink", room, 2)

    def test_points(self):
        self.look_at_the_origin()
        positions = self.array([1], components=3)
        layer = self.add("points", positions=positions, color=floats(1, 0, 0), radius=doubles(1))
        self.assert_mostly(RED, 40)
        each = {
            "colors": self.array([1], floats(0, 0, 1), components=3),
            "radii": self.array([1], floats(1)),
        }
        call("layer_set_points", layer, struct("points", positions=positions, **each))
        self.assert_mostly(BLUE, 40)
        self.refused(
            INVALID, "both", self.add, "points", positions=positions, color=floats(1, 0, 0), **each
        )

    def test_lines(self):
        self.look_at_the_origin()
        positions = self.array([2], floats(-1, 0, 0, 1, 0, 0), components=3)
        self.add("lines", positions=positions, color=floats(0, 1, 0), width=12)
        self.assert_mostly(GREEN, 32, 36)

    def test_mesh(self):
        self.look_at_the_origin()
        self.add(
            "mesh",
            positions=self.array([4], floats(9, 9, 9, -1, -1, 0, 1, -1, 0, 0, 1, 0), components=3),
            indices=self.array([3], numbers(c_uint32, 1, 2, 3), scalar="SCALAR_U32"),
            color=floats(0, 0, 1),
        )
        self.assert_mostly(BLUE)

    def test_arrows(self):
        self.look_at_the_origin()
        self.add(
            "arrows",
            vectors=self.array([1], floats(1, 0, 0), components=3),
            positions=self.array([1], floats(-0.8, 0, 0), components=3),
            color=floats(1, 0, 0),
            scale=doubles(2),
            spacing=doubles(0),
        )
        self.assert_mostly(RED)

    def test_volume(self):
        self.look_at_the_origin()
        background = self.pixel()
        members = {
            "values": self.array([2, 2, 2], floats(*[1] * 8)),
            "colormap": "COLORMAP_GREY",
            "range_min": doubles(0),
            "range_max": doubles(1),
        }
        layer = self.add("volume", **members)
        self.assertGreater(min(self.pixel()), 200)
        slices = {"mode": "VOLUME_MODE_SLICES", "slices": floats(math.nan, math.nan, 0.5)}
        call("layer_set_volume", layer, struct("volume", **members, **slices))
        self.assertGreater(min(self.pixel()), 200)
        clear = struct("volume", **members, opacities=floats(0, 0), opacity_count=2)
        call("layer_set_volume", layer, clear)
        self.assertEqual(self.pixel(), background)


class Shaders(Case):
    @staticmethod
    def particle(**changes):
        members = listed(
            struct("layout", name="mass", scalar="SCALAR_F32"),
            struct("layout", name="ink", offset=4, scalar="SCALAR_F32", rows=3),
        )
        usual = {"type_name": "Particle", "size": 16, "members": members, "member_count": 2}
        return struct("layout", **{**usual, **changes})

    def draw_particle(self, declaration, layout, **options):
        array = self.array([1], floats(5, 0, 1, 0), "all", scalar="SCALAR_NONE", size=16)
        block = "\nlayout(scalar) readonly buffer All { Particle all_[]; } all;"
        binding = struct("binding", array=array, layout=layout, **options)
        code = fragment(declaration + block, "all.all_[0].ink")
        self.add("shader", fragment=code, bindings=binding, binding_count=1)

    def declaration(self, layout):
        room = ctypes.create_string_buffer(get("layout_get_glsl", layout, 0, None, 0) + 1)
        call("layout_get_glsl", layout, 0, room, len(room), None)
        return room.value.decode()

    def test_a_described_struct_is_declared_and_checked(self):
        self.draw_particle(self.declaration(self.particle()), self.particle())
        self.assertEqual(self.pixel(), GREEN)
        swapped = "struct Particle { vec3 ink; float mass; };"
        self.refused("FAILED", '"ink" is at offset 4', self.draw_particle, swapped, self.particle())
        self.draw_particle(swapped, self.particle(), no_layout_check=1)
        self.assertEqual(self.pixel(), (255, 0, 255))
        self.refused(INVALID, "one element", self.draw_particle, swapped, self.particle(size=32))

    def test_nested_structs_matrices_and_arrays(self):
        members = listed(
            struct("layout", name="pose", scalar="SCALAR_F32", rows=3, columns=4),
            self.particle(name="pair", offset=48, shape=shape(2, 3)),
        )
        text = self.declaration(self.particle(type_name="Body", size=144, members=members))
        self.assertRegex(text, r"mat4x3 pose;\s+Particle(\[2\]\[3\] pair| pair\[2\]\[3\]);")

    def test_text_is_cut_to_fit(self):
        room = ctypes.create_string_buffer(b"#####")
        length = get("layout_get_glsl", self.particle(), 0, room, 4)
        whole = self.declaration(self.particle())
        self.assertEqual((length, room.raw[:5]), (len(whole), whole[:3].encode() + b"\0#"))

    def test_unsound_layouts(self):
        self.refused(INVALID, '"ink" ends past', self.declaration, self.particle(size=12))
        loop = self.particle(name="inner", member_count=1)
        loop.members = ctypes.addressof(loop)
        self.refused(INVALID, "contain itself", self.declaration, loop)

    def test_compute_scratch_and_vertex_inputs(self):
        block = "layout(set = 0, binding = 3) buffer Out { float made[]; };"
        vertex = "layout(location = 1) in vec2 at; void main() { gl_Position = vec4(at, 0.5, 1); }"
        corners = self.array([3], floats(-1, -1, 1, -1, 0, 1), components=2)
        one = struct("count", number=numbers(c_int64, 1))
        definitions = numbers(ctypes.c_char_p, b"MADE=1")
        self.add(
            "shader",
            compute=source(block + "layout(local_size_x = 1) in; void main() { made[0] = MADE; }"),
            vertex=source(vertex),
            fragment=fragment(block.replace("buffer", "readonly buffer"), "0, 0, made[0]"),
            bindings=struct("binding", array=corners, location=numbers(c_uint32, 1)),
            binding_count=1,
            scratch=struct("scratch", binding=numbers(c_uint32, 3), elements=one),
            scratch_count=1,
            threads=one,
            vertices=struct("count", array=corners),
            glsl=struct("glsl_options", definitions=definitions, definition_count=1),
        )
        self.assertEqual(self.pixel(), BLUE)
        self.assertNotEqual(self.pixel(0), BLUE)

    def test_sources(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "white.frag")
            path.write_bytes(fragment("", "1, 1, 1").glsl)
            layer = self.add("shader", fragment=struct("source", path=str(path)))
            self.assertEqual(self.pixel(), WHITE)
            self.assertEqual(get("layer_get_error", layer, None, 0), 0)
            self.assertEqual(get("layer_get_reloads", layer), 0)
            call("layer_set_shader", layer, struct("shader", fragment=fragment("", "0, 0, 0")))
            self.assertEqual(self.pixel(), BLACK)
        self.refused("FAILED", "missing", self.add, "shader", fragment=fragment("", "missing"))
        self.refused(INVALID, "exactly one", self.add, "shader", fragment=struct("source"))
        words = struct("source", spirv=numbers(c_uint32, 1, 2, 3, 4, 5), spirv_count=5)
        self.refused("FAILED", "SPIR-V", self.add, "shader", fragment=words)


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
        call("viewer_adopt_camera", self.viewer, 0, camera)
        again = get("viewer_get_camera", self.viewer, 0, 0)
        self.assertAlmostEqual(again.position[2], 5, 3)
        self.assertGreater(again.version, camera.version)


class Output(Case):
    def test_closing(self):
        self.assertTrue(get("viewer_is_headless", self.viewer))
        self.assertTrue(get("viewer_is_open", self.viewer))
        call("viewer_wait", self.viewer)
        call("viewer_close", self.viewer)
        self.assertFalse(get("viewer_is_open", self.viewer))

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


if __name__ == "__main__":
    unittest.main()
