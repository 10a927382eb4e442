"""Stats, percentiles and the tags for scales that do not suit the data."""

import math

import numpy as np
import pytest

import transom


@pytest.fixture
def viewer():
    with transom.Viewer(headless=True, width=320, height=240) as made:
        yield made


def test_stats_are_of_the_last_picture(viewer):
    field = 1e12 + np.arange(12.0).reshape(3, 4)
    field[1, 2], field[2, 0] = -np.inf, np.nan
    layer = viewer.image("field", field, range=(1e12 + 1, 1e12 + 9))
    assert layer.stats().frame == 0
    assert math.isnan(layer.stats().min)
    viewer.capture()
    frame = viewer.stats().last_frame_shown
    assert layer.stats() == transom.LayerStats(frame, 1e12, 1e12 + 11, 1, 1, (1, 2), 1, 2, 0)
    viewer.image("field", np.ones((3, 4)))
    viewer.capture()
    assert layer.stats()[1:] == (1, 1, 0, 0, None, 0, 0, 0, 0, 0)
    layer.remove()
    assert layer.stats().frame == 0


@pytest.mark.parametrize("dtype", ["f4", "f8", "i8"])
def test_percentiles_are_numpys(dtype):
    field = (1000 * np.random.default_rng(0).standard_cauchy((90, 121))).astype(dtype)
    low, high = np.percentile(field, [2, 97.5], method="nearest")

    def shown(*ends):
        viewer.image("field", field, range=ends)
        return viewer.capture()

    with transom.Viewer(headless=True, width=121, height=90, ui=False) as viewer:
        assert (shown("2%", "97.5%") == shown(low, high)).all()
        assert (shown(low, "97.5%") == shown(low, high)).all()
        assert (shown(None, "97.5%") != shown(low, high)).any()


@pytest.mark.parametrize("ends", [("two%", None), "99%", (0, 1, 2), (0, [1, 2]), 5])
def test_a_range_of_another_form_is_told_the_forms(viewer, ends):
    with pytest.raises(ValueError, match=r'a percentile, such as .*\("2%", "98%"\)'):
        viewer.image("field", np.zeros((2, 2)), range=ends)


RAMP = np.tile(np.linspace(0, 1, 320), (240, 1))


@pytest.mark.parametrize(
    ("pixels", "options", "is_told"),
    [
        (np.dstack([RAMP] * 3), {}, False),
        (np.dstack([255 * RAMP] * 3), {}, True),
        (np.dstack([255 * RAMP] * 3), {"tone_map": "aces"}, False),
        ((255 * RAMP).astype("u1"), {}, False),
        ((4 * RAMP).astype("u1"), {}, True),
        ((4 * RAMP).astype("u1"), {"range": (0, 255)}, False),
        (-1 - RAMP, {"scale": "logarithmic"}, True),
        (np.dstack([1e-4 * (RAMP - 0.5)] * 3), {"scale": "symmetric"}, True),
    ],
)
def test_the_picture_tells_of_a_scale_that_could_mislead(viewer, pixels, options, is_told):
    """Colours and bytes on their own scale have no bar, so anything over them is a tag or a bar."""
    viewer.image("field", pixels, **options)
    shown = viewer.capture()
    assert (shown != shown[-1:]).any() == is_told
