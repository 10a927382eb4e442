"""Points and spheres against a ray caster. Over a dozen in this picture are splatted."""

import numpy as np
import pytest

from pictures import BACKGROUND
from ray_casting import HEIGHT, WIDTH, Eye, assert_shows, cast_at_spheres, nearest

#: Enough for several of the splatter's work groups.
CROWD = 10_000


def scatter(rng, eye, count):
    x, y = rng.uniform(-3, WIDTH + 3, count), rng.uniform(-3, HEIGHT + 3, count)
    return eye.unproject(x, y, rng.uniform(2, 6, count)).astype("f4")


def paints(rng, count):
    return rng.integers(40, 256, (count, 3), np.uint8)


def among_unseen(rng, eye, centres, colors, radii):
    """Spreads them through a crowd of small spheres that lie behind the camera."""
    places = rng.choice(CROWD, len(centres), replace=False)
    crowd = (
        np.tile(eye.position + 5 * eye.axes[2], (CROWD, 1)).astype("f4"),
        paints(rng, CROWD),
        np.full(CROWD, 0.2, "f4"),
    )
    for whole, part in zip(crowd, (centres, colors, radii), strict=True):
        whole[places] = part
    return crowd


def assert_shows_spheres(picture, eye, centres, colors, radii):
    hits, normals = cast_at_spheres(eye, centres.astype(float), radii.astype(float))
    expected = hits.over_background(eye.lit(colors[hits.index], normals))
    assert_shows(picture, expected, hits.is_sure)
    return hits


def test_each_pixel_has_its_nearest_point(viewer):
    # A splat outlives its picture, so the later pictures have fewer points.
    for seed, count in enumerate((CROWD, 5000, 2000, 900, 300, 100)):
        rng = np.random.default_rng(seed)
        eye = Eye.anywhere(rng)
        cells = rng.integers(-2, (WIDTH + 2, HEIGHT + 2), (count, 2))
        depths = rng.permutation(np.linspace(-1, 6, count))
        depths[abs(depths) < 0.1] = -1
        positions = eye.unproject(*(cells + rng.uniform(0.02, 0.98, cells.shape)).T, depths)
        colors = paints(rng, count)
        viewer.points("points", positions.astype("f4"), colors, pixels=1)
        eye.place(viewer)

        expected = np.zeros((HEIGHT, WIDTH, 3)) + BACKGROUND[:3]
        for point in np.argsort(-depths):
            x, y = cells[point]
            if depths[point] > 0 and 0 <= x < WIDTH and 0 <= y < HEIGHT:
                expected[y, x] = colors[point]
        assert_shows(viewer.capture(), expected, tolerance=0)


def test_discs_have_their_size_in_pixels(viewer):
    for seed, diameter in enumerate((3, 4.5, 8)):
        rng = np.random.default_rng(seed)
        eye = Eye.anywhere(rng)
        positions, colors = scatter(rng, eye, 150), paints(rng, 150)
        viewer.points("points", positions, colors, pixels=diameter, style="flat")
        eye.place(viewer)

        x, y, depths = eye.project(positions)
        rows, columns = np.mgrid[:HEIGHT, :WIDTH][..., None] + 0.5
        across, down = columns - x, rows - y

        def depths_at(nudge, across=across, down=down, depths=depths, radius=diameter / 2):
            return np.where(np.hypot(across + nudge[0], down + nudge[1]) <= radius, depths, np.inf)

        hits = nearest(depths_at)
        assert_shows(viewer.capture(), hits.over_background(colors[hits.index]), hits.is_sure, 0)


@pytest.mark.parametrize("seed", range(3))
def test_small_and_large_spheres_cut_into_each_other(viewer, seed):
    rng = np.random.default_rng(seed)
    eye = Eye.anywhere(rng)
    centres, colors = scatter(rng, eye, 200), paints(rng, 200)
    pixels = np.r_[rng.uniform(1.1, 5, 194), rng.uniform(6, 14, 6)]
    radii = (pixels * eye.project(centres)[2] / eye.focal).astype("f4")
    viewer.points("points", *among_unseen(rng, eye, centres, colors, radii))
    eye.place(viewer)
    hits = assert_shows_spheres(viewer.capture(), eye, centres, colors, radii)
    assert (hits.index >= 194).any() and len(np.unique(hits.index)) > 50


@pytest.mark.parametrize("is_splatted", [False, True])
@pytest.mark.parametrize(
    ("centre", "radius"),
    [
        pytest.param((1.5, 0.5, -1.5), 1, id="off the axis"),
        pytest.param((0, -10.5, 1), 10, id="behind"),
        pytest.param((5.5, 0, 0), 5, id="beside"),
        pytest.param((0.5, 0.3, 1), 6, id="round the camera"),
    ],
)
def test_a_sphere_has_its_true_outline_and_depth(viewer, centre, radius, is_splatted):
    rng = np.random.default_rng(5)
    eye = Eye((0, 0, 4), field_of_view=90)
    centres = np.vstack([eye.position + centre, scatter(rng, eye, 8)]).astype("f4")
    spheres = centres, paints(rng, 9), np.array([radius] + [0.7] * 8, "f4")
    viewer.points("points", *(among_unseen(rng, eye, *spheres) if is_splatted else spheres))
    eye.place(viewer)
    hits = assert_shows_spheres(viewer.capture(), eye, *spheres)
    assert (hits.index == 0).mean() > 0.05
