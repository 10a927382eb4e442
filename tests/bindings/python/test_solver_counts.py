"""Counts and resizes of the arrays that have several numbers for each cell, face or instance."""

import numpy as np
import pytest

from pictures import headless

NODES = np.array([(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))], "f4")
VALUES = np.array([0, 1, 2, 1e30, np.nan, 1e30])
#: One element of each kind.
ROWS = {
    "hexahedra": np.arange(8),
    "tetrahedra": np.array([0, 1, 2, 4]),
    "quads": np.arange(4),
    "matrices": np.eye(4),
    "sevens": np.ones(7),
}


@pytest.fixture
def viewer():
    with headless() as viewer:
        yield viewer


def show(viewer, kind):
    rows = np.stack([ROWS[kind]] * len(VALUES))
    array = viewer.array("rows", rows.shape, rows.dtype)
    values = viewer.array("values", VALUES.shape, VALUES.dtype)
    with viewer.frame() as frame:
        frame.copy(array, rows)
        frame.copy(values, VALUES)
    if kind in ("matrices", "sevens"):
        return viewer.mesh("body", NODES, [[0, 1, 2]], values, instances=array), array, values
    add = viewer.mesh if kind == "quads" else viewer.cells
    return add("body", NODES, array, values), array, values


@pytest.mark.parametrize("kind", ROWS)
def test_only_live_elements_set_the_range_and_a_count_of_rows_is_an_error(viewer, kind):
    layer, array, _ = show(viewer, kind)
    with viewer.frame() as frame:
        frame.set_count(array, 3 * ROWS[kind].size)
    viewer.capture()
    assert (layer.stats().max, layer.stats().nans) == (2, 0)
    with viewer.frame() as frame:
        frame.set_count(array, 3)
    viewer.capture()
    assert f"for 3 vectors give {3 * ROWS[kind].size}" in layer.error


def test_equal_counts_of_indices_and_values_are_an_error(viewer):
    layer, array, values = show(viewer, "tetrahedra")
    with viewer.frame() as frame:
        frame.set_count(array, 4)
        frame.set_count(values, 4)
    viewer.capture()
    assert "for 4 vectors give 16" in layer.error


@pytest.mark.parametrize(
    "kind, shape, kept",
    [("hexahedra", (6, 4), "8"), ("hexahedra", (6, 10), "8"), ("matrices", (6, 3, 4), "4 x 4")],
)
def test_a_resize_must_keep_the_numbers_of_each(viewer, kind, shape, kept):
    layer, array, _ = show(viewer, kind)
    with viewer.frame() as frame:
        frame.copy(array, np.zeros(shape, ROWS[kind].dtype))
    viewer.capture()
    assert f"added with {kept} numbers for each" in layer.error


@pytest.mark.parametrize("nodes, greatest", [(7, 0), (10, 3), (11, 3), (12, 4), (15, 7)])
def test_a_sheets_faces_are_live_with_their_last_corner(viewer, nodes, greatest):
    places = np.stack(np.mgrid[:3, :5], -1).astype("f4")
    array = viewer.array("places", places.shape, places.dtype)
    with viewer.frame() as frame:
        frame.copy(array, places)
        frame.set_count(array, 2 * nodes)
    layer = viewer.mesh("sheet", array, color=np.arange(8.0).reshape(2, 4))
    viewer.capture()
    assert layer.stats().max == greatest
