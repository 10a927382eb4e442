"""Images with several elements to a pixel, against means that NumPy takes."""

import numpy as np
import pytest

from pictures import BACKGROUND
from ray_casting import assert_shows

WIDTH, HEIGHT = 32, 24
MAGENTA = np.array([255, 0, 255])
SQUARED = "vec4 color(Cell cell) { return vec4(cell.place * cell.place, cell.place, 0, 1); }"


def look(viewer, x, y, per_pixel):
    """Puts this place in the image at the picture's top left corner."""
    centre = (x + per_pixel * WIDTH / 2, y + per_pixel * HEIGHT / 2)
    viewer.set_camera(target=centre, span=per_pixel * HEIGHT)
    return viewer.capture()


def block_means(cells, side):
    return cells.reshape(HEIGHT, side, WIDTH, side, -1).mean((1, 3))


def blotches(rng, side, *channels):
    """Noise from 0 to 1, whose mean differs from pixel to pixel."""
    levels = rng.uniform(0.2, 1, (HEIGHT, WIDTH, *channels)).repeat(side, 0).repeat(side, 1)
    cells = (levels * rng.random(levels.shape)).astype("f4")
    cells[0, 0], cells[-1, -1] = 0, 1
    return cells


@pytest.mark.parametrize("ends", [None, (0.25, 0.75)])
@pytest.mark.parametrize("side", [2, 3, 8, 20])
def test_a_pixel_is_the_mean_of_its_elements(viewer, side, ends):
    for seed in range(2):
        cells = blotches(np.random.default_rng(seed), side)
        viewer.image("image", cells, colormap="grey", range=ends)
        fractions = np.interp(cells, ends or (0, 1), (0, 255))
        assert_shows(look(viewer, 0, 0, side), block_means(fractions, side))


@pytest.mark.parametrize("ends", [None, (0, 1)])
@pytest.mark.parametrize("axis", [0, 1])
def test_thin_lines_keep_their_ink_and_place_through_pans_and_zooms(viewer, axis, ends):
    rng = np.random.default_rng(axis)
    lines = np.arange(50, 1150, 100) + rng.integers(0, 16, 11)
    cells = np.zeros((1200, 1200), "f4")
    cells[lines] = 1
    viewer.image("image", np.moveaxis(cells, 0, axis).copy(), colormap="grey", range=ends)
    for per_pixel in (17.3, 11.9, 12.1, 5.5, 2.7, 1.4, 9.2, 16):
        # Images lie on whole pixels.
        per_pixel = 1200 / round(1200 / per_pixel)
        for _ in range(3):
            corner = rng.integers(0, round(1200 / per_pixel) - WIDTH, 2)
            picture = look(viewer, *corner * per_pixel, per_pixel)
            profiles = np.moveaxis(picture[..., 0], axis, 0).astype(float)
            assert np.ptp(profiles, axis=1).max() <= 1
            ink = profiles[:, 0]
            places = (lines + 0.5) / per_pixel - corner[1 - axis]
            offsets = np.arange(len(ink)) + 0.5 - places[:, None]
            assert not ink[(abs(offsets) > 1.5).all(0)].any()
            for offset in offsets[(places > 2) & (places < len(ink) - 2)]:
                assert ink[abs(offset) <= 1.5].sum() == pytest.approx(255 / per_pixel, abs=1.5)


def test_common_nans_take_their_share_and_a_rare_one_a_whole_pixel(viewer):
    rng = np.random.default_rng(0)
    cells = blotches(rng, 8)
    is_nan = blotches(rng, 8) > 0.4
    is_nan[0, 0] = is_nan[-1, -1] = False
    is_nan[40:64, 40:64] = True
    for ends in (None, (0, 1)):
        viewer.image("image", np.where(is_nan, np.nan, cells), colormap="grey", range=ends)
        colors = np.where(is_nan[..., None], MAGENTA, 255 * cells[..., None])
        assert_shows(look(viewer, 0, 0, 8), block_means(colors, 8))

    expected = block_means(255 * cells, 8).repeat(3, -1)
    for y, x in rng.integers(1, (8 * HEIGHT, 8 * WIDTH), (10, 2)):
        cells[y, x], expected[y // 8, x // 8] = np.nan, MAGENTA
    viewer.image("image", cells, colormap="grey")
    assert_shows(look(viewer, 0, 0, 8), expected)


def test_colours_count_by_their_alpha(viewer):
    for seed, side in enumerate((2, 12)):
        cells = (255 * blotches(np.random.default_rng(seed), side, 4)).astype(np.uint8)
        viewer.image("image", cells)
        alpha = cells[..., 3:] / 255
        colors = alpha * cells[..., :3] + (1 - alpha) * BACKGROUND[:3]
        assert_shows(look(viewer, 0, 0, side), block_means(colors, side), tolerance=1.5)


def test_a_coloring_comes_before_the_mean(viewer):
    for eighths in (11, 24, 45):
        cells = np.random.default_rng(eighths).random((3 * eighths, 4 * eighths), "f4")
        viewer.image("image", cells, coloring=SQUARED, range=(0, 1))
        colors = 255 * np.stack([cells**2, cells, 0 * cells], -1).repeat(8, 0).repeat(8, 1)
        assert_shows(look(viewer, 0, 0, eighths / 8), block_means(colors, eighths))


@pytest.mark.parametrize(("has_coloring", "side"), [(False, 300), (True, 300), (False, 20_000)])
def test_stripes_are_grey_however_many_a_pixel_has(viewer, has_coloring, side):
    options = {"colormap": "grey", "range": (0, 1), "box": ((0, 0), (WIDTH, HEIGHT))}
    # Stripes of single elements, and of runs that are as long as the largest tiles.
    for run, period in ((1, 2), (1, 3), (128, 2))[: 2 if side < 1000 else 3]:
        cells = (np.arange(WIDTH * side) // run % period == 0).astype("f4")[None].repeat(2, 0)
        viewer.image("image", cells, coloring=SQUARED if has_coloring else None, **options)
        assert abs(look(viewer, 0, 0, 1)[..., 1] - 255 / period).max() < 3


@pytest.mark.parametrize("shrink", [1, 2])
def test_zero_has_one_colour_on_every_symmetric_scale(viewer, shrink):
    field = np.zeros((shrink * HEIGHT, shrink * WIDTH), "f4")
    for field[0, 0] in (7, 14, 41, *np.random.default_rng(0).uniform(0.1, 10, 30)):
        layer = viewer.image("zeros", field, scale="symmetric", colormap="grey")
        look(viewer, 0, 0, shrink)
        assert viewer.capture()[-1, -1, 0] == 128
    layer.remove()
