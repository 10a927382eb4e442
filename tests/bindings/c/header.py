"""Reads the C headers into ctypes definitions, so that the tests have no copy that could drift."""

import ctypes
import re
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[3] / "include"

_text = "".join(path.read_text() for path in sorted((INCLUDE / "transom/c").glob("*.h")))
_text = " ".join(re.sub(r"(?m)//.*|^#.*", "", _text).split())


def _declaration(text):
    """("const float*", "rgb", "") or ("float", "view", "16")."""
    return re.fullmatch(r"\s*(.*\S) (\w+)(?:\[(\d+)\])?\s*", text).groups("")


CONSTANTS = {name: int(value) for name, value in re.findall(r"(TRANSOM_\w+) = (-?\d+)", _text)}
#: Each struct's members, as `_declaration` gives them.
STRUCTS = {
    name: [_declaration(member) for member in body.split(";")[:-1]]
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", _text)
}
#: Each function's result, and its parameters.
FUNCTIONS = {
    name: (result, [_declaration(part) for part in parameters.split(",") if part != "void"])
    for result, name, parameters in re.findall(r"TRANSOM_C_API (.*?) (\w+)\( ?(.*?)\);", _text)
}

TYPES = {
    "void": None,
    "char": ctypes.c_char,
    "const char*": ctypes.c_char_p,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "uint32_t": ctypes.c_uint32,
    "int64_t": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    **dict.fromkeys(re.findall(r"\(\*(transom_\w+_callback)\)", _text), ctypes.c_void_p),
    **dict.fromkeys(re.findall(r"typedef int32_t (\w+);", _text), ctypes.c_int32),
}


def ctype(spelling, length=""):
    item = TYPES.get(spelling, ctypes.c_void_p) if "*" in spelling else TYPES[spelling]
    return item * int(length) if length else item


for _name, _members in STRUCTS.items():
    _fields = [(name, ctype(spelling, length)) for spelling, name, length in _members]
    TYPES[_name] = type(_name, (ctypes.Structure,), {"_fields_": _fields})


def load(path):
    library = ctypes.CDLL(path)
    for name, (result, parameters) in FUNCTIONS.items():
        function = getattr(library, name)
        function.restype = ctype(result)
        function.argtypes = [ctype(spelling) for spelling, _, _ in parameters]
    return library


def promises():
    """What a compiled program relies on, one fact to a line."""
    for name, value in CONSTANTS.items():
        yield f"{name} = {value}"
    for spelling, name in re.findall(r"typedef (\w+) (\w+);", _text):
        yield f"{name} is {spelling}"
    for result, name, parameters in re.findall(r"typedef ([\w *]+) \(\*(\w+)\)\((.*?)\);", _text):
        yield f"{name} is {result}({', '.join(_declaration(p)[0] for p in parameters.split(','))})"
    for name, members in STRUCTS.items():
        if members[0][1] != "struct_size":
            yield f"{name} has {ctypes.sizeof(TYPES[name])} bytes"
        for spelling, member, length in members:
            offset = getattr(TYPES[name], member).offset
            yield f"{name}.{member} at {offset}: {spelling}{length and f'[{length}]'}"
    for name, (result, parameters) in FUNCTIONS.items():
        yield f"{result} {name}({', '.join(spelling for spelling, _, _ in parameters)})"


if __name__ == "__main__":
    print("\n".join(promises()))
