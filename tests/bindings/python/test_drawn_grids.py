"""Stretched and curvilinear grids, nodes, blocks and contours, against NumPy."""

import numpy as np
import pytest

import transom
from pictures import BACKGROUND, headless
from ray_casting import GREYS, HEIGHT, WIDTH, Eye, assert_alike, assert_shows, unit

#: Fills the picture, with a unit for each pixel.
FRAME = np.array([(0, 0), (WIDTH, HEIGHT)])


@pytest.fixture(scope="module")
def flat():
    """Draws an image for each pair of values and options, in a 2D viewer."""
    with headless(WIDTH, HEIGHT) as viewer:

        def flat(*images):
            layers = [
                viewer.image(f"image {number}", values, **GREYS | options)
                for number, (values, options) in enumerate(images)
            ]
            picture = viewer.capture()
            for layer in layers:
                assert not layer.error
                layer.remove()
            return picture[..., :3]

        yield flat


def stretched(rng, count, low, high, ratio=8):
    steps = np.r_[0, np.cumsum(rng.uniform(1, ratio, count - 1))]
    return low + (high - low) * steps / steps[-1]


def hats(nodes, places):
    """Each node's weight at each place."""
    return np.stack([np.interp(places, nodes, one) for one in np.eye(len(nodes))], -1)


def shares(edges, pixels):
    """Each cell's share of each pixel."""
    at = np.arange(pixels)[:, None]
    return np.clip(np.minimum(edges[1:], at + 1) - np.maximum(edges[:-1], at), 0, None)


@pytest.mark.parametrize("start", [0, 5.4e6])
def test_cells_nodes_and_crowds_on_a_stretched_image(flat, start):
    rng = np.random.default_rng(1)
    across, up = np.arange(WIDTH) + 0.5, np.arange(HEIGHT)[::-1] + 0.5
    x, y = stretched(rng, 10, 0, WIDTH, 3), stretched(rng, 8, 0, HEIGHT, 3)
    values = rng.uniform(0, 255, (7, 9))
    expected = values[np.searchsorted(y, up)[:, None] - 1, np.searchsorted(x, across) - 1]
    assert_shows(flat((values, {"coordinates": (x + start, y)})), expected[..., None])
    assert_shows(flat((values[::-1], {"coordinates": (x + start, y[::-1])})), expected[..., None])

    values = rng.uniform(0, 255, (8, 10))
    expected = hats(y, up) @ values @ hats(x, across).T
    assert_shows(flat((values, {"coordinates": (x + start, y)})), expected[..., None])

    x, y = stretched(rng, 900, 0, WIDTH), stretched(rng, 500, 0, HEIGHT)
    values = rng.uniform(0, 255, (499, 899))
    expected = shares(y, HEIGHT)[::-1] @ values @ shares(x, WIDTH).T
    assert_shows(flat((values, {"coordinates": (x + start, y)})), expected[..., None])


def test_a_thin_cell_between_wide_ones_shows(flat):
    x = np.array([0, 30.1, 30.3, WIDTH])
    picture = flat((np.array([[0, 255.0, 0]]), {"coordinates": (x, FRAME[:, 1])}))
    assert abs(int(picture[5, 30, 0]) - 51) <= 1
    assert picture[5, :, 0].sum() == picture[5, 30, 0]


def test_blocks_of_an_image_join_with_no_seam(flat):
    rng = np.random.default_rng(2)
    for _ in range(8):
        x, y = stretched(rng, 5, 0, WIDTH), stretched(rng, 3, 0, HEIGHT)
        blocks = [
            (np.full((3, 5), 200.0), {"box": ((x[i], y[j]), (x[i + 1], y[j + 1]))})
            for i, j in np.ndindex(4, 2)
        ]
        assert (flat(*blocks) == 200).all()
    x, y, values = stretched(rng, 9, 0, WIDTH), FRAME[:, 1], rng.uniform(0, 255, (2, 9))
    parts = [(values[:, part], {"coordinates": (x[part], y)}) for part in (slice(5), slice(4, 9))]
    assert_shows(flat(*parts), flat((values, {"coordinates": (x, y)})))


def test_contours_lie_at_their_levels(flat):
    x = np.array([0, 9, 40, WIDTH])
    options = {"coordinates": (x, FRAME[:, 1]), "range": (-100, 100)}
    values = np.tile(x, (2, 1)).astype("f4")
    plain = flat((values, options))[20, :, 0].astype(int)
    for contours, columns in ([45.5, 10.5, 900], [10, 45]), (7, [0, 24, 25, 49, 50]):
        lined = flat((values, options | {"contours": contours}))[20, :, 0]
        assert np.flatnonzero(plain - lined > 30).tolist() == columns
    fine = options | {"coordinates": (x, np.linspace(0, HEIGHT, 200)), "contours": [10.5]}
    assert np.flatnonzero(plain - flat((np.tile(x, (200, 1)), fine))[20, :, 0] > 30).tolist() == [
        10
    ]
    front = np.tile(np.where(np.arange(640) < 302, -90.0, 90), (2, 1))
    edges = np.linspace(0, WIDTH, 641), FRAME[:, 1]
    assert flat((front, options | {"coordinates": edges, "contours": [0]}))[20, 30, 0] < 40
    level = np.full((2, 4), 50, "f4"), options
    assert (flat((level[0], options | {"contours": [50]})) == flat(level)).all()


def test_a_curvilinear_field_is_unlit_and_lies_at_its_positions(draw):
    eye = Eye((0, -1, 4))
    radius, angle = np.meshgrid([0.5, 0.8, 1.5], np.linspace(0, 2 * np.pi, 200))
    grid = np.stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle], -1)
    points = eye.position + eye.rays() * (-eye.position[2] / eye.rays()[..., 2:])
    away = np.linalg.norm(points, axis=-1, keepdims=True)
    is_sure = (abs(away - [0.5, 0.8, 1.5]) > 0.01).all(-1)
    for values, greys in (
        (100 * radius, 100 * away),
        (np.tile([60.0, 220], (199, 1)), np.where(away < 0.8, 60, 220)),
    ):
        picture = draw(eye, "image", values, positions=grid, **GREYS)
        assert_shows(picture, np.where((away > 0.5) & (away < 1.5), greys, BACKGROUND[:3]), is_sure)


def test_a_stretched_surface_is_the_sheet_of_its_points_with_contours(draw):
    rng = np.random.default_rng(3)
    x, z = stretched(rng, 14, -1, 1), stretched(rng, 9, 1, -1)
    heights = 128 + 100 * np.sin(2 * x) * np.cos(z[:, None])
    heights = heights.mean(0) + heights[:, :1] - 128 + 40
    sheet = np.stack(np.broadcast_arrays(x, heights / 255, z[:, None]), -1)
    eye, options = Eye((1, 2, 2)), GREYS | {"contours": [60], "crease_angle": 0}
    surface = draw(
        eye, "surface", heights, coordinates=(x, z), box=((0, 0, 0), (1, 1, 1)), **options
    )
    assert_alike(surface, draw(eye, "mesh", sheet, None, heights, **options), 0.005)
    assert (surface != draw(eye, "mesh", sheet, None, heights, crease_angle=0, **GREYS)).sum() > 60


def test_arrows_stand_on_a_stretched_grids_nodes(draw):
    rng = np.random.default_rng(4)
    axes = [stretched(rng, count, -1, 1) for count in (5, 4, 2)]
    nodes = np.stack(np.meshgrid(*axes[::-1], indexing="ij")[::-1], -1)
    vectors = unit(rng.normal(size=nodes.shape))
    eye, options = Eye((1, 2, 3)), {"length": 0.4, "color": (1, 1, 1)}
    scattered = draw(eye, "arrows", vectors, nodes - 0.2 * vectors, spacing=0, **options)
    for spacing in 0, 0.1:
        assert_alike(
            draw(eye, "arrows", vectors, coordinates=axes, spacing=spacing, **options), scattered
        )


def ray_samples(eye, axes, values, steps=1500):
    """Points along each ray, their interpolated values, and which lie inside the grid."""
    points = eye.position + eye.rays()[..., None, :] * np.linspace(1.5, 6.5, steps)[:, None]
    is_inside = (abs(points) <= 1).all(-1)
    lows, weights = [], []
    for along, at in zip(axes, points[is_inside].T, strict=True):
        index = np.interp(at, along, np.arange(len(along)))
        lows.append(np.minimum(index.astype(int), len(along) - 2))
        weights.append(np.stack([1 - (index - lows[-1]), index - lows[-1]]))
    samples = np.full(is_inside.shape, -np.inf)
    samples[is_inside] = sum(
        values[lows[2] + k, lows[1] + j, lows[0] + i]
        * weights[0][i]
        * weights[1][j]
        * weights[2][k]
        for i, j, k in np.ndindex(2, 2, 2)
    )
    return points, samples, is_inside


@pytest.mark.parametrize("on", ["nodes", "cells"])
def test_a_stretched_volumes_maximum(draw, on):
    rng = np.random.default_rng(len(on) + (on == "cells"))
    eye, axes = Eye.anywhere(rng), [stretched(rng, count, -1, 1, 4) for count in (11, 6, 5)]
    centres = axes if on == "nodes" else [(edges[1:] + edges[:-1]) / 2 for edges in axes]
    values = rng.uniform(100, 200, [len(along) for along in centres[::-1]])
    _, samples, is_inside = ray_samples(eye, centres, values)
    picture = draw(
        eye, "volume", values[::-1], mode="maximum", coordinates=(*axes[:2], axes[2][::-1]), **GREYS
    )
    expected = np.where(
        is_inside.any(-1)[..., None], samples.max(-1, keepdims=True), BACKGROUND[:3]
    )
    assert_shows(picture, expected, is_inside.any(-1) == (picture != BACKGROUND).any(-1), 4)


def test_an_isosurface_on_a_stretched_grid_has_the_colours_of_a_second_field(draw):
    rng = np.random.default_rng(6)
    eye, axes = Eye((1, 2, 3.5)), [stretched(rng, count, -1, 1) for count in (20, 9, 12)]
    nodes = np.stack(np.meshgrid(*axes[::-1], indexing="ij")[::-1], -1)
    normal, slope = np.array([0.2, 0.3, 1]), np.array([80, -30, 10])
    depths = -(eye.position @ normal) / (eye.rays() @ normal)
    points = eye.position + eye.rays() * depths[..., None]
    is_hit, is_sure = (abs(points) < 1).all(-1), abs(abs(points).max(-1) - 1) > 0.07
    lit = eye.lit((128 + points @ slope)[..., None], normal)
    for level in 1e5, None:
        field, color = 1e5 + 1e-3 * nodes @ normal, 128 + nodes @ slope
        picture = draw(
            eye,
            "volume",
            field,
            mode="isosurface",
            level=level,
            color=color,
            coordinates=axes,
            **GREYS,
        )
        assert_shows(picture, np.where(is_hit[..., None], lit, BACKGROUND[:3]), is_sure, 2)


@pytest.mark.parametrize("mode", ["ray_march", "maximum", "isosurface"])
def test_unequal_blocks_of_a_volume_look_like_the_whole(viewer, draw, mode):
    x = np.linspace(-1, 1, 13)
    y, z = 0.4 * x, 0.5 * x
    values = 200 * np.exp(-(x**2) - 2 * y[:, None] ** 2 - 3 * z[:, None, None] ** 2)
    eye, options = Eye((2, 1, 2)), GREYS | {"mode": mode, "density": 3, "range_group": "field"}
    whole = draw(eye, "volume", values, coordinates=(x, y, z), **options)
    layers = [
        viewer.volume(str(part), values[..., part], coordinates=(x[part], y, z), **options)
        for part in (slice(10), slice(9, 13))
    ]
    picture = viewer.capture()
    for layer in layers:
        layer.remove()
    assert_alike(picture, whole, 0.01, 6)


def test_blocks_of_a_surface_have_the_axes_of_the_whole():
    x = np.linspace(-1, 1, 9)
    heights = np.tile(1000 + 250 * x, (9, 1))
    pictures = []
    for parts in [np.s_[:]], [np.s_[:4], np.s_[3:]]:
        with headless(400, 300, ui=True, axes=True) as own:
            for name, part in zip("ab", parts, strict=False):
                own.surface(name, heights[:, part], coordinates=(x[part], x), range_group="depth")
            pictures.append(own.capture().astype(int))
    assert (abs(pictures[0] - pictures[1]).max(-1) > 30).sum() < 10


def test_an_isosurface_with_a_second_field_needs_a_level_in_a_group(viewer):
    values = np.zeros((3, 3, 3))
    with pytest.raises(transom.Error, match="give it a level"):
        viewer.volume("block", values, mode="isosurface", color=values, range_group="heat")
