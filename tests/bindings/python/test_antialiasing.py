"""What anti-aliasing smooths, and what it must leave alone."""

import numpy as np
import pytest

from pictures import headless, noise
from ray_casting import HEIGHT, WIDTH, Eye, cast_at_triangles

EYE = Eye((0, 0, 4))
STRIPES = """
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
void main() { color = vec4(fract(at * 20.3), 0, 1); }"""


def both(add, **options):
    """The picture without and with it."""
    pictures = []
    for antialias in (False, True):
        with headless(WIDTH, HEIGHT, antialias=antialias, background="black", **options) as viewer:
            add(viewer)
            pictures.append(viewer.capture()[..., :3].astype(float))
    return pictures


@pytest.mark.parametrize("opacity", [1, 0.6])
def test_a_pixel_on_an_edge_has_the_share_that_is_covered(opacity):
    corners = np.array([[-2, -1.2, 0], [2.1, -0.7, 0], [0.3, 1.6, 0]], "f4")

    def add(viewer):
        viewer.mesh("triangle", corners, color=(1, 1, 1), opacity=opacity)
        EYE.place(viewer)

    plain, smooth = (picture[..., 0] / picture.max() for picture in both(add))
    to_weights = np.linalg.inv((corners - EYE.position).T)
    places = (np.arange(12) + 0.5) / 12 - 0.5
    share = np.mean(
        [(EYE.rays((x, y)) @ to_weights.T >= 0).all(-1) for x in places for y in places], 0
    )
    np.testing.assert_array_equal(plain, cast_at_triangles(EYE, corners[None])[0].index + 1)
    assert abs(smooth - share).max() < 0.27
    assert ((smooth - share) ** 2).sum() < 0.2 * ((plain - share) ** 2).sum()
    assert smooth.sum() == pytest.approx(share.sum(), rel=0.005)


@pytest.mark.parametrize("pixels", [1, 3])
def test_points_keep_their_ink(pixels):
    places = np.random.default_rng(2).uniform(-1.5, 1.5, (12, 3)) * (1, 1, 0)

    def add(viewer):
        viewer.points("dots", places, (1, 1, 1), pixels=pixels, style="flat")
        EYE.place(viewer)

    plain, smooth = both(add)
    assert smooth.sum() == pytest.approx(plain.sum(), rel=0.15)
    assert smooth.any(-1).sum() > plain.any(-1).sum()


UNTOUCHED = {
    "image": lambda viewer: viewer.image("ground", noise(37, 53, 3), box=((0, 0), (53, 37))),
    "density": lambda viewer: viewer.points("ground", noise(3000, 2) / 5, style="density"),
    "shader": lambda viewer: viewer.shader("ground", STRIPES),
}


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("kind", UNTOUCHED)
def test_images_densities_and_shaders_keep_their_pixels_beside_geometry(kind, is_first):
    steps = [
        UNTOUCHED[kind],
        lambda viewer: viewer.lines("line", np.array([[-9.0, 2], [60, 6]]), (1, 1, 1)),
    ]
    plain, smooth = both(lambda viewer: [add(viewer) for add in steps[:: 1 if is_first else -1]])
    assert len(np.unique(plain.reshape(-1, 3), axis=0)) > 3
    changed = (plain != smooth).any(-1)
    assert changed.any(1).sum() <= 8
    assert changed.any() or not is_first


def test_the_mark_of_one_nan_keeps_its_colour():
    values = np.r_[np.nan, np.zeros(1999)]
    places = np.random.default_rng(3).normal(size=(2000, 3))
    for picture in both(lambda viewer: viewer.points("dots", places, values, pixels=1)):
        assert (picture == (255, 0, 255)).all(-1).sum() == 1
