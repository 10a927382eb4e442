"""Panels that are linked or arranged, as their pictures show them."""

import numpy as np
import pytest

import transom
from pictures import drawn_share, headless, noise


def test_a_render_and_a_finer_truth_stay_aligned():
    render = noise(12, 16, 3)
    with headless(128, 48) as viewer:
        viewer.link_panels(0, 1)
        viewer.set_camera(target=(24, 16, 0), span=24, panel=1)
        viewer.image("truth", render.repeat(4, 0).repeat(4, 1), panel=1)
        for finer in (1, 2):
            viewer.image("render", render.repeat(finer, 0).repeat(finer, 1))
            for half in np.hsplit(viewer.capture()[..., :3], 2):
                np.testing.assert_array_equal(half, render[1:7, 2:10].repeat(8, 0).repeat(8, 1))
        viewer.link_panels()
        viewer.set_camera(span=48, panel=1)
        left, right = np.hsplit(viewer.capture()[..., :3], 2)
        np.testing.assert_array_equal(left, half)
        assert (right != half).any()


def test_linked_scenes_are_framed_together_and_a_rendered_image_takes_their_camera():
    points = np.random.default_rng(1).random((50, 3))
    with headless(192, 48) as viewer:
        viewer.points("near", points)
        viewer.points("far", points + 2, panel=1)
        viewer.image("render", noise(4, 4, 3), panel=2)
        viewer.link_panels([0, 1, 2])
        assert all(drawn_share(part) > 0 for part in np.hsplit(viewer.capture(), 3))
        for panel in (1, 2):
            assert not viewer.camera(panel=panel).orthographic
            np.testing.assert_array_equal(viewer.camera(panel=panel).view, viewer.camera().view)


@pytest.mark.parametrize(
    ("groups", "kind", "words"),
    [
        ((0, 16), transom.Error, "no panel 16; give one from 0 to 15"),
        ((range(10**12),), transom.Error, "no panel 16"),
        ((0, 2**40), ValueError, "no panel 1099511627776"),
        ((0,), transom.Error, "two or more"),
        (([0, 1], [1, 2]), transom.Error, "panel 1 is linked twice"),
        (("render", "truth"), TypeError, "give their numbers"),
        ((0, [1, 2]), TypeError, "a list for each group"),
    ],
)
def test_wrong_links_are_refused(groups, kind, words):
    with pytest.raises(kind, match=words):
        transom.Viewer(transport="none").link_panels(*groups)


def test_arranging_again_replaces_the_rows_and_columns():
    levels = np.uint8([10, 20, 30, 40, 50, 60])
    with headless(60, 60) as viewer:
        for panel, level in enumerate(levels):
            viewer.image(str(panel), np.full((1, 1), level), panel=panel)
        for options, rows in [({"columns": 1}, 6), ({"rows": 1}, 1), ({"rows": 3}, 3), ({}, 2)]:
            viewer.arrange_panels(**options)
            height, width = 60 // rows, 10 * rows
            middles = viewer.capture()[height // 2 :: height, width // 2 :: width, 0]
            np.testing.assert_array_equal(middles, levels.reshape(rows, -1))


def test_a_title_is_drawn_as_a_layers_name_would_be():
    def picture(viewer, names, **options):
        viewer.arrange_panels(**options)
        layers = [viewer.image(name, noise(4, 4), panel=at) for at, name in enumerate(names)]
        shown = viewer.capture()
        for layer in layers:
            layer.remove()
        return shown

    title = "50%s ## \u00e9"
    with headless(400, 150, ui=True) as viewer:
        titled = picture(viewer, "ab", titles=["", title])
        np.testing.assert_array_equal(titled, picture(viewer, ["a", title]))
        assert (titled != picture(viewer, "ab", titles=["", "50%s "])).any()

        alone = picture(viewer, "a", titles=[title])
        viewer.set_caption(title)
        np.testing.assert_array_equal(alone, picture(viewer, "a"))
        both = picture(viewer, "a", titles=[title])
        np.testing.assert_array_equal(both[:60], np.vstack([alone[:30]] * 2))


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"rows": 5, "columns": 4}, transom.Error, "5 rows and 4 columns.*at most 16"),
        ({"columns": 17}, transom.Error, "at most 16"),
        ({"rows": -1}, transom.Error, "-1 rows"),
        ({"rows": 1.5}, TypeError, "rows"),
        ({"titles": ["a"] * 17}, transom.Error, "over 16 titles"),
        (
            {"titles": ["", "\u00e9" * 129]},
            transom.Error,
            "panel 1 has 258 bytes; shorten it to 256",
        ),
        ({"titles": "render"}, TypeError, "a str for each panel"),
        ({"titles": [["a", "b"]]}, TypeError, "a str for each panel"),
    ],
)
def test_wrong_arrangements_are_refused(options, kind, words):
    viewer = transom.Viewer(transport="none")
    viewer.arrange_panels(rows=4, columns=4, titles=["a" * 256] * 15 + ["\udce9"])
    with pytest.raises(kind, match=words):
        viewer.arrange_panels(**options)
