"""The library's enumerations, as the names that users give.

Each list is in C++'s order, because a name goes to the native module as its position in the list.
tests/bindings/python/test_options.py compares the lists with the C++ headers.
"""

import functools
from collections.abc import Callable
from typing import Any, Literal, get_args

Pacing = Literal["latest", "lockstep"]
Transport = Literal["shared", "relayed", "staged", "none"]
Colormap = Literal[
    "automatic", "viridis", "magma", "inferno", "turbo", "coolwarm", "grey", "cyclic", "categorical"
]
ColormapKind = Literal["continuous", "cyclic", "categorical"]
Scale = Literal["linear", "logarithmic", "symmetric"]
Channels = Literal["automatic", "last", "first", "none"]
ToneMap = Literal["none", "reinhard", "aces"]
PointStyle = Literal["automatic", "flat", "spheres", "density"]
Wireframe = Literal["none", "over", "only"]
Location = Literal["automatic", "nodes", "cells", "instances", "vertices", "faces"]
QuaternionOrder = Literal["xyzw", "wxyz"]
SplatStyle = Literal["color", "depth", "ellipsoids"]
VolumeMode = Literal["ray_march", "maximum", "isosurface", "slices"]
Topology = Literal["triangles", "triangle_strip", "lines", "line_strip", "points"]
Blend = Literal["none", "alpha", "premultiplied", "additive"]
Filter = Literal["linear", "nearest"]
Wrap = Literal["clamp", "repeat", "mirror"]
Convention = Literal["opengl", "opencv"]
CameraMode = Literal["automatic", "orbit", "fly", "pan_zoom"]

# Only the package itself uses these.
Backend = Literal["host", "cuda", "hip"]
Scalar = Literal[
    "none", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "f32", "f64", "bf16"
]
LayoutKind = Literal["scalar", "vector", "matrix", "array", "structure"]
LogLevel = Literal["info", "warning", "error"]

_ALIASES = {"gray": "grey", "log": "logarithmic", "vertices": "nodes", "faces": "cells"}


@functools.cache
def enum_converter(option: str, names: tuple[str, ...]) -> Callable[[Any], int]:
    """A function from an enumerator's name to its number. Its error names `option`."""
    numbers = {name: number for number, name in enumerate(names)}
    numbers |= {alias: numbers[name] for alias, name in _ALIASES.items() if name in numbers}

    def convert(name: Any) -> int:
        if not isinstance(name, str) or name not in numbers:
            raise ValueError(f"{option} is {name!r}; give one of {', '.join(map(repr, names))}")
        return numbers[name]

    return convert


def number_of(option: str, name: str, enum: Any) -> int:
    return enum_converter(option, get_args(enum))(name)
