"""The names of the library's enumerators, each in the order that C++ has them."""

from typing import Any, Literal, get_args

Pacing = Literal["latest", "lockstep"]
Transport = Literal["shared", "relayed", "staged"]
Colormap = Literal["automatic", "viridis", "magma", "inferno", "turbo", "coolwarm", "grey"]
Scale = Literal["linear", "logarithmic", "symmetric"]
Channels = Literal["automatic", "last", "first"]
ToneMap = Literal["none", "reinhard", "aces"]
PointStyle = Literal["automatic", "flat", "spheres", "density"]
Wireframe = Literal["none", "over", "only"]
VolumeMode = Literal["ray_march", "maximum", "isosurface", "slices"]
Topology = Literal["triangles", "triangle_strip", "lines", "line_strip", "points"]
Blend = Literal["none", "alpha", "premultiplied", "additive"]
Convention = Literal["opengl", "opencv"]
CameraMode = Literal["automatic", "orbit", "fly", "pan_zoom"]

_SPELLINGS = {"gray": "grey", "log": "logarithmic"}


def number_of(option: str, name: str, choices: Any) -> int:
    names = get_args(choices)
    spelled = _SPELLINGS.get(name, name) if isinstance(name, str) else None
    if spelled not in names:
        raise ValueError(f"{option} is {name!r}; give one of {', '.join(map(repr, names))}")
    return names.index(spelled)
