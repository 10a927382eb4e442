"""Arrows stay readable on any cells, and beside an outlier."""

import numpy as np
import pytest

from pictures import BACKGROUND

WIDTH, HEIGHT, SPACING = 160, 120, 20


def find_arrows(viewer, field):
    """The centre of each patch of ink, and its width and height. The field fills the picture."""
    box = ((0, 0), (WIDTH, HEIGHT))
    viewer.arrows("arrows", field.astype("f4"), color=(1, 1, 1), spacing=SPACING, box=box)
    viewer.set_camera(target=(WIDTH / 2, HEIGHT / 2), span=HEIGHT)
    left = set(map(tuple, np.argwhere((viewer.capture() != BACKGROUND).any(-1)).tolist()))
    boxes = []
    while left:
        patch = [left.pop()]
        for row, column in patch:
            near = left & {(row + y, column + x) for y in (-1, 0, 1) for x in (-1, 0, 1)}
            left -= near
            patch += near
        boxes.append((np.min(patch, 0), np.max(patch, 0) + 1))
    low, high = np.moveaxis(np.array(boxes)[..., ::-1], 1, 0)
    return (low + high) / 2, high - low


@pytest.mark.parametrize("shape", [(60, 80), (6, 800), (600, 8)])
@pytest.mark.parametrize("axis", [0, 1])
def test_arrows_keep_their_spacing_on_long_cells(viewer, shape, axis):
    centres, sizes = find_arrows(viewer, np.zeros((*shape, 2)) + np.eye(2)[axis])
    assert len(centres) == (WIDTH // SPACING) * (HEIGHT // SPACING)
    for places in centres.T:
        assert np.diff(np.unique(places)) == pytest.approx(SPACING, abs=1)
    assert sizes[:, axis] == pytest.approx(0.9 * SPACING, abs=2)


@pytest.mark.parametrize("outlier", [1, 1e3, 1e30])
def test_an_outlier_is_cut_short_and_the_rest_keep_their_lengths(viewer, outlier):
    rng = np.random.default_rng(0)
    lengths = rng.uniform(0.4, 1, (HEIGHT // SPACING, WIDTH // SPACING))
    lengths[0, :2] = 1
    field = lengths[..., None] * (1, 0)
    field[3, 4, 0], lengths[3, 4] = outlier, 1
    centres, sizes = find_arrows(viewer, field)
    columns, rows = (centres // SPACING).astype(int).T
    assert len(centres) == lengths.size
    assert sizes[:, 0] == pytest.approx(0.9 * SPACING * lengths[rows, columns], abs=2)
