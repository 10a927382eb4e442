"""A shared array's slices and transpositions show what NumPy's do, with no copy."""

import numpy as np
import pytest
from numpy import s_

import transom
from pictures import drawn_share, headless
from transom import components, magnitude

WIDTH = HEIGHT = 48
RNG = np.random.default_rng(21)
STATE = RNG.uniform(-1, 1, (3, 9, 12)).astype("f4")
CELL = np.dtype([("heat", "f4"), ("flow", "f4", 3), ("pose", "f4", (4, 4)), ("wave", "c8")])
CELLS = RNG.uniform(-1, 1, (7, 10, CELL.itemsize // 4)).astype("f4").view(CELL)[..., 0]


def share(viewer, values):
    array = viewer.array("shared", values.shape, values.dtype)
    with viewer.frame() as frame:
        np.asarray(frame.write(array))[...] = values
    return array


def assert_shows(viewer, kind, view, expected, **options):
    assert view.shape == expected.shape
    pictures = []
    for given in (expected.copy(), view):
        copied = viewer.stats().bytes_copied
        layer = getattr(viewer, kind)("layer", given, **options)
        pictures.append(viewer.capture())
        assert not layer.error
        layer.remove()
    assert viewer.stats().bytes_copied == copied
    assert drawn_share(pictures[0]) > 0
    np.testing.assert_array_equal(*pictures)


@pytest.mark.parametrize(
    "pick",
    [
        lambda a: a[0],
        lambda a: a[-1, 2:-2, 2:-2],
        lambda a: a[1][..., ::-1],
        lambda a: a[..., np.int64(4), :],
        lambda a: a[2, 7:1:-2, -100 : 10**30 : 2],
        lambda a: a[1].T,
        lambda a: a.T[1:, ::-1, 2][:-1].transpose(),
        lambda a: a.transpose(1, -1, 0)[..., 1],
        lambda a: a.transpose((2, 0, 1))[:, 0],
        lambda a: a.transpose(1, 2, 0)[1:-1],
    ],
)
def test_an_array_of_scalars(viewer, pick):
    assert_shows(viewer, "image", pick(share(viewer, STATE)), pick(STATE))


@pytest.mark.parametrize(
    ("kind", "pick"),
    [
        ("image", lambda a: a["heat"][1:-1, ::2]),
        ("image", lambda a: a[1:-1].T["heat"]),
        ("image", lambda a: a["flow"][..., -1]),
        ("image", lambda a: a["flow"][2:, :, ::-1]),
        ("image", lambda a: a["flow"].transpose(1, 0, 2)),
        ("image", lambda a: a["pose"][:, 1:, 2][..., 1]),
        ("points", lambda a: a["flow"][3, :, 1:]),
        ("points", lambda a: a["pose"][:, 2, :3, 3]),
    ],
)
def test_a_fields_numbers_are_its_last_axes(viewer, kind, pick):
    assert_shows(viewer, kind, pick(share(viewer, CELLS)), pick(CELLS))


def test_a_vectors_components_stay_last(viewer):
    cells, state = share(viewer, CELLS), share(viewer, STATE)
    assert_shows(viewer, "image", cells["flow"].T, CELLS["flow"].transpose(1, 0, 2))
    assert_shows(viewer, "image", cells["wave"][..., 1], CELLS["wave"].imag)
    vectors = np.moveaxis(STATE, 0, -1)
    for view in (
        components(state, axis=0),
        components(state.transpose(1, 2, 0), axis=2),
        components(state[0], state[1], state[2]),
    ):
        assert_shows(viewer, "image", view[2:-2, ::-1], vectors[2:-2, ::-1])
        assert_shows(viewer, "image", view.T, vectors.transpose(1, 0, 2))
        assert_shows(viewer, "image", view[1:, :, 1], vectors[1:, :, 1])
        assert_shows(viewer, "points", view[4], vectors[4])
        assert_shows(viewer, "points", view[4, ..., ::2], vectors[4, ..., ::2])


def test_a_magnitude_has_no_components(viewer):
    # The lengths are whole numbers, so that they do not depend on how they are found.
    lengths = RNG.integers(1, 9, (6, 8)).astype("f4")
    vectors = share(viewer, lengths[..., None] * np.array([3, 4], "f4"))
    view = magnitude(vectors)[..., 1:-1].T
    assert_shows(viewer, "image", view, 5 * lengths[..., 1:-1].T, range=(0, 64))


def test_one_element_is_a_transform():
    bodies = np.zeros(3, CELL)
    bodies["pose"] = np.eye(4)
    bodies["pose"][1, :3, 3] = 0.5, 0.25, 0
    viewer, pictures = headless(32, 32), []
    viewer.set_camera(position=(0, 0, 4), target=(0, 0, 0), mode="orbit")
    for pose in (share(viewer, bodies)["pose"][1], bodies["pose"][1], None):
        viewer.points("dots", CELLS["flow"][0], pixels=4, transform=pose)
        pictures.append(viewer.capture())
    np.testing.assert_array_equal(pictures[0], pictures[1])
    assert (pictures[0] != pictures[2]).any()


def test_a_view_follows_a_resize(viewer):
    array = share(viewer, STATE[0, :6, :7])
    inner = array[1:-1, 1:-1]
    with viewer.frame() as frame:
        frame.resize(array, STATE[1].shape)
        frame.copy(array, STATE[1])
    assert_shows(viewer, "image", inner, STATE[1, 1:-1, 1:-1])


@pytest.mark.parametrize(
    ("key", "kind", "words"),
    [
        (3, IndexError, r"axis 0 of the shape \(3, 9, 12\) has no index 3"),
        (s_[..., -13], IndexError, "axis 2"),
        (s_[0, 0, 0, 0], IndexError, "too many"),
        (s_[..., 0, ...], IndexError, "only one"),
        (s_[::0], ValueError, "step is 0"),
        (None, TypeError, "NoneType; an Array takes integers"),
        ([0, 1], TypeError, "list"),
        (True, TypeError, "bool"),
        (np.array([0]), TypeError, "ndarray"),
        (s_[0.5:], TypeError, "float"),
        ("heat", KeyError, "no field"),
    ],
)
def test_a_wrong_index(viewer, key, kind, words):
    with pytest.raises(kind, match=words):
        viewer.array("state", STATE.shape)[key]


def test_other_refusals(viewer):
    state, cells = share(viewer, STATE), share(viewer, CELLS)
    with pytest.raises(ValueError, match="name each once"):
        state.transpose(0, 0, 1)
    with pytest.raises(ValueError, match="must stay last"):
        cells["flow"].transpose(2, 0, 1)
    with pytest.raises(IndexError, match="picks 9"):
        cells["pose"][..., :3, :3]
    with pytest.raises(TypeError, match="slice or transpose that first"):
        components(state[0], STATE[1])[1:]
    with pytest.raises(TypeError, match="not iterable"):
        list(state)
    with pytest.raises(transom.Error, match="leaves none"):
        viewer.image("layer", state[0, 5:5])
    with pytest.raises(TypeError, match="give a whole one"), viewer.frame() as frame:
        frame.write(state[0])


def test_a_shader_does_not_read_a_slice_as_the_whole(viewer):
    fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }"
    vertex = "void main() { gl_Position = vec4(0); }"
    indices = viewer.array("indices", 9, "u4")
    for options in ({"indices": indices[3:]}, {"vertices": indices[3:]}):
        with pytest.raises(TypeError, match="give the whole Array"):
            viewer.shader("layer", fragment, vertex=vertex, **options)
    block = "readonly buffer Numbers { uint numbers[]; };"
    with pytest.raises(transom.Error, match="pass the array itself"):
        viewer.shader("layer", block + fragment, {"numbers": indices[3:]})
