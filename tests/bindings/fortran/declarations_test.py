"""Compares what the Fortran module declares with the C headers. FC is the compiler."""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "c"))
import header

SOURCE = header.INCLUDE.parent / "bindings/fortran/transom/c_interface.f90"
TEXT = re.sub(r"&\n", "", re.sub(r"!.*", "", SOURCE.read_text()))


def declared(body):
    """Each name, with its type, its attributes and its extent."""
    found = {}
    for kind, attributes, names in re.findall(r"(\w+\(.*?\))(.*?) :: (.*)", body):
        for name, extent in re.findall(r"(\w+)(?:\((.*?)\))?(?: = \w+)?", names):
            found[name] = (kind, attributes, extent)
    return found


TYPES = {
    name: declared(body)
    for name, body in re.findall(r"(?s)type, bind\(c\) :: (\w+)(.*?)end type", TEXT)
}


def c_name(name):
    return re.sub("^c_", "transom_", name)


def fortran_type(spelling):
    spelling = spelling.removeprefix("const ")
    if spelling.endswith("*"):
        return "type(c_ptr)"
    if spelling.endswith("_callback"):
        return "type(c_funptr)"
    if spelling in header.STRUCTS:
        return f"type({next((name for name in TYPES if c_name(name) == spelling), None)})"
    if spelling in ("float", "double"):
        return f"real(c_{spelling})"
    if spelling == "char":
        return "character(kind=c_char)"
    return f"integer(c_int{8 * ctypes.sizeof(header.ctype(spelling))}_t)"


class Declarations(unittest.TestCase):
    maxDiff = None

    def test_members_have_the_same_names_types_and_order(self):
        self.assertEqual(len(TYPES), TEXT.count("end type"))
        for name, members in TYPES.items():
            ours = [(member, kind, extent) for member, (kind, _, extent) in members.items()]
            theirs = [(m, fortran_type(kind), n) for kind, m, n in header.STRUCTS[c_name(name)]]
            # The library takes a struct that lacks its newest members, if that gives its size.
            self.assertEqual(ours, theirs[: len(ours)] if "struct_size" in members else theirs)

    def test_the_compiler_lays_types_out_as_c_does(self):
        lines, expected = [], []
        for name, members in TYPES.items():
            struct = header.TYPES[c_name(name)]
            starts = [getattr(struct, member).offset for member, _ in struct._fields_]
            starts.append(ctypes.sizeof(struct))
            lines += ["block", f"type({name}), target :: x"]
            for member, start in zip(members, starts, strict=False):
                offset = f"transfer(c_loc(x%{member}), 0_c_intptr_t) - &\n"
                offset += "transfer(c_loc(x), 0_c_intptr_t)"
                lines.append(f"print '(a, i0)', '{name}%{member} at ', &\n{offset}")
                expected.append(f"{name}%{member} at {start}")
            lines += [f"print '(a, i0)', '{name} has ', c_sizeof(x)", "end block"]
            expected.append(f"{name} has {starts[len(members)]}")
        with tempfile.TemporaryDirectory() as folder:
            program = "\n".join(["use transom_c_interface", *lines, "end\n"])
            Path(folder, "layout.f90").write_text(SOURCE.read_text() + program)
            subprocess.run([os.environ["FC"], "layout.f90", "-o", "layout"], cwd=folder, check=True)
            said = subprocess.check_output([Path(folder, "layout")], text=True)
        self.assertEqual(said.splitlines(), expected)

    def test_procedures_pass_what_c_takes(self):
        pattern = r"(?s)(?:function|subroutine) (\w+)\((.*?)\)\s+bind\(c\)(?: result\((\w+)\))?"
        procedures = re.findall(pattern + r"(.*?)\n +end ", TEXT)
        self.assertEqual(len(procedures), TEXT.count("import"))
        for name, arguments, result, body in procedures:
            with self.subTest(name):
                ours, (returned, parameters) = declared(body), header.FUNCTIONS[name]
                self.assertEqual(re.findall(r"\w+", arguments), [each[1] for each in parameters])
                self.assertEqual(bool(result), returned != "void")
                if result:
                    self.assertEqual(ours[result][0], fortran_type(returned))
                for spelling, parameter, _ in parameters:
                    kind, attributes, _ = ours[parameter]
                    if "value" not in attributes:
                        self.assertTrue(spelling.endswith("*"), parameter)
                        spelling = spelling[:-1].removesuffix(" const")
                    self.assertEqual(kind, fortran_type(spelling), parameter)

    def test_constants_have_the_same_values(self):
        constants = re.findall(r"parameter :: (transom_\w+) = (\d+)", TEXT)
        lists = re.findall(r"parameter :: (\w+)_names\(\*\) = \[character\((\d+)\) ::(.*)\]", TEXT)
        self.assertEqual(len(constants) + len(lists), TEXT.count("parameter"))
        for name, value in constants:
            self.assertEqual(int(value), header.CONSTANTS[name.upper()], name)
        for kind, length, names in lists:
            prefix = f"TRANSOM_{kind.upper()}_"
            theirs = {
                name.removeprefix(prefix).lower(): value
                for name, value in header.CONSTANTS.items()
                if name.startswith(prefix) and "_KIND_" not in name
            }
            ours = [name[: int(length)] for name in re.findall(r'"(\w+)"', names)]
            self.assertEqual({name: value for value, name in enumerate(ours)}, theirs)


if __name__ == "__main__":
    unittest.main()
