"""What a compiled program relies on: layouts, signatures, and structs of other versions."""

import os
import re
import subprocess
import unittest
from ctypes import c_uint8, c_uint64, sizeof
from pathlib import Path

import header
from calls import (
    GREEN,
    INVALID,
    Case,
    call,
    floats,
    fragment,
    get,
    library,
    numbers,
    parameter,
    struct,
)

AFTER_PADDING = {
    *("array_info.count", "arrows.positions", "binding.layout", "camera.version"),
    *("camera_options.position", "frame_options.stream", "image.region", "lines.indices"),
    *("mesh.indices", "scratch.elements", "stream.handle", "surface.box"),
    *("texture_options.element", "viewer_options.max_fps"),
}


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

    def test_padding_is_neither_added_nor_filled(self):
        """Programs leave anything in it. An older library would take new padding for a member that
        it does not know, and a newer one would read a member out of old padding."""
        padded = set()
        for name, members in header.STRUCTS.items():
            end = 0
            for _, member, _ in members:
                field = getattr(header.TYPES[name], member)
                if field.offset > end:
                    padded.add(f"{name.removeprefix('transom_')}.{member}")
                end = field.offset + field.size
        self.assertEqual(padded, AFTER_PADDING)

    def test_it_keeps_every_promise(self):
        recorded = set(Path(__file__).with_name("abi.txt").read_text().splitlines())
        now = set(header.promises())
        self.assertEqual(recorded - now, set(), "these break programs that are already built")
        self.assertEqual(
            now - recorded,
            set(),
            "run: python3 tests/bindings/c/header.py >tests/bindings/c/abi.txt",
        )

    def test_the_reference_names_every_function(self):
        words = set(re.findall(r"\w+", (header.INCLUDE.parent / "docs/c.md").read_text()))
        self.assertEqual(set(header.FUNCTIONS) - words, set())

    def test_version(self):
        self.assertRegex(library.transom_version(), rb"^\d+\.\d+\.\d+$")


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
