"""Errors have Python's names, shapes and dtypes, and never C++'s."""

import re

import numpy as np
import pytest

import transom
from pictures import headless
from transom import components, magnitude

CPP = re.compile(
    r"""\{[\w *,]+\}                            # a shape in braces
    | \b(?:[uif](?:8|16|32|64)|bf16)\b          # a scalar's name
    | \b1\ x\ [a-z] | \w::\w | &\w | C\+\+ | TRANSOM_STRUCT | \bunset\b
    | \b(?:member|magnitude|copy_strided|element_of)\(\)
    | (?<!transom\.)\bcomponents\( | \bbridge\. | \bmember\(
    | \b(?:Image|Surface|Points|Lines|Mesh|Arrows|Volume|Shader)\b
    | `vectors` | its\ scale | incompatible\ function\ arguments""",
    re.VERBOSE,
)
REFUSALS = (TypeError, ValueError, KeyError, transom.Error)
KINDS = ["image", "surface", "points", "lines", "mesh", "arrows", "volume"]
STRUCT = np.dtype([("flag", "u1"), ("place", "f4", 3), ("heat", "f4")])
CLOUD, GRID = np.zeros((6, 3), "f4"), np.zeros((5, 6), "f4")
FRAGMENT = "layout(location = 0) out vec4 c; void main() { c = vec4(1); }"
BLOCK = "struct Cell { int flag; vec3 place; }; readonly buffer Cells { Cell cells[]; };"
VERTEX = "layout(location = 0) in vec3 at; void main() { gl_Position = vec4(at, 1); }"


@pytest.fixture
def viewer():
    with headless(transport="none") as viewer:
        yield viewer


def message_of(call):
    with pytest.raises(REFUSALS) as raised:
        call()
    return str(raised.value)


def awkward_arrays(viewer):
    shapes = [(), (7,), (0,), (7, 1), (7, 2), (3, 7), (1, 9), (7, 7, 2), (7, 7, 7), (2, 7, 7, 7)]
    arrays = [np.zeros(shape, dtype) for shape in shapes for dtype in ("u1", "f4", "c8")]
    structs = viewer.array("structs", 7, STRUCT)
    views = [structs, structs["place"], magnitude(structs), components(structs["place"], GRID)]
    views += [components(GRID, CLOUD), components(viewer.array("a", 7), axis=0), magnitude(CLOUD)]
    return [
        *arrays,
        *views,
        np.zeros((1,) + (2,) * 7),
        np.zeros(7, STRUCT),
        None,
        "a",
        {},
        object(),
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_no_array_gets_an_error_in_cpps_words(viewer, kind):
    draw = getattr(viewer, kind)
    others = {
        "image": (GRID, ["depth"]),
        "points": (CLOUD, ["color", "radius"]),
        "lines": (CLOUD, ["color", "indices"]),
        "mesh": (CLOUD, ["color", "indices"]),
        "arrows": (CLOUD, ["positions"]),
    }
    good, keys = others.get(kind, (None, []))
    messages = set()
    for array in awkward_arrays(viewer):
        for first, options in [(array, {}), *((good, {key: array}) for key in keys)]:
            try:
                draw("a", first, **options)
            except REFUSALS as error:
                messages.add(str(error))
    assert len(messages) > 25
    assert [each for each in messages if CPP.search(each)] == []


def in_frame(viewer, use):
    array = viewer.array("a", (4, 3))
    with viewer.frame() as frame:
        use(frame, array)


CASES = {
    '^points "p": `positions` is a float32 array of shape \\(7509,\\).*reshape\\(-1, 3\\)': (
        lambda v: v.points("p", np.zeros(7509, "f4"))
    ),
    r"a bool array of shape \(7,\)": lambda v: v.image("p", np.zeros(7, bool)),
    r"passed as float64 of shape \(3, 20\)": lambda v: v.mesh("p", np.zeros((3, 20))),
    r"passed as masked int8 of shape \(7,\)": (
        lambda v: v.image("p", np.ma.masked_equal(np.arange(7, dtype="i1"), 1))
    ),
    r"shape \(6,\); it must have a value for each of the 0": (
        lambda v: v.points("p", CLOUD[:0], CLOUD[:, 0])
    ),
    r"`field` is a float32 array of shape \(5, 6\)": lambda v: v.arrows("p", GRID),
    "its length is -1": lambda v: v.arrows("p", CLOUD, CLOUD, length=-1),
    "both `radius` and `pixels`": lambda v: v.points("p", CLOUD, radius=1, pixels=2),
    "or be None": lambda v: v.volume("p", GRID[None], slices=(2, 0, 0)),
    r"transom\.magnitude\(array\)": lambda v: v.surface("p", np.zeros((5, 6, 3))),
    "`opacity` is 0.5; give a sequence": lambda v: v.volume("p", GRID[None], opacity=0.5),
    "must lie inside": lambda v: v.image("p", GRID, region=(0, 0, 9, 9)),
    "align=True": lambda v: v.points("p", v.array("a", 7, STRUCT)["place"]),
    "one and an integer axis": lambda v: components(GRID),
    r"components\(array, axis=0\)$": lambda v: components(GRID, 0),
    "value is complex": lambda v: v.plot("p", np.complex64(1j)),
    "is complex; give its abs": lambda v: v.plot("p", 1j),
    "needs an axis 2": lambda v: v.points("p", components(GRID, axis=2)),
    "axis 0 must have the 2 to 4": lambda v: v.points("p", components(GRID, axis=0)),
    "last axis of 2": lambda v: v.array("a", 3, complex),
    r"\(0, 3\); make every extent": lambda v: v.array("a", (0, 3)),
    r"\(-1,\); make every extent": lambda v: v.array("a", -1),
    "give integers": lambda v: v.array("a", 2.5),
    "1 to 6 axes": lambda v: v.array("a", (1,) * 7),
    "no device has the memory": lambda v: v.array("a", (1 << 40, 1 << 40)),
    "name comes first": lambda v: v.array((3, 3), "f4"),
    r"12 elements of shape \(4, 3\)": lambda v: in_frame(v, lambda f, a: f.set_count(a, 13)),
    "give an integer": lambda v: in_frame(v, lambda f, a: f.set_count(a, 1.5)),
    r"grow to \(9, 9\)": (lambda v: in_frame(v, lambda f, a: (f.write(a), f.resize(a, (9, 9))))),
    r"from viewer\.array": lambda v: in_frame(v, lambda f, a: f.write(GRID)),
    "must be a dict": lambda v: v.shader("p", FRAGMENT, GRID),
    r"shape \(1048576, 1048576\) takes": lambda v: headless().array("a", (1 << 20, 1 << 20)),
    "in the dtype and": lambda v: v.shader("p", BLOCK + FRAGMENT, {"cells": np.zeros(7, STRUCT)}),
    "samples a texture": lambda v: v.shader("p", "uniform sampler2D a;" + FRAGMENT, {"a": GRID}),
    "in place of None": lambda v: v.shader("p", FRAGMENT, {"cells": None}),
    "a field such as": lambda v: v.shader("p", FRAGMENT, {0: np.zeros(7, STRUCT)}, vertex=VERTEX),
    "float32 cannot be read": lambda v: v.shader("p", FRAGMENT, {0: GRID}, vertex=VERTEX),
    "are int64 in 8 bytes": (
        lambda v: v.shader("p", FRAGMENT, {0: CLOUD}, vertex=VERTEX, indices=np.arange(3))
    ),
}


@pytest.mark.parametrize("words", CASES)
def test_an_error_says_what_was_passed_and_what_to_do(viewer, words):
    message = message_of(lambda: CASES[words](viewer))
    assert re.search(words, message), message
    assert not CPP.search(message), message


def test_an_error_from_the_viewers_own_thread():
    viewer = headless()
    shared = viewer.array("shared", (4, 3))
    layer = viewer.points("p", shared)
    with viewer.frame() as frame:
        frame.resize(shared, 12)
    viewer.capture()
    assert layer.error.startswith('points "p": `positions` is a float32 array of shape (12,)')
