"""Volumes against rays that NumPy samples densely."""

import itertools

import numpy as np
import pytest

from pictures import BACKGROUND
from ray_casting import HEIGHT, WIDTH, Eye, assert_shows

BOX = np.array([(-1, -1, -1), (1, 1, 1)], float)
#: Over two bricks along each axis, with voxels that are larger than pixels.
SHAPE = (17, 19, 20)
GREY = {"colormap": "grey", "range": (0, 1)}


@pytest.fixture
def show(viewer):
    """Draws a volume for each pair of values and options, and gives the picture."""

    def show(eye, *volumes):
        layers = [
            viewer.volume(f"volume {number}", values.astype("f4"), **{"box": BOX} | options)
            for number, (values, options) in enumerate(volumes)
        ]
        eye.place(viewer)
        picture = viewer.capture()
        for layer in layers:
            layer.remove()
        return picture

    return show


def crossing(eye, box=BOX):
    """The depths at which each pixel's ray enters and leaves. They are equal if it misses."""
    depths = (box[:, None, None] - eye.position) / eye.rays()
    enters = np.maximum(depths.min(0).max(-1), 0)
    return enters, np.maximum(depths.max(0).min(-1), enters)


def sample(values, points, box=BOX):
    """Interpolates between the voxels' centres. Slabs run along z, and columns along x."""
    sides = np.array(values.shape[::-1])
    at = np.clip((points - box[0]) / (box[1] - box[0]) * sides - 0.5, 0, sides - 1)
    low = np.minimum(at.astype(int), sides - 2)
    (x, y, z), (u, v, w) = np.moveaxis(low, -1, 0), np.moveaxis(at - low, -1, 0)
    return sum(
        values[z + k, y + j, x + i]
        * (u if i else 1 - u)
        * (v if j else 1 - v)
        * (w if k else 1 - w)
        for i, j, k in itertools.product((0, 1), repeat=3)
    )


def march(eye, steps, box=BOX):
    """Which pixels' rays cross the box, places along each of those, and how far apart they are."""
    enters, leaves = crossing(eye, box)
    is_hit = leaves > enters
    rays, step = eye.rays()[is_hit], (leaves - enters)[is_hit] / steps
    depths = enters[is_hit, None] + step[:, None] * (np.arange(steps) + 0.5)
    points = eye.position + rays[:, None] * depths[..., None]
    return is_hit, points, step * np.linalg.norm(rays, axis=-1)


def over_background(is_hit, colors):
    expected = np.zeros((HEIGHT, WIDTH, 3)) + BACKGROUND[:3]
    expected[is_hit] = colors
    return expected


def blend(greys, depths):
    """Front to back, from each step's grey level and optical depth."""
    left = np.exp(-np.cumsum(depths, -1))
    weights = -np.diff(left, prepend=1)
    return (weights * greys).sum(-1, keepdims=True) + left[:, -1:] * BACKGROUND[:3]


def sparse(rng, share=0.01):
    return rng.uniform(0.3, 1, SHAPE) * (rng.random(SHAPE) < share)


def is_drawn(picture):
    return (picture != BACKGROUND).any(-1)


@pytest.mark.parametrize("seed", range(3))
def test_a_maximum_projection_has_each_rays_peak(show, seed):
    rng = np.random.default_rng(seed)
    # The last camera is inside.
    eye, values = Eye.anywhere(rng, (3.5, 3.5, 0.3)[seed]), sparse(rng)
    is_hit, points, steps = march(eye, 200)
    peaks = 255 * sample(values, points).max(-1)
    grey = show(eye, (values, GREY | {"mode": "maximum"}))[..., 0]
    # The samples fall short of a peak by at most half a step, of the steepest slope.
    slack = 255 * steps / 2 * np.linalg.norm(SHAPE) / 2
    assert (grey[is_hit] >= peaks - 1).all() and (grey[is_hit] <= peaks + slack + 1).all()
    assert (grey[is_hit] - peaks).mean() < 1 and (grey[~is_hit] == BACKGROUND[0]).all()


@pytest.mark.parametrize("in_front", [0, np.nan])
@pytest.mark.parametrize(
    ("mode", "least"), [("maximum", 255), ("isosurface", 190), ("ray_march", 170)]
)
def test_no_ray_steps_over_a_wall_of_one_voxel(show, mode, least, in_front):
    eye = Eye((0.3, 0.2, 3))
    options = GREY | {"mode": mode, "level": 0.9, "density": 5000, "opacity": (0, 0, 0, 1)}
    # At the ends, and on and beside a face between bricks.
    for slab in (1, 199, 200, 201, 399):
        values = np.zeros((400, 8, 8))
        values[slab], values[slab + 1 :] = 1, in_front
        depth = (eye.position[2] + 1 - (slab + 0.5) / 200) / -eye.rays()[..., 2]
        across = abs(eye.position + eye.rays() * depth[..., None])[..., :2].max(-1)
        grey = show(eye, (values, options))[..., 0]
        assert grey[across < 0.99].min() >= least
        assert grey[across > 1.01].max() <= BACKGROUND[0]


def test_voxels_that_are_smaller_than_pixels_all_show(show):
    rng = np.random.default_rng(0)
    eye = Eye((0.4, 0.3, 5))
    x, y = np.mgrid[26:40:4, 18:32:4].reshape(2, -1) + rng.random((2, 16))
    voxels = ((eye.unproject(x, y, rng.uniform(4.3, 5.7, 16)) + 1) * 40).astype(int)
    values = np.zeros((80, 80, 80))
    values[tuple(voxels.T[::-1])] = 1
    grey = show(eye, (values, GREY | {"mode": "maximum"}))[..., 0]
    x, y, _ = eye.project((voxels + 0.5) / 40 - 1)
    for column, row in zip(x.astype(int), y.astype(int), strict=True):
        assert grey[row - 1 : row + 2, column - 1 : column + 2].max() > 50


@pytest.mark.parametrize("seed", range(2))
def test_an_isosurface_is_where_rays_cross_the_level(show, seed):
    rng = np.random.default_rng(seed)
    eye, values = Eye.anywhere(rng, 3.5), sparse(rng, 0.03)
    is_hit, points, steps = march(eye, 200)
    along = sample(values, points)
    peaks = along.max(-1)
    crosses = (peaks > 0.401) & (along.min(-1) < 0.399)
    drawn = is_drawn(show(eye, (values, GREY | {"mode": "isosurface", "level": 0.4})))
    misses = peaks + steps / 2 * np.linalg.norm(SHAPE) / 2 < 0.4
    assert drawn[is_hit][crosses].all() and crosses.sum() > 100
    assert not drawn[is_hit][misses].any() and not drawn[~is_hit].any()


def test_an_isosurface_is_lit_by_its_gradient(show):
    eye = Eye.anywhere(np.random.default_rng(0), 3.5)
    z, y, x = np.meshgrid(*((np.arange(n) + 0.5) * 2 / n - 1 for n in SHAPE), indexing="ij")
    picture = show(eye, (x**2 + y**2 + z**2, GREY | {"mode": "isosurface", "level": 0.64}))
    rays = eye.rays() / np.linalg.norm(eye.rays(), axis=-1, keepdims=True)
    closest = eye.position - rays * (rays @ eye.position)[..., None]
    inside = 0.64 - (closest**2).sum(-1, keepdims=True)
    lit = eye.lit(255 * 0.64, closest - rays * np.sqrt(abs(inside)))
    assert_shows(picture, np.where(inside > 0, lit, BACKGROUND[:3]), abs(inside[..., 0]) > 0.06, 3)


# The fewer the opacities, the fewer samples a cell gets.
@pytest.mark.parametrize(("opacities", "tolerance"), [(2, 6), (17, 1.5)])
def test_a_medium_absorbs_by_its_opacity(show, opacities, tolerance):
    rng = np.random.default_rng(opacities)
    eye, values = Eye.anywhere(rng, 3.5), sparse(rng, 0.1)
    is_hit, points, steps = march(eye, 200)
    along = sample(values, points)
    expected = over_background(is_hit, blend(255 * along, along * steps[:, None] * 20 / 2))
    picture = show(eye, (values, GREY | {"opacity": np.linspace(0, 1, opacities)}))
    assert_shows(picture, expected, tolerance=tolerance)


def test_a_long_ray_through_noise_reaches_its_end(show):
    values = np.random.default_rng(0).random((3000, 2, 2))
    values[:30] = np.inf
    options = {"opacity": np.linspace(0, 1, 33), "density": 0.01}
    picture = show(Eye((0, 0, 20)), (values, GREY | options))
    assert (picture[HEIGHT // 2, WIDTH // 2, 1:3] > 250).all()


def test_a_mask_has_a_whole_surface_at_its_least_value(show):
    mask = np.zeros(SHAPE)
    mask[5:12, 6:12, 4:15] = 1
    at_zero, just_above = (
        is_drawn(show(Eye((2, 1, 3)), (mask, GREY | {"mode": "isosurface", "level": level})))
        for level in (0, 1e-4)
    )
    assert just_above.sum() > 50 and (at_zero != just_above).sum() <= 2


def test_a_wall_far_thinner_than_a_pixel_shows_from_its_edge(show):
    for column in range(1000, 1030, 7):
        values = np.zeros((2, 2, 2048))
        values[..., column] = 1
        picture = show(Eye((0, 0, 3.5)), (values, GREY | {"mode": "maximum"}))
        assert picture[HEIGHT // 2, :, 1].max() > 120


def test_zero_is_clear_on_a_symmetric_scale(show):
    eye = Eye((0, 0, 3.5))
    values = np.zeros(SHAPE)
    assert not is_drawn(show(eye, (values, {"scale": "symmetric"}))).any()
    values[6:11, 7:12, 2:5], values[6:11, 7:12, 15:18] = -0.7, 1
    picture = show(eye, (values, {"scale": "symmetric"})).astype(int)
    is_hit, points, _ = march(eye, 100)
    most = np.zeros((HEIGHT, WIDTH))
    most[is_hit] = abs(sample(values, points)).max(-1)
    assert not is_drawn(picture)[most == 0].any() and is_drawn(picture)[most > 0.1].all()
    redness = (picture[..., 0] - picture[..., 2])[HEIGHT // 2]
    assert redness[: WIDTH // 2].min() < -30 and redness[WIDTH // 2 :].max() > 30


@pytest.mark.parametrize("mode", ["ray_march", "maximum"])
def test_overlapping_volumes_mingle_in_any_order(show, mode):
    rng = np.random.default_rng(0)
    eye = Eye.anywhere(rng, 4)
    boxes = BOX, BOX + np.array([0.5, 0.3, -0.4])
    fields = rng.uniform(0.1, 0.4, (3, 4, 4)), rng.uniform(0.6, 1, (4, 3, 4))
    volumes = [
        (values, GREY | {"mode": mode, "box": box, "density": 3})
        for values, box in zip(fields, boxes, strict=True)
    ]
    picture = show(eye, *volumes)
    assert_shows(show(eye, *volumes[::-1]), picture[..., :3])
    if mode == "maximum":
        alone = [show(eye, volume)[..., :3] for volume in volumes]
        assert_shows(picture, np.where(is_drawn(show(eye, volumes[1]))[..., None], *alone[::-1]))
        return
    is_hit, points, steps = march(
        eye, 200, np.array([np.min(boxes, (0, 1)), np.max(boxes, (0, 1))])
    )
    one, other = (
        sample(values, points, box) * ((points > box[0]) & (points < box[1])).all(-1)
        for values, box in zip(fields, boxes, strict=True)
    )
    greys = 255 * (one**2 + other**2) / np.maximum(one + other, 1e-9)
    expected = over_background(is_hit, blend(greys, (one + other) * steps[:, None] * 3 / 2))
    assert_shows(picture, expected, tolerance=5)
