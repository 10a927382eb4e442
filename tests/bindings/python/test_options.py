"""Python has every option and enumerator that C++ has, and passes each one on.

An option goes from a keyword into a dictionary, and through a table in the native module to a C++
member. The first step is tested by calling each method and catching its dictionary, and the second
by reading the tables' source. Each deliberate difference from C++ is listed here.
"""

import inspect
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args, get_origin
from unittest import mock

import numpy as np
import pytest

import transom
from transom import _core, _enums

sys.path.append(str(Path(__file__).resolve().parents[1] / "c"))
import cpp_api

SOURCE = cpp_api.source("bindings/python/native", "*.cpp")

#: C++ structs whose members are keys of the dictionary that would hold them.
FLATTENED = {"Range", "Coloring", "GlslOptions", "BindingOptions", "Instances"}
NOT_IN_PYTHON = {
    "BuildOptions": "compiling a shader ahead of time is for C++ and the command",
    "ShaderBlockKind": "so is reflecting one",
    "Packing": "so is writing a struct's GLSL",
    "ShaderSourceKind": "Python tells them by the source's type",
    "FrameOptions.continues_step": "the package finds the steps itself, and passes it as a bool",
    "BridgeOptions.while_waiting": "the package uses it to run signal handlers",
    **{
        f"Camera.{member}": "Python passes the double member in its place"
        for member in ("view", "projection", "position", "fx", "fy", "cx", "cy")
    },
    "Camera.reported": "Python has no float members to tell from the doubles",
    "Camera.version": "only the viewer sets it",
    **{
        f"{layer}.coloring.glsl.{member}": "only Viewer.shader takes these"
        for layer in ("Image", "Surface")
        for member in ("include_folders", "definitions")
    },
}
#: The key for a C++ member, where it is not the last part of the member's path.
RENAMED = {
    # One keyword takes both ends.
    "range.min": "range",
    "range.max": "range",
    "range.min_percentile": "range",
    "range.max_percentile": "range",
    # `scale` is the range's, so the arrows' own is `length`.
    "Arrows.scale": "length",
    # Arrows draw a field.
    "Arrows.vectors": "field",
    # The keyword takes the source, and the colouring's parameters have a keyword of their own.
    "coloring.source": "coloring",
    # One keyword takes the poses, or a pair of positions and quaternions.
    "instances.poses": "instances",
    "instances.quaternions": "instances",
    "instances.order": "quaternion_order",
    # As transom.Binding names it.
    "Binding.view": "array",
    # Python's numbers are doubles.
    **{
        f"Camera.{member}64": member
        for member in ("view", "projection", "position", "fx", "fy", "cx", "cy")
    },
}
#: Parameters and fields that are not options.
NOT_OPTIONS = {"self", "camera", "path", "version", "_doubles"}

STRUCTS = [name for name in cpp_api.OPTION_STRUCTS if name not in {*FLATTENED, *NOT_IN_PYTHON}]
KINDS = {cpp_api.snake_case(layer): layer for layer in cpp_api.LAYERS}


def table(struct):
    """The key from which the native module reads each member of a struct."""
    name = cpp_api.snake_case(struct)
    body = "".join(re.findall(rf"(?ms)^{struct} {name}_from\(OptionReader.*?^\}}", SOURCE))
    for shared in re.findall(r"\b(?:shared|chart)_options_from", body):
        body += re.search(rf"(?ms)^Options {shared}\(.*?^\}}", SOURCE)[0]
    rows = re.findall(r'\bread(?:\.list)?\(\s*"(\w+)",\s*\w+\.([\w.]+)', body)
    assert len(rows) == len({member for _, member in rows}), "two keys set one member"
    return {member: key for key, member in rows}


@pytest.mark.parametrize("struct", STRUCTS)
def test_the_native_module_reads_every_option(struct):
    expected = {
        option: RENAMED.get(f"{struct}.{option}") or RENAMED.get(option, option.split(".")[-1])
        for option in cpp_api.options(struct, FLATTENED)
        if f"{struct}.{option}" not in NOT_IN_PYTHON
    }
    assert table(struct) == expected


def test_enumerators_are_cpps_and_in_its_order():
    ours = {k: list(get_args(v)) for k, v in vars(_enums).items() if get_origin(v) is Literal}
    assert ours == {k: names for k, names in cpp_api.ENUMS.items() if k not in NOT_IN_PYTHON}


def test_every_listed_omission_is_of_something_that_cpp_has():
    options = {f"{s}.{option}" for s in STRUCTS for option in cpp_api.options(s, FLATTENED)}
    assert set(NOT_IN_PYTHON) <= {*options, *cpp_api.OPTION_STRUCTS, *cpp_api.ENUMS}


class Caught(Exception):
    """Ends a call, and carries the dictionary that it was passing to the native module."""


def catch(*arguments):
    raise Caught(arguments[-1])


def plain(option):
    """Native arrays are all different, so they are compared by shape."""
    if isinstance(option, dict):
        return {key: plain(each) for key, each in option.items()}
    if isinstance(option, list):
        return [plain(each) for each in option]
    return ("array", option.shape()) if isinstance(option, _core.View) else option


def passed(call):
    """The dictionary that `call(viewer)` passes, for a viewer that needs no Vulkan."""
    native = mock.Mock(set_camera=catch, adopt_camera=catch, record=catch)
    native.arrange_panels = catch
    with (
        mock.patch.multiple(_core, check_layer=catch, open_viewer=lambda *_: native),
        pytest.raises(Caught) as caught,
    ):
        call(transom.Viewer(transport="none"))
    return plain(caught.value.args[0])


def open_viewer(**keywords):
    with (
        mock.patch.object(_core, "open_bridge", catch),
        mock.patch("transom._viewer.opener_of", str),
    ):
        transom.Viewer(**keywords).stats()


def shader(viewer, **keywords):
    viewer.shader("layer", "a.frag", **keywords)


GRID = np.zeros((5, 6), "f4")
#: For each function or class that takes options: the structs that they end in, and how to get the
#: dictionary for some keywords.
ROUTES = {
    **{
        getattr(transom.Viewer, kind, kind): (
            [struct],
            lambda kind=kind, **k: passed(lambda v: getattr(v, kind)(**k)),
        )
        for kind, struct in KINDS.items()
    },
    transom.Viewer: (
        ["BridgeOptions", "ViewerOptions"],
        lambda **k: passed(lambda _: open_viewer(**k)),
    ),
    transom.Viewer.set_camera: (
        ["CameraOptions"],
        lambda **k: passed(lambda v: v.set_camera(**{"span": 1} | k)),
    ),
    transom.Viewer.arrange_panels: (
        ["PanelOptions"],
        lambda **k: passed(lambda v: v.arrange_panels(**k)),
    ),
    transom.Viewer.record: (["RecordOptions"], lambda **k: passed(lambda v: v.record("a", **k))),
    transom.Camera: (
        ["Camera"],
        lambda **k: passed(lambda v: v.set_camera(transom.Camera(**k)))["camera"],
    ),
    transom.Binding: (
        ["Binding"],
        lambda **k: passed(lambda v: shader(v, arrays={"a": transom.Binding(**k)}))["arrays"][0],
    ),
    transom.Parameter: (
        ["Parameter"],
        lambda **k: passed(lambda v: shader(v, parameters={"a": transom.Parameter(**k)}))[
            "parameters"
        ][0],
    ),
}
#: Keys that the package adds: from the key of the user's mapping, the array's dtype or the view.
ADDED = {
    transom.Binding: {"place", "layout"},
    transom.Parameter: {"name"},
    transom.Camera: {"position"},
}
#: Two different values for a keyword, where its annotation does not tell any.
SAMPLES = {
    "arrays": ({}, {"a": GRID}),
    "axis_labels": ((), ("a",)),
    "background": ("white", (0, 0, 0)),
    "box": (None, ((0, 0), (1, 1))),
    "clip": (None, ((0, 0, 0), (1, 0, 0))),
    "comm": ("a", "b"),
    "contours": (3, [0.5]),
    "coordinates": (None, (np.arange(6),)),
    **dict.fromkeys(
        ["means", "quats", "scales", "opacities", "colors", "colors_rest"], (GRID, GRID[:, 1:])
    ),
    "titles": ((), ("a",)),
    "transform": (None, np.eye(4)),
    "colormap": ("magma", [(0, 0, 0), (1, 0, 0)]),
    "definitions": ([], ["A"]),
    "device": ("cpu", "cuda:1"),
    "include_folders": ([], ["a"]),
    "parameters": ({}, {"a": 1}),
    "range": (None, (1, 2)),
    "region": (None, (0, 0, 1, 1)),
    "scratch": ({}, {"a": 1}),
    "slices": ((0, 0, 0), (1, 1, 1)),
    **dict.fromkeys(["position", "target", "up"], ((1, 0, 0), (0, 1, 0))),
    **dict.fromkeys(["view", "projection"], (np.eye(4), np.diag([2, 2, 2, 1]))),
    **dict.fromkeys(["coloring", "fragment", "vertex", "compute"], ("a.glsl", "b.glsl")),
}
SAMPLES_BY_TYPE = {
    Sequence[float]: ((0, 1), (1, 0)),
    bool: (False, True),
    int: (1, 2),
    float: (1.0, 2.0),
    str: ("a", "b"),
}


def samples(parameter):
    if parameter.name in SAMPLES:
        return SAMPLES[parameter.name]
    for kind in (parameter.annotation, *get_args(parameter.annotation)[:1]):
        if get_origin(kind) is Literal:
            return get_args(kind)[:2]
        if kind in SAMPLES_BY_TYPE:
            return SAMPLES_BY_TYPE[kind]
    return GRID, GRID[1:]


@pytest.mark.parametrize("taker", ROUTES, ids=lambda taker: getattr(taker, "__name__", taker))
def test_every_keyword_reaches_its_table(taker):
    structs, dictionary = ROUTES[taker]
    parameters = [
        p for p in inspect.signature(taker).parameters.values() if p.name not in NOT_OPTIONS
    ]
    keys = {key for struct in structs for key in table(struct).values()}
    assert {p.name for p in parameters} | ADDED.get(taker, set()) == keys

    required = {p.name: samples(p)[0] for p in parameters if p.default is p.empty}
    for parameter in parameters:
        name = parameter.name
        first, second = (dictionary(**required | {name: each}) for each in samples(parameter))
        assert set(first) == keys
        assert first[name] != second[name], f"{name} is not passed on"


def test_a_scratch_buffer_passes_every_option():
    (scratch,) = passed(lambda v: shader(v, scratch={(1, 2): 3}))["scratch"]
    assert set(scratch) == set(table("Scratch").values())
    assert scratch == {"place": {"set": 1, "binding": 2}, "elements": 3}


def test_an_unknown_key_is_an_error_that_names_it():
    host, wrong = (0, 0), {"colour": None}
    bridge = _core.open_bridge(host, {"transport": get_args(_enums.Transport).index("none")})
    viewer = _core.open_viewer(bridge, {})
    calls = [
        lambda: _core.open_bridge(host, wrong),
        lambda: _core.open_viewer(bridge, wrong),
        lambda: bridge.array("a", (1,), (4, 0, 0), {"members": [wrong]}),
        lambda: bridge.begin_frame(host, False).set_camera(wrong),
        lambda: viewer.set_camera(wrong),
        lambda: viewer.adopt_camera(wrong),
        lambda: viewer.adopt_camera({"camera": wrong}),
        lambda: viewer.record("a.mp4", wrong),
        *(lambda kind=kind: _core.check_layer(kind, wrong) for kind in KINDS),
        *(lambda kind=kind: _core.add_layer(viewer, kind, wrong) for kind in KINDS),
        *(
            lambda options=options: _core.check_layer("shader", options)
            for options in (
                {"fragment": wrong},
                {"parameters": [wrong]},
                {"arrays": [wrong]},
                {"arrays": [{"place": wrong}]},
                {"arrays": [{"layout": wrong}]},
                {"scratch": [wrong]},
            )
        ),
    ]
    for call in calls:
        with pytest.raises(TypeError, match="there is no option 'colour'"):
            call()
    with pytest.raises(ValueError, match="'picture'"):
        _core.check_layer("picture", {})
