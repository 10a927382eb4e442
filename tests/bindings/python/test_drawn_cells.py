"""Tetrahedra and hexahedra against a ray caster that takes each as a convex solid."""

import itertools

import numpy as np
import pytest

from pictures import BACKGROUND
from ray_casting import (
    GREYS,
    HEIGHT,
    WIDTH,
    Eye,
    assert_alike,
    assert_shows,
    moved,
    nearest,
    random_pose,
    unit,
)

CORNERS = np.array([(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])
#: Three nodes of each face.
FACES = {
    8: [(0, 1, 2), (4, 5, 6), (0, 1, 5), (1, 2, 6), (2, 3, 7), (3, 0, 4)],
    4: list(itertools.combinations(range(4), 3)),
}
#: Six tetrahedra round the diagonal of a hexahedron.
TETRAHEDRA = [(0, a, b, 6) for a, b in ((1, 2), (2, 3), (3, 7), (7, 4), (4, 5), (5, 1))]


def block(side):
    """From -1 to 1."""
    nodes = np.stack(np.mgrid[: side + 1, : side + 1, : side + 1], -1).reshape(-1, 3)
    firsts = nodes[(nodes < side).all(1)]
    return nodes * 2 / side - 1, (firsts[:, None] + CORNERS) @ [(side + 1) ** 2, side + 1, 1]


def sponge(rng, side, nodes_of_a_cell):
    """A sheared block with cells missing, whose nodes and cells are in no order."""
    nodes, cells = block(side)
    cells = cells[rng.random(len(cells)) < 0.7]
    cells = cells if nodes_of_a_cell == 8 else cells[:, TETRAHEDRA].reshape(-1, 4)
    order = rng.permutation(len(nodes))
    return moved(random_pose(rng, 0.2), nodes)[order], np.argsort(order)[rng.permutation(cells)]


def cast_at_cells(eye, corners, clip):
    """Also gives each pixel's point and normal."""
    threes = corners[:, FACES[corners.shape[1]]]
    points = threes[:, :, 0]
    normals = unit(np.cross(threes[:, :, 1] - points, threes[:, :, 2] - points))
    normals *= np.sign(((points - corners.mean(1, keepdims=True)) * normals).sum(-1))[..., None]
    if clip:
        points, normals = (
            np.concatenate([own, np.broadcast_to(one, own[:, :1].shape)], 1)
            for own, one in zip((points, normals), clip, strict=True)
        )
    heights = ((points - eye.position) * normals).sum(-1)

    def depths_at(nudge):
        """A solid for each face of each cell, so that a pixel near any edge is unsure."""
        rises = (eye.rays(nudge) @ normals.reshape(-1, 3).T).reshape(HEIGHT, WIDTH, *heights.shape)
        depths = heights / rises
        enters = np.where(rises < 0, depths, -np.inf).max(-1, keepdims=True)
        leaves = np.where(rises > 0, depths, np.inf).min(-1, keepdims=True)
        return np.where((depths == enters) & (enters < leaves), depths, np.inf).reshape(
            HEIGHT, WIDTH, -1
        )

    hits = nearest(depths_at)
    places = eye.position + eye.rays() * np.nan_to_num(hits.depth, posinf=0)[..., None]
    return hits, hits.index // heights.shape[1], places, normals.reshape(-1, 3)[hits.index]


@pytest.mark.parametrize(
    ("nodes_of_a_cell", "side", "on", "is_cut", "index_type"),
    [
        (8, 5, "cells", False, "i4"),
        (8, 5, "cells", True, "i4"),
        (8, 1, "nodes", True, "u2"),
        (4, 3, "nodes", True, "i8"),
    ],
)
def test_cells_show_their_outer_faces_and_the_cut(
    draw, nodes_of_a_cell, side, on, is_cut, index_type
):
    for seed in range(2):
        rng = np.random.default_rng([seed, side, 1])
        eye = Eye.anywhere(rng, 5)
        nodes, cells = block(1) if side == 1 else sponge(rng, side, nodes_of_a_cell)
        clip = (rng.uniform(-0.2, 0.2, 3), unit(eye.position + rng.normal(size=3))) * is_cut
        slope = 40 * unit(rng.normal(size=3))
        values = rng.uniform(0, 255, len(cells)) if on == "cells" else 128 + nodes @ slope
        picture = draw(
            eye, "cells", nodes, cells.astype(index_type), values, clip=clip or None, **GREYS
        )
        hits, cell, places, normals = cast_at_cells(eye, nodes[cells], clip)
        greys = values[cell] if on == "cells" else 128 + places @ slope
        expected = hits.over_background(eye.lit(greys[..., None], normals))
        assert_shows(picture, expected, hits.is_sure, 1.5)


def test_a_plane_through_nodes_shows_the_cells_that_stay(draw):
    nodes, cells = block(4)
    far = np.array([5e5, 0, 5.4e6])
    eye = Eye(far + np.array([1, 1, 4]), far)
    stays = nodes[cells].mean(1)[:, 2] < 0
    values = np.where(stays, 200.0, 20.0)
    cut = draw(eye, "cells", nodes + far, cells, values, clip=(far, (0, 0, 1)), edges=True, **GREYS)
    half = draw(eye, "cells", nodes + far, cells[stays], values[stays], edges=True, **GREYS)
    assert_alike(cut, half, tolerance=8)
    assert 0.1 < (cut[..., 0] < 100)[(cut != BACKGROUND).any(-1)].mean() < 0.6


def test_the_cut_through_warped_cells_has_no_gaps(draw):
    rng = np.random.default_rng(3)
    nodes, cells = block(6)
    nodes += rng.uniform(-0.09, 0.09, nodes.shape) * (abs(nodes) < 1)
    values = np.where((abs(nodes[cells].mean(1)[:, 2]) < 0.6), 255.0, 0.0)
    picture = draw(
        Eye((0, 0, 2)), "cells", nodes, cells, values, clip=((0, 0, 0), (0, 0, 1)), **GREYS
    )
    assert picture[2:-2, 10:-10, 0].min() > 200


def test_bad_cells_are_left_out_and_counted_but_wedges_are_drawn(draw):
    eye = Eye((2, 3, 4))
    nodes, cells = block(2)
    bad = cells.copy()
    bad[7, 2], bad[6, 0], bad[5, 4:], bad[3] = len(nodes), -1, bad[5, :4], 9
    picture = draw(eye, "cells", nodes, np.vstack([bad, bad[:1]]))
    assert draw.stats.left_out == 4
    assert_alike(picture, draw(eye, "cells", nodes, cells[[0, 1, 2, 4]]), 0)
    assert draw.stats.left_out == 0
    wedges = np.vstack([cells[:, [0, 1, 2, 2, 4, 5, 6, 6]], cells[:, [0, 2, 3, 0, 4, 6, 7, 4]]])
    assert_alike(
        draw(eye, "cells", nodes, wedges, opacity=0.5),
        draw(eye, "cells", nodes, cells, opacity=0.5),
    )


def test_cells_follow_new_indices_and_positions(viewer, draw):
    rng = np.random.default_rng(5)
    eye = Eye.anywhere(rng, 5)
    nodes, cells = block(4)
    clip = (0.1, 0, 0), eye.position
    steps = [(nodes, cells[:40]), (nodes, cells[24:]), (moved(random_pose(rng), nodes), cells[24:])]
    values = np.linspace(0, 255, 40)
    expected = [draw(eye, "cells", *step, values, clip=clip, **GREYS) for step in steps]
    for step, picture in zip(steps, expected, strict=True):
        layer = viewer.cells("one", *step, values, clip=clip, **GREYS)
        assert_alike(viewer.capture(), picture, 0)
    layer.remove()


def test_a_nan_deep_inside_is_counted_once_and_marked(draw):
    nodes, cells = block(11)
    values = np.ones(len(cells))
    values[[665, -1]] = np.nan, 300
    picture = draw(Eye((2, 3, 4)), "cells", nodes, cells, values, **GREYS)
    assert (draw.stats.nans, draw.stats.above, tuple(draw.stats.first_non_finite)) == (1, 1, (665,))
    assert len(marks := np.argwhere((picture[..., :3] == (255, 0, 255)).all(-1))) == 1
    assert abs(marks[0] - (HEIGHT / 2, WIDTH / 2)).max() < 3
