"""The forms that cells, poses, colours and coordinates may take, and when a layer is rebuilt.

Each form must give the picture of the plainest one. test_drawn_*.py check those pictures.
"""

import ctypes
from unittest import mock

import numpy as np
import pytest

import transom
from pictures import drawn_share, headless, noise
from transom import _core, components

WIDTH = HEIGHT = 48
RNG = np.random.default_rng(12)
CLOUD = RNG.uniform(-1, 1, (40, 3))
TRIANGLES = np.array([RNG.permutation(20)[:3] for _ in range(40)])
SQUARE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]) * 0.5
#: A row of 20 hexahedra.
NODES = np.concatenate([SQUARE + np.array([0, 0, z / 10 - 1]) for z in range(21)])
HEXAHEDRA = np.arange(8) + 4 * np.arange(20)[:, None]
FIELD = RNG.uniform(0, 1, (6, 8))
#: Half a turn about z and then a step, which is exact in every form and type.
MATRIX = np.array([(-1, 0, 0, 0.5), (0, -1, 0, 0.25), (0, 0, 1, 0), (0, 0, 0, 1)])
POSE = (0.5, 0.25, 0, 0, 0, 1, 0)


class WarpMatrix(ctypes.Array):
    """As Warp's, whose buffer is flat."""

    _type_, _length_, _shape_ = ctypes.c_float, 16, (4, 4)


class WarpHalfTransform(ctypes.Array):
    """Its buffer has the bits of halves, and indexing gives their values."""

    _type_, _length_, _shape_ = ctypes.c_uint16, 7, (7,)

    def __getitem__(self, index):
        return POSE[index]


@pytest.fixture
def draw(viewer):
    """Gives a call's picture. Calls within a test update one layer, unless `fresh` is set."""
    layers = []

    def draw(kind, *arrays, fresh=False, **options):
        if fresh and layers:
            layers[-1].remove()
        layers.append(getattr(viewer, kind)("layer", *arrays, **options))
        if kind == "image":
            viewer.set_camera(mode="automatic")
        else:
            viewer.set_camera(position=(2, 1.5, 3), target=(0, 0, 0), mode="orbit")
        picture = viewer.capture()
        assert not layers[-1].error
        assert drawn_share(picture) > 0
        return picture

    yield draw
    if layers:
        layers[-1].remove()


@pytest.fixture
def builds():
    """Has a call for each time that a layer is made or replaced."""
    with mock.patch.object(_core, "check_layer", wraps=_core.check_layer) as check:
        yield check


def share(viewer, values):
    array = viewer.array("shared", values.shape, values.dtype)
    with viewer.frame() as frame:
        frame.copy(array, values)
    return array


def same(first, second):
    np.testing.assert_array_equal(first, second)


def test_the_forms_of_a_cells_indices(viewer, draw):
    energy = np.arange(20.0)
    expected = draw("cells", NODES, HEXAHEDRA, energy)
    for indices in (
        HEXAHEDRA.astype("u1"),
        HEXAHEDRA.tolist(),
        HEXAHEDRA.T.copy(),
        components(HEXAHEDRA.T, axis=0),
        share(viewer, HEXAHEDRA.astype("i4")),
    ):
        same(draw("cells", NODES, indices, energy, fresh=True), expected)
    tetrahedra = HEXAHEDRA[:, [0, 1, 3, 4]]
    expected = draw("cells", NODES, tetrahedra, energy)
    same(draw("cells", NODES, tetrahedra.T, energy), expected)


def test_a_masked_index_leaves_its_cell_out_and_is_counted(viewer, draw):
    expected = draw("cells", NODES, HEXAHEDRA[:-1])
    masked = np.ma.masked_equal(HEXAHEDRA, HEXAHEDRA.max())
    same(draw("cells", NODES, masked), expected)
    layer = viewer.cells("layer", NODES, masked)
    viewer.capture()
    assert layer.stats().left_out == 1


def test_the_forms_of_a_transform(viewer, draw):
    expected = draw("points", CLOUD, pixels=4, transform=MATRIX)
    assert (draw("points", CLOUD, pixels=4) != expected).any()
    rounded = MATRIX + np.diag([0, 0, 0, 1e-7])
    for transform in (
        MATRIX.tolist(),
        MATRIX[:3].astype("f2"),
        np.asfortranarray(MATRIX)[None],
        rounded,
        POSE,
        [POSE],
        WarpMatrix(*MATRIX.ravel()),
        WarpHalfTransform(),
        share(viewer, MATRIX),
        share(viewer, np.array([np.zeros(7), POSE]))[1],
    ):
        same(draw("points", CLOUD, pixels=4, transform=transform), expected)


def test_a_tensor_as_a_transform(draw, torch):
    expected = draw("points", CLOUD, pixels=4, transform=MATRIX)
    for dtype in (torch.float32, torch.bfloat16):
        tensor = torch.tensor(MATRIX, dtype=dtype, requires_grad=True)
        same(draw("points", CLOUD, pixels=4, transform=tensor), expected)


def test_a_new_transform_is_only_a_copy(draw, builds):
    draw("points", CLOUD[:9], pixels=4, transform=np.eye(4, dtype=int))
    moved = draw("points", CLOUD, pixels=4, transform=MATRIX.tolist())
    assert builds.call_count == 1
    same(moved, draw("points", CLOUD, pixels=4, transform=MATRIX, fresh=True))


def test_the_forms_of_instances(viewer, draw):
    for count in (1, 2, 3, 4, 7):
        places = RNG.integers(-4, 4, (count, 3)) / 4
        matrices = np.tile(MATRIX, (count, 1, 1))
        matrices[:, :3, 3] = places
        quaternions = np.tile(POSE[3:], (count, 1))
        colors = noise(count, 3)

        def mesh(instances, colors=colors, **options):
            options |= {"instances": instances, "color_on": "instances"}
            return draw("mesh", SQUARE, [(0, 1, 2, 3)], colors, **options)

        expected = mesh(matrices)
        for instances in (
            matrices[:, :3],
            tuple(matrices),
            [WarpMatrix(*each.ravel()) for each in matrices],
            np.hstack([places, quaternions]).tolist(),
            (places, quaternions),
            (share(viewer, places), quaternions),
        ):
            same(mesh(instances), expected)
        same(mesh((places, np.roll(quaternions, 1, 1)), quaternion_order="wxyz"), expected)
        matrices[:, :3, :3] = np.eye(3)
        same(mesh(places.tolist()), mesh(matrices))


def test_a_colours_location_follows_the_counts(draw):
    """Each call but the first updates a layer whose colours were in the other place."""
    scalars = RNG.uniform(0, 1, 40)
    for vertices, faces, colors, location in (
        (20, 30, 30, "faces"),
        (20, 31, 20, "vertices"),
        (30, 20, 20, "cells"),
        (30, 20, 30, "nodes"),
    ):
        arrays = CLOUD[:vertices], TRIANGLES[:faces].ravel(), scalars[:colors]
        same(draw("mesh", *arrays), draw("mesh", *arrays, color_on=location, fresh=True))
        draw("mesh", *arrays, fresh=True)
    with pytest.raises(transom.Error, match="color"):
        draw("mesh", CLOUD[:30], TRIANGLES[:20].ravel(), scalars[:25])


@pytest.mark.parametrize("location", ["vertices", "faces"])
def test_a_colour_keeps_its_location_while_the_counts_are_equal(draw, location):
    scalars = RNG.uniform(0, 1, 21)
    equal = CLOUD[:20], TRIANGLES[:20], scalars[:20]
    with pytest.raises(transom.Error, match="color_on"):
        draw("mesh", *equal)
    draw("mesh", CLOUD[:20], TRIANGLES[:21], scalars[: 21 if location == "faces" else 20])
    same(draw("mesh", *equal), draw("mesh", *equal, color_on=location, fresh=True))


def test_face_colours_are_not_read_as_the_last_calls_scalars(draw):
    """Ten triangles' colours are as many numbers as their vertices."""
    colors = noise(10, 3)
    expected = draw("mesh", CLOUD[:30], color=colors, color_on="faces")
    draw("mesh", CLOUD[:30], color=colors.ravel())
    same(draw("mesh", CLOUD[:30], color=colors), expected)
    draw("mesh", CLOUD[:30].reshape(10, 3, 3), color=noise(10, 3, 3))
    with pytest.raises(transom.Error, match="color_on"):
        draw("mesh", CLOUD[:30].reshape(10, 3, 3), color=colors)


@pytest.mark.parametrize("color_on", ["automatic", "faces"])
def test_a_mesh_may_be_empty(color_on):
    viewer, none = headless(), np.zeros((0, 3))
    for arrays in ((none, None), (none, none.astype(int)), (CLOUD[:6], none.astype(int))):
        layer = viewer.mesh("m", *arrays, [], color_on=color_on)
        assert drawn_share(viewer.capture()) == 0 and not layer.error
    viewer.mesh("m", CLOUD[:6], none.astype(int), CLOUD[:6, 0])
    viewer.mesh("m", CLOUD[:6], instances=(none, []), color=[])
    layer = viewer.cells("m", none, np.zeros((0, 8), int), [], color_on=color_on)
    assert drawn_share(viewer.capture()) == 0 and not layer.error


def test_a_growing_mesh_is_not_rebuilt(draw, builds):
    def mesh(size, **options):
        extras = {"instances": CLOUD[: size - 15] / 9, "transform": MATRIX, **options}
        return draw("mesh", CLOUD[:size], TRIANGLES[: size + 7], noise(size + 7, 3), **extras)

    pictures = [mesh(size) for size in (20, 20, 21, 26)]
    assert builds.call_count == 1
    same(pictures[-1], mesh(26, fresh=True))


@pytest.mark.parametrize("count", [3, 4])
def test_a_few_numbers_for_as_many_faces(draw, count):
    def mesh(color, **options):
        return draw("mesh", CLOUD, TRIANGLES[:count], color, fresh=True, **options)

    numbers = [0.9, 0.1, 0.5, 1.0][:count]
    each, one = mesh(np.array(numbers)[:, None]), mesh(tuple(numbers[:3]))
    assert (each != one).any()
    same(mesh(np.array(numbers)), each)
    same(mesh(numbers, color_on="faces"), each)
    same(mesh(numbers), each if count == 4 else one)
    same(mesh(tuple(numbers)), one)


def test_face_colours_of_other_types_and_orders(draw):
    colors = noise(30, 3) > 127
    expected = draw("mesh", CLOUD, TRIANGLES[:30], colors.astype("f4"))
    masked = np.ma.masked_array(np.vstack([colors, colors[:1]]) * np.uint8(255), False)
    same(draw("mesh", CLOUD, TRIANGLES[:30], colors), expected)
    same(draw("mesh", CLOUD, TRIANGLES[:30].T, colors.T), expected)
    masked[-1] = np.ma.masked
    same(draw("mesh", CLOUD, np.vstack([TRIANGLES[:30], (0, 0, 0)]), masked), expected)


def test_a_sheet_becomes_triangles_with_three_columns(draw):
    y, x = np.mgrid[:6, :6] / 5
    sheet = np.stack([x, y, x * y], -1)
    corners = np.arange(36).reshape(6, 6)[:-1, :-1].reshape(-1, 1) + np.array([0, 1, 7, 6])
    colors, flat = noise(5, 5, 3), {"smooth": False}
    expected = draw("mesh", sheet.reshape(-1, 3), corners, colors.reshape(-1, 3), **flat)
    same(draw("mesh", sheet, color=colors, **flat), expected)
    draw("mesh", sheet)
    triangles = CLOUD[:18].reshape(6, 3, 3)
    same(draw("mesh", triangles), draw("mesh", CLOUD[:18]))


def test_the_forms_of_a_texture(draw):
    def mesh(texture, uvs=SQUARE[:, :2] * 2):
        return draw("mesh", SQUARE * 3, [(0, 1, 2, 3)], texture=texture, uvs=uvs)

    texture = noise(5, 6, 3)
    expected = mesh(texture)
    same(mesh(texture.transpose(2, 0, 1)[None].copy()), expected)
    same(mesh(texture, components(*(SQUARE[:, :2] * 2).T)), expected)
    same(mesh(texture > 127), mesh((texture > 127) * np.uint8(255)))
    same(mesh(texture[..., :1]), mesh(texture[..., 0]))


def test_the_forms_of_coordinates(viewer, draw):
    x, y = np.arange(8) ** 2, np.arange(6)[::-1] * 9
    expected = draw("image", FIELD, coordinates=(x, y))
    for coordinates in (
        [x.tolist(), y.astype("u1"), None],
        np.meshgrid(x, y, sparse=True),
        (share(viewer, x.astype("f4")), range(45, -1, -9)),
    ):
        same(draw("image", FIELD, coordinates=coordinates), expected)
    grids = np.meshgrid(x, y)
    expected = draw("image", FIELD, positions=np.stack(grids, -1))
    same(draw("image", FIELD, positions=components(*grids)), expected)
    same(draw("image", FIELD, positions=np.array(grids)), expected)


def test_coordinates_of_other_lengths(draw, builds):
    def surface(columns, count, **options):
        coordinates = np.linspace(0, 1, count) ** 2, None
        return draw("surface", FIELD[:5, :columns], coordinates=coordinates, **options)

    surface(7, 7)
    surface(8, 8)
    assert builds.call_count == 1
    same(surface(8, 9), surface(8, 9, fresh=True))
    for count in (7, 10):
        with pytest.raises(transom.Error, match="coordinates"):
            surface(8, count)


def test_levels_and_planes_are_copied_and_compared(draw, builds):
    levels, plane = np.array([0.3, 0.6]), np.array([(0, 0, 0), (1.0, 0, 0)])
    first = draw("surface", FIELD, contours=levels, clip=plane)
    same(draw("surface", FIELD, contours=[0.3, 0.6], clip=((0, 0), (1, 0))), first)
    assert builds.call_count == 1
    plane[1, 0] = -1
    assert (draw("surface", FIELD, contours=levels, clip=plane) != first).any()
    fixed = {"range": (0, 1)}
    one = draw("surface", FIELD, contours=np.int64(1), **fixed)
    same(one, draw("surface", FIELD, contours=[0.5], **fixed))


def test_an_isosurfaces_range_is_that_of_its_colours(draw):
    z, y, x = np.mgrid[-1:1:8j, -1:1:8j, -1:1:8j]
    values, options = 9 * (x * x + y * y + z * z), {"mode": "isosurface", "level": 7}
    expected = draw("volume", values, color=(x > 0) * 1.0, range=(0, 1), **options)
    same(draw("volume", values, color=(x > 0)[None], **options), expected)


REFUSALS = {
    r"`transform` has shape \(16,\)": lambda v: v.points("p", CLOUD, transform=MATRIX.ravel()),
    "last column; .* transpose": lambda v: v.image("p", FIELD, transform=MATRIX.T),
    r"`transform` is nan at \[2\]": lambda v: v.lines(
        "p", CLOUD, transform=[0, 0, np.nan] + [1] * 4
    ),
    "quaternion of zero": lambda v: v.points("p", CLOUD, transform=np.zeros(7)),
    r"one matrix.*matrix\[None\]": lambda v: v.mesh("p", CLOUD[:3], instances=MATRIX),
    "has no positions": lambda v: v.mesh("p", CLOUD[:3], instances=(None, MATRIX)),
    "quaternions": lambda v: v.mesh("p", CLOUD[:3], instances=(CLOUD[:5], MATRIX)),
    "quaternion_order is 'zyxw'": lambda v: v.mesh("p", CLOUD[:3], quaternion_order="zyxw"),
    "color_on is 'edges'": lambda v: v.cells("p", NODES, HEXAHEDRA, color_on="edges"),
    "what it does not have": lambda v: v.mesh(
        "p", CLOUD[:6], color=CLOUD[:6], color_on="instances"
    ),
    r"`indices`.*\(20, 6\)": lambda v: v.cells("p", NODES, HEXAHEDRA[:, :6]),
    "a point and a normal": lambda v: v.points("p", CLOUD, clip=(1, 0, 0)),
    "contours is 0.5; give a count": lambda v: v.image("p", FIELD, contours=0.5),
    "second field": lambda v: v.volume("p", FIELD[None], color=(1, 0, 0)),
    "`texture` has the empty": lambda v: v.mesh("p", CLOUD[:3], texture=FIELD[:0]),
    r"must be a tuple.*\(x, None\)": lambda v: v.image("p", FIELD, coordinates=[0, 1, 2]),
    r"for x; .*positions=": lambda v: v.image("p", FIELD, coordinates=(FIELD, FIELD)),
    "has 4 axes": lambda v: v.volume("p", FIELD[None], coordinates=[range(8)] * 4),
    "inf at index 5 along y": (
        lambda v: v.image("p", FIELD, coordinates=(None, [0, 1, 2, 3, 4, np.inf]))
    ),
    "from 2 to 2 at index 3 along y": (
        lambda v: v.surface("p", FIELD, coordinates=(None, [0, 1, 2, 2, 4, 5]))
    ),
    "from 0 to 1 at index 2 along z": (
        lambda v: v.volume("p", noise(3, 5, 5), coordinates=(None, None, np.uint8([9, 0, 1])))
    ),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_refusal_names_its_cause(viewer, words):
    with pytest.raises((TypeError, ValueError, transom.Error), match=words):
        REFUSALS[words](viewer)


def test_shared_numbers_are_checked_as_they_are_drawn():
    viewer = headless()
    layers = {
        "transform": viewer.points("p", CLOUD, transform=share(viewer, MATRIX.T.copy())),
        "coordinates": viewer.image("i", FIELD, coordinates=(share(viewer, FIELD[0]),), panel=1),
    }
    viewer.capture()
    for word, layer in layers.items():
        assert word in layer.error
