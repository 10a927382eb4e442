"""Whole arrays as curves and histograms."""

import numpy as np
import pytest

import transom
from pictures import headless

BLUE, MAGENTA, CYAN = (110, 175, 255), (255, 0, 255), (0, 255, 255)
FRAME = (96, 98, 101)


@pytest.fixture(scope="module")
def chart():
    """Draws a layer, and gives what its axes enclose. `chart.stats` then has the layer's."""
    with headless(400, 300, ui=True) as viewer:

        def draw(kind, values, **options):
            layer = getattr(viewer, kind)("values", values, **options)
            picture = viewer.capture()[..., :3].astype(int)
            assert not layer.error
            draw.stats = layer.stats()
            layer.remove()
            is_frame = near(picture, FRAME, 4)
            top = np.flatnonzero(is_frame.sum(1) > 100)[0]
            return picture[top + 1 : 300 - 51, 87 : 400 - 22]

        yield draw


def near(picture, color, within=70):
    return np.abs(picture - color).max(-1) < within


def heights_of(inside, bins):
    """As shares of the frame, in the middle of each bin."""
    return near(inside, BLUE).mean(0)[
        ((np.arange(bins) + 0.5) * inside.shape[1] / bins).astype(int)
    ]


def test_one_spike_nan_and_infinity_show_among_ten_million(chart):
    values = np.zeros(10_000_019, "f2")
    values[[2_500_001, 5_000_003, 7_500_007, -1]] = 1, np.nan, -np.inf, -1
    inside = chart("curve", values)
    height, width, _ = inside.shape
    for color, rows, share in [
        (BLUE, slice(4, height // 2 - 4), 0.25),
        (MAGENTA, slice(None), 0.5),
        (CYAN, slice(None), 0.75),
        (BLUE, slice(height // 2 + 4, None), 1),
    ]:
        columns = np.flatnonzero(near(inside[rows], color).any(0))
        assert columns[[0, -1]] / width == pytest.approx(share, abs=0.012)
    assert chart.stats[1:6] == (-1, 1, 1, 1, (5_000_003,))


@pytest.mark.parametrize(
    ("dtype", "offset", "unit"),
    [("i1", -50, 1), ("u4", 2**32 - 101, 1), ("i8", -(2**52), 1), ("f8", 1e300, 1e290)],
)
def test_types_and_scales_are_drawn_alike(chart, dtype, offset, unit):
    whole = np.random.default_rng(1).binomial(100, np.linspace(0, 1, 3000))
    values = (whole * unit + offset).astype(dtype)
    for kind, options in [("curve", {}), ("histogram", {"bins": 7})]:
        expected = chart(kind, whole.astype("f4" if dtype == "f8" else "i1"), **options)
        assert near(expected, BLUE).mean() > 0.02
        assert near(chart(kind, values, **options), expected, 40).mean() > 0.999


@pytest.mark.parametrize(
    ("options", "edges"),
    [
        ({"range": (0, 49), "bins": 49}, np.arange(50)),
        ({"range": (10, 30), "bins": 10}, np.arange(10, 31, 2)),
        ({"range": (0.9, 50), "bins": 5, "scale": "logarithmic"}, np.geomspace(0.9, 50, 6)),
        ({"range": ("0%", "50%"), "bins": 4}, None),
    ],
)
def test_bins_are_numpys_even_for_values_on_their_edges(chart, options, edges):
    values = np.repeat(np.arange(50), np.random.default_rng(2).integers(200, 2000, 50))
    edges = np.linspace(0, np.median(values), 5) if edges is None else edges
    counts, _ = np.histogram(values, edges)
    values = np.append(values, [np.nan, np.inf]).astype("f4")
    heights = heights_of(chart("histogram", values, **options), len(counts))
    np.testing.assert_allclose(heights, counts / counts.max(), atol=0.01)
    assert (chart.stats.nans, chart.stats.infinities) == (1, 1)


@pytest.mark.parametrize(
    ("dtype", "first", "count", "options", "width", "shown"),
    [
        ("i1", 0, 10, {}, 1, 10),
        ("i1", -50, 100, {}, 2, 100),
        ("i1", -50, 101, {"scale": "symmetric", "bins": 10}, 10, 101),
        ("i1", -9, 40, {"range": (-0.5, 9.5), "bins": 5}, 2, 10),
        ("i1", -9, 40, {"range": (0.1, 10)}, 1, 10),
        ("i8", 2**62, 150, {}, 3, 150),
    ],
)
def test_each_bin_takes_as_many_integers(chart, dtype, first, count, options, width, shown):
    values = np.repeat(np.arange(first, first + count, dtype=dtype), 7)
    inside = near(chart("histogram", values, **options), BLUE)
    # The gaps between bars are a pixel wide.
    heights = np.maximum(inside.mean(0)[1:], inside.mean(0)[:-1])
    edge = round(len(heights) * (shown // width * width) / shown)
    assert heights[: edge - 2].min() > 0.98
    assert heights[edge + 2 : -2] == pytest.approx(shown % width / width, abs=0.02)
    # Only wide bars have such gaps.
    if (bars := -(-shown // width)) < 20:
        assert (np.diff(inside[-5].astype(int), prepend=0) == 1).sum() == bars


@pytest.mark.parametrize(
    ("dtype", "low", "step"), [("f2", -90, 2**-4), ("f2", -3e-6, 2**-24), ("f4", 1e7, 1)]
)
def test_coarse_floats_form_no_comb(chart, dtype, low, step):
    values = (np.array(low, dtype).astype("f8") + step * np.arange(100)).astype(dtype)
    assert heights_of(chart("histogram", values), 50).min() > 0.98


def test_bfloat16_forms_no_comb(chart, torch):
    values = (128 + torch.arange(100)).bfloat16()
    assert heights_of(chart("histogram", values), 50).min() > 0.98


def test_one_outlier_has_a_bar_and_an_empty_bin_has_none(chart):
    values = np.zeros((100, 100, 3), "f4")
    values[5, 7, 1] = 1
    assert (heights_of(chart("histogram", values, bins=3), 3) > 0).tolist() == [True, False, True]


@pytest.mark.parametrize("kind", ["curve", "histogram"])
def test_arrays_with_one_value_or_none(chart, kind):
    for values, has_ink in [([], False), ([np.nan], False), ([3], True), ([3] * 2000, True)]:
        assert near(chart(kind, np.array(values, "f4")), BLUE).any() == has_ink


def test_charts_follow_their_arrays():
    def last_picture(*arrays):
        with headless(400, 200, ui=True) as viewer:
            for array in arrays:
                viewer.curve("a", array)
                viewer.histogram("b", array, range=(0, 9), panel=1)
                picture = viewer.capture()
            return picture

    last = np.arange(9, dtype="f4")
    np.testing.assert_array_equal(last_picture(np.ones(5000, "f4"), last), last_picture(last))


def test_what_cannot_be_charted_is_refused():
    viewer = transom.Viewer(transport="none")
    with pytest.raises(transom.Error, match="one axis"):
        viewer.curve("a", np.zeros((5, 2)))
    for bins in (0, -1, 1025):
        with pytest.raises(transom.Error, match="from 1 to 1024"):
            viewer.histogram("a", np.zeros(5), bins=bins)


@pytest.mark.parametrize("kind", ["curve", "histogram"])
def test_a_chart_that_would_be_hidden_or_hide_a_layer_is_refused(kind):
    values, pixels = np.arange(5, dtype="f4"), np.eye(4, dtype="f4")
    with headless(ui=False) as viewer, pytest.raises(transom.Error, match="`ui`, which is off"):
        getattr(viewer, kind)("chart", values)
    with headless(400, 200, ui=True) as viewer:
        add_chart = getattr(viewer, kind)
        viewer.image("field", pixels)
        with pytest.raises(transom.Error, match=r'0 has the image "field".*`panel`, such as 1'):
            add_chart("chart", values)
        add_chart("chart", values, panel=1)
        before = viewer.capture()
        with pytest.raises(transom.Error, match='0 has the image "field"'):
            add_chart("chart", values)
        with pytest.raises(transom.Error, match=rf'1 has the {kind} "chart".*such as 2'):
            viewer.points("dots", np.ones((5, 2)), panel=1)
        np.testing.assert_array_equal(viewer.capture(), before)
        # A layer is not in its own way.
        viewer.image("chart", pixels, panel=1)


def test_equal_heights_in_one_panel_are_equal_densities():
    def height_of_first(second):
        with headless(400, 300, ui=True) as viewer:
            viewer.histogram("wide", np.linspace(0, 4, 4000), bins=4)
            viewer.histogram("narrow", np.linspace(5, 6, second), bins=16)
            return near(viewer.capture()[40:249, 120, :3].astype(int), BLUE).argmax()

    # The first reaches the top until the second is denser.
    assert height_of_first(800) + 80 < height_of_first(2400)


def test_axes_take_no_room_from_small_charts():
    with headless(400, 260, ui=True, axes=True) as viewer:
        for panel in range(6):
            viewer.curve(f"wave {panel}", np.sin(np.arange(100) / 5), panel=panel)
        is_drawn = near(viewer.capture()[:, :399, :3].astype(int), BLUE)
    assert is_drawn.reshape(2, 130, 3, 133).sum((1, 3)).min() > 100
