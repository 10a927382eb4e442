"""Colour tables, their kinds, shared scales and the sRGB curve."""

import numpy as np
import pytest

import transom
from pictures import headless, python

WIDTH, HEIGHT = 256, 1
RAMP = np.arange(256.0)[None]
THREE = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255]], "u1")


@pytest.fixture
def row(viewer):
    def row(values=RAMP, **options):
        viewer.image("row", values, **options)
        return viewer.capture()[0, :, :3].astype(int)

    return row


def test_a_table_is_blended_evenly_in_whatever_form_it_comes(row):
    expected = np.stack([np.interp(RAMP[0], (0, 127.5, 255), each) for each in THREE.T], -1)
    for table in (THREE, THREE / 255, (THREE / 255).tolist(), ["#ff0000", "#00FF00", "#0000ff"]):
        np.testing.assert_allclose(row(colormap=table), expected, atol=1)
    reverse = transom.Colors(THREE, reversed=True)
    np.testing.assert_allclose(row(colormap=reverse), expected[::-1], atol=1)
    np.testing.assert_array_equal(row(colormap="magma_r"), row(colormap="magma")[::-1])


@pytest.mark.parametrize("name", ["RdBu_r", "cividis", "tab10", "Set1", "terrain"])
def test_matplotlibs_colormaps_give_its_colours(row, name):
    colormap = pytest.importorskip("matplotlib").colormaps[name]
    for given in (name, colormap):
        errors = abs(row(colormap=given) - 255 * colormap(RAMP[0] / 255)[:, :3]).max(-1)
        # A step may fall on either side of a level.
        assert (errors > 1).sum() <= (colormap.N - 1 if colormap.N < 256 else 0)


def test_without_matplotlib_its_names_say_so_and_ours_never_import_it():
    python("""
        import sys, numpy as np, pytest, transom
        viewer = transom.Viewer(transport="none")
        viewer.image("a", np.eye(3), colormap="viridis_r")
        assert "matplotlib" not in sys.modules
        sys.modules["matplotlib"] = None
        with pytest.raises(ValueError, match="install Matplotlib"):
            viewer.image("a", np.eye(3), colormap="RdBu")
    """)


@pytest.mark.parametrize("colormap", ["cyclic", transom.Colors(THREE, "cyclic")])
def test_a_cyclic_map_wraps_round_and_has_no_seam(row, colormap):
    colors = row(RAMP - 128, colormap=colormap, range=(0, 128))
    np.testing.assert_allclose(colors[:128], colors[128:], atol=3)
    assert abs(np.diff(colors, axis=0)).max() < 12
    assert np.ptp(colors, 0).max() > 200


def test_integers_are_labels_and_floats_fall_into_steps(row):
    colormap = transom.Colors(THREE, "categorical")
    labels = np.arange(256) * 1_000_003 - 7
    np.testing.assert_array_equal(row(labels[None], colormap=colormap), THREE[labels % 3])
    np.testing.assert_array_equal(row(RAMP > 9, colormap=colormap)[[0, -1]], THREE[:2])
    steps = row(colormap=colormap)
    np.testing.assert_array_equal(steps[[0, 83, 87, 168, 172, 255]], THREE.repeat(2, 0))


def test_shrunk_labels_mix_their_colours_and_invent_no_label(row):
    labels = np.tile([0, 2], (2, 256))
    colors = row(labels, colormap=transom.Colors(THREE, "categorical"))
    np.testing.assert_allclose(colors, np.broadcast_to((127.5, 0, 127.5), (256, 3)), atol=1)


def test_srgb_is_the_standards_curve(row):
    light = np.linspace(0, 1, 256) ** 3
    curve = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    colors = row(light[None, :, None].repeat(3, 2), srgb=True)
    np.testing.assert_allclose(colors[:, 1], 255 * curve, atol=0.6)


def test_a_group_has_one_scale_over_the_data_of_its_visible_layers():
    with headless(4, 1) as viewer:
        viewer.image("a", np.array([[0.0, 51]]), colormap="grey", range_group="u")
        other = viewer.image("b", np.array([[102, 255]], "i8"), range_group="u", panel=1)
        assert viewer.capture()[0, :, 0].tolist() == [0, 51, 102, 255]
        viewer.image("b", np.array([[-255, 255]], "i8"), range_group="u", panel=1)
        np.testing.assert_allclose(viewer.capture()[0, :, 0], [127.5, 153, 0, 255], atol=0.5)
        other.visible = False
        assert viewer.capture()[0, :2, 0].tolist() == [0, 255]


@pytest.mark.parametrize("types", [("i4", "f4"), ("f4", "i4")])
def test_integers_and_floats_in_a_group_have_the_same_categories(types):
    with headless(8, 1) as viewer:
        for panel, kind in enumerate(types):
            values = np.arange(4, dtype=kind)[None]
            viewer.image(kind, values, colormap="categorical", range_group="u", panel=panel)
        picture = viewer.capture()[0]
    np.testing.assert_array_equal(picture[:4], picture[4:])
    assert len(np.unique(picture, axis=0)) == 4


def test_one_colour_may_be_text_or_have_alpha_even_for_four_points():
    with headless() as viewer:

        def picture(color, **options):
            viewer.points("dots", np.eye(4, 2), color, pixels=4, **options)
            return viewer.capture()

        np.testing.assert_array_equal(picture("#ff0000"), picture((1, 0, 0)))
        np.testing.assert_array_equal(picture((1, 0, 0, 0.5)), picture((1, 0, 0), opacity=0.5))
        np.testing.assert_array_equal(picture([1, 0, 0, 0.5]), picture(np.array([1, 0, 0, 0.5])))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"colormap": [(1, 0, 0)]}, "2 to 65"),
        ({"colormap": [(255, 0, 0), (0, 0, 255)]}, "from 0 to 1"),
        ({"colormap": [(np.nan, 0, 0), (0, 0, 1)]}, "from 0 to 1"),
        ({"colormap": np.zeros((3, 5))}, r"\(3, 5\).*red, green and blue"),
        ({"colormap": [(1, 0, 0, 0.5), (0, 0, 1, 1)]}, "opacity"),
        ({"colormap": transom.Colors(np.zeros((257, 3)), "categorical")}, "256"),
        ({"colormap": "viridian"}, "viridis"),
        ({"srgb": True, "gamma": 2.2}, "gamma"),
        ({"label": "x" * 257}, "256"),
    ],
)
def test_a_refusal_says_what_was_expected_and_leaves_the_picture(viewer, row, options, words):
    before = row()
    with pytest.raises((ValueError, transom.Error), match=words):
        row(-RAMP, **options)
    np.testing.assert_array_equal(viewer.capture()[0, :, :3], before)
