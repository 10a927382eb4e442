"""The user's own shaders, and the layouts that they are checked against."""

import ctypes
import tempfile
import time
from ctypes import c_int64, c_uint32
from pathlib import Path

from calls import (
    BLACK,
    BLUE,
    GREEN,
    INVALID,
    WHITE,
    Case,
    call,
    floats,
    fragment,
    get,
    listed,
    numbers,
    shape,
    source,
    struct,
)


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

    def test_an_error_is_cut_between_characters(self):
        euro = "\u20ac".encode()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "\u20ac.frag")
            path.write_bytes(fragment("", "1, 1, 1").glsl)
            layer = self.add("shader", fragment=struct("source", path=str(path)))
            path.write_bytes(fragment("", "missing").glsl)
            room, deadline = ctypes.create_string_buffer(4096), time.monotonic() + 30
            while not get("layer_get_error", layer, room, len(room)):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.02)
            before = room.value[: room.value.index(euro)]
            for spare, kept in [(1, b""), (2, b""), (3, euro)]:
                call("layer_get_error", layer, room, len(before) + spare + 1, None)
                self.assertEqual(room.value, before + kept)

    def test_only_a_struct_with_members_is_declared(self):
        for changes in ({"member_count": 0}, {"shape": shape(2)}):
            self.refused(INVALID, "give members", self.declaration, self.particle(**changes))
        number = struct("layout", scalar="SCALAR_F32")
        self.refused(INVALID, "give members", self.declaration, number)

    def test_unsound_members(self):
        for words, member in [
            ("name is empty", struct("layout", name="", scalar="SCALAR_F32")),
            ("no scalar", struct("layout", name="ink", rows=3, size=12)),
            ("size of 8 for 12", struct("layout", name="ink", scalar="SCALAR_F32", rows=3, size=8)),
        ]:
            layout = self.particle(members=member, member_count=1)
            self.refused(INVALID, words, self.declaration, layout)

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
        words.spirv_count = 0
        self.refused(INVALID, "spirv_count of 0", self.add, "shader", fragment=words)
        empty = struct("coloring", source=struct("source", path=""))
        array = self.array([1, 1])
        self.refused(INVALID, "empty path", self.add, "image", pixels=array, coloring=empty)
