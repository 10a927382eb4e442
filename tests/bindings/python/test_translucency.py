"""Translucent layers against a ray caster, and against mixtures of opaque pictures."""

import numpy as np
import pytest

import transom
from pictures import BACKGROUND
from ray_casting import HEIGHT, WIDTH, Eye, assert_shows, cast_at_triangles, unit

EYE = Eye((0.5, 1, 4))
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0], [-1, 1, 0], [1, -1, 0]], "f4")


@pytest.fixture
def show(viewer):
    """Draws layers, each given as its kind, its arrays and its options."""

    def show(*layers, eye=EYE):
        added = [
            getattr(viewer, kind)(str(index), *arrays, **options)
            for index, (kind, *arrays, options) in enumerate(layers)
        ]
        if eye:
            eye.place(viewer)
        picture = viewer.capture()
        for layer in added:
            layer.remove()
        return picture

    return show


def blended(eye, corners, colors):
    """Triangles with RGBA corners, from back to front. Also gives the pixels that are sure."""
    depths, inks, is_sure = [], [], True
    for triangle, paint in zip(corners, colors, strict=True):
        hits, weights = cast_at_triangles(eye, triangle[None].astype(float))
        ink = weights @ paint
        normal = unit(np.cross(triangle[1] - triangle[0], triangle[2] - triangle[0]))
        ink[..., :3] = eye.lit(255 * ink[..., :3], np.broadcast_to(normal, ink[..., :3].shape))
        inks.append(np.where(hits.index[..., None] >= 0, ink, 0))
        depths.append(hits.depth)
        is_sure &= hits.is_sure
    picture = np.array(BACKGROUND[:3], float)
    for ink in np.take_along_axis(np.array(inks), np.argsort(depths, 0)[::-1, ..., None], 0):
        picture = picture * (1 - ink[..., 3:]) + ink[..., :3] * ink[..., 3:]
    return picture, is_sure


@pytest.mark.parametrize("seed", range(4))
def test_triangles_that_pierce_each_other_blend_by_depth(show, seed):
    rng = np.random.default_rng(seed)
    eye = Eye.anywhere(rng)
    corners = rng.uniform(-1.8, 1.8, (9, 3, 3)).astype("f4")
    colors = rng.random((9, 3, 4)).astype("f4")
    colors[8, :, 3] = 1
    layers = [
        ("mesh", corners[:4].reshape(-1, 3), {"color": colors[:4].reshape(-1, 4), "opacity": 0.8}),
        ("mesh", corners[4:8].reshape(-1, 3), {"color": colors[4:8].reshape(-1, 4)}),
        ("mesh", corners[8], {"color": colors[8, :, :3].copy()}),
    ]
    picture = show(*layers, eye=eye)
    np.testing.assert_array_equal(show(*layers[::-1], eye=eye), picture)
    colors[:4, :, 3] *= 0.8
    assert_shows(picture, *blended(eye, corners, colors), tolerance=2)


def test_past_the_sorted_fragments_the_order_of_drawing_still_does_not_matter(show):
    rng = np.random.default_rng(5)
    corners = SQUARE.reshape(2, 3, 3) + np.linspace((0, 0, -1), (0, 0, 1), 40)[:, None, None]
    corners = corners.reshape(-1, 3, 3).astype("f4")
    colors = np.repeat(np.c_[rng.random((40, 3)), np.full(40, 0.35)], 6, 0).reshape(-1, 3, 4)
    pictures = [
        show(("mesh", corners[order].reshape(-1, 3), {"color": colors[order].reshape(-1, 4)}))
        for order in (np.arange(80), np.arange(80)[::-1], rng.permutation(80))
    ]
    np.testing.assert_array_equal(pictures[0], pictures[1])
    np.testing.assert_array_equal(pictures[0], pictures[2])
    # Only 0.65 ** 7, a twentieth, of the light comes from the eighth sheet and those behind it.
    assert_shows(pictures[0], *blended(EYE, corners, colors), tolerance=13)


FOG = np.exp(-3 * (np.mgrid[-1:1:12j, -1:1:12j, -1:1:12j] ** 2).sum(0))
SPOTS = np.array([[-1, 0, 0], [0.2, 0.5, 0.3], [1.2, -0.6, -0.4], [0, -1, 0], [-1, 1.2, 0]], "f4")
ARC = np.array([[np.cos(angle), np.sin(angle), 0] for angle in np.linspace(0, 5, 9)], "f4")
#: None of these covers a pixel twice.
SINGLE_COATS = {
    "mesh": ("mesh", SQUARE * 1.3, {"color": (1, 0.2, 0.1)}),
    "surface": ("surface", np.eye(3), {"box": ((-1, -1, -1), (1, -0.9, 1))}),
    "spheres": ("points", SPOTS, {"radius": 0.3}),
    "dots": ("points", SPOTS, {"pixels": 1}),
    "joined lines": ("lines", ARC, {"width": 5, "color": (1, 1, 0)}),
}
SCENES = {
    "nothing": [],
    "fog": [("volume", FOG, {"density": 6, "colormap": "magma"})],
    "an isosurface": [("volume", FOG, {"mode": "isosurface"})],
}


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("coat", SINGLE_COATS)
def test_one_coat_is_a_mixture_of_the_pictures_with_and_without_it(show, coat, scene):
    kind, array, options = SINGLE_COATS[coat]
    without, full, part = (
        show((kind, array, options | {"opacity": opacity}), *SCENES[scene])
        for opacity in (0, 1, 0.4)
    )
    assert (abs(full.astype(int) - without).max(-1) > 30).sum() >= 3
    assert_shows(part, (0.4 * full + 0.6 * without)[..., :3], tolerance=4)


def test_alpha_counts_from_the_first_picture_that_has_any(viewer):
    colors = np.full((5, 4), 255, "u1")
    layer = viewer.points("spots", SPOTS, colors, pixels=5)
    EYE.place(viewer)
    opaque = viewer.capture()
    assert (opaque != BACKGROUND).any()
    colors[:, 3] = 0
    viewer.points("spots", SPOTS, colors, pixels=5)
    assert (viewer.capture() == BACKGROUND).all()
    layer.remove()


def test_a_flat_panel_blends_in_the_order_of_its_layers(viewer, show):
    viewer.set_camera(mode="automatic")
    red, blue = (
        ("mesh", SQUARE[:, :2], {"color": color}) for color in ((1, 0, 0, 0.5), (0, 0, 1, 0.5))
    )
    ground = np.array(BACKGROUND[:3]) / 4
    for layers, ink in (((red, blue), (64, 0, 128)), ((blue, red), (128, 0, 64))):
        middle = show(*layers, eye=None)[HEIGHT // 2, WIDTH // 2 + 3, :3]
        np.testing.assert_allclose(middle, ground + ink, atol=1.5)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_many_faint_points_add_up_to_their_own_colour(viewer, show, dimensions):
    viewer.set_camera(mode="automatic", target=(0, 0, 0))
    ink = np.array([1, 0.4, 0.1])
    options = {"color": tuple(ink), "opacity": 0.005, "pixels": 6, "style": "flat"}
    for count in (100, 3000):
        picture = show(
            ("points", np.zeros((count, dimensions)), options), eye=EYE if dimensions == 3 else None
        )
        clear = 0.995**count
        expected = 255 * ink * (1 - clear) + np.array(BACKGROUND[:3]) * clear
        np.testing.assert_allclose(picture[HEIGHT // 2, WIDTH // 2, :3], expected, atol=3)


@pytest.mark.parametrize("opacity", [-0.1, 1.5, np.nan])
def test_an_opacity_out_of_range_is_refused(viewer, opacity):
    with pytest.raises(transom.Error, match=r"opacity.*0.* 1"):
        viewer.points("refused", SPOTS, opacity=opacity)
    with pytest.raises(ValueError, match=r"alpha of .*from 0 to 1"):
        viewer.points("refused", SPOTS, (1, 1, 1, opacity))
