"""Just enough over ctypes to keep the tests short. TRANSOM_LIBRARY is libtransom's path."""

import ctypes
import os
import unittest

import header

library = header.load(os.environ["TRANSOM_LIBRARY"])

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
INVALID = "INVALID_ARGUMENT"


class Failure(Exception):
    def __init__(self, status):
        super().__init__(library.transom_last_error().decode())
        self.status = status


def constant(name):
    return header.CONSTANTS["TRANSOM_" + name]


def numbers(kind, *values):
    return (kind * len(values))(*values)


def floats(*values):
    return numbers(ctypes.c_float, *values)


def doubles(*values):
    return numbers(ctypes.c_double, *values)


def listed(*items):
    result = numbers(type(items[0]), *items)
    result.kept = items
    return result


def struct(kind, /, **members):
    """As a designated initialiser does. A pointer takes the object that it is to point to."""
    result = header.TYPES["transom_" + kind]()
    result.kept = members
    types = dict(result._fields_)
    if "struct_size" in types:
        result.struct_size = ctypes.sizeof(result)
    for name, value in members.items():
        if isinstance(value, str):
            value = value.encode() if types[name] is ctypes.c_char_p else constant(value)
        elif types[name] is ctypes.c_void_p and isinstance(value, (ctypes.Structure, ctypes.Array)):
            value = ctypes.addressof(value)
        setattr(result, name, value)
    return result


def shape(*extents):
    return struct("shape", rank=len(extents), extents=extents)


def source(glsl):
    return struct("source", glsl=glsl)


def fragment(declarations, rgb):
    return source(
        f"{declarations}\nlayout(location = 0) out vec4 color;\n"
        f"void main() {{ color = vec4({rgb}, 1); }}"
    )


def parameter(name, *values):
    return struct("parameter", name=name, numbers=doubles(*values), number_count=len(values))


def _argument(value):
    if isinstance(value, str):
        return value.encode()
    return ctypes.byref(value) if isinstance(value, ctypes.Structure) else value


def call(function, *arguments):
    if status := getattr(library, "transom_" + function)(*map(_argument, arguments)):
        raise Failure(status)


def get(function, *arguments):
    """Calls a function whose last parameter is its result."""
    spelling = header.FUNCTIONS["transom_" + function][1][-1][0][:-1]
    if spelling in header.STRUCTS:
        result = struct(spelling.removeprefix("transom_"))
        call(function, *arguments, result)
        return result
    result = header.ctype(spelling)()
    call(function, *arguments, ctypes.byref(result))
    return result.value


class Case(unittest.TestCase):
    """Has a bridge, and a headless viewer of 64 by 64 pixels."""

    def setUp(self):
        self.bridge = self.own("bridge", "bridge_create", None)
        self.viewer = self.open_viewer(self.bridge)

    def own(self, kind, function, *arguments):
        handle = get(function, *arguments)
        self.addCleanup(call, kind + "_destroy", handle)
        return handle

    def open_viewer(self, bridge, **members):
        members = {"width": 64, "height": 64, "headless": "CHOICE_YES", "no_ui": 1} | members
        options = struct("viewer_options", **members)
        return self.own("viewer", "viewer_create", bridge, options)

    def begin(self, options=None):
        return self.own("frame", "frame_begin", self.bridge, options)

    def array(self, extents, data=None, name="data", **element):
        element = struct("element", **{"scalar": "SCALAR_F32", **element})
        options = struct("array_options", name=name, shape=shape(*extents), element=element)
        array = self.own("array", "array_create", self.bridge, options)
        if data is not None:
            frame = self.begin()
            ctypes.memmove(get("frame_write", frame, array), data, ctypes.sizeof(data))
            call("frame_publish", frame, None)
        return array

    def add(self, kind, **members):
        return self.own("layer", "viewer_add_" + kind, self.viewer, struct(kind, **members))

    def pixel(self, x=32, y=32):
        info = get("picture_get_info", self.own("picture", "viewer_capture", self.viewer))
        return tuple(ctypes.string_at(info.rgba + 4 * (y * info.width + x), 3))

    def refused(self, status, words, function, *arguments, **members):
        with self.assertRaisesRegex(Failure, words) as caught:
            function(*arguments, **members)
        self.assertEqual(caught.exception.status, constant(status))
