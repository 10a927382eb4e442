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
