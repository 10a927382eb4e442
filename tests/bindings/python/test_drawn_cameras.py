"""Cameras' frusta and thumbnails, and renders that geometry is laid over."""

import itertools

import numpy as np
import pytest

import transom
from pictures import BACKGROUND, headless
from ray_casting import HEIGHT, WIDTH, Eye, assert_shows
from splatting import lens_of

FRONT = Eye((0, 0, 4))
K = np.array([[50.0, 0, 25], [0, 60, 22], [0, 0, 1]])
SIZE = (60, 40)


def poses_of(*eyes):
    """From the camera to the world, in OpenCV's axes."""
    return np.array([np.linalg.inv(np.r_[lens_of(eye)[0], [(0, 0, 0, 1)]]) for eye in eyes])


def segments_of(pose, size):
    """Its picture's edges lie half a pixel outside the outer pixels' centres."""
    shares = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0.3, 0), (0.5, -0.2), (0.7, 0)])
    rays = np.c_[shares * SIZE - 0.5, np.ones(7)] @ np.linalg.inv(K).T
    points = np.r_[size * rays @ pose[:3, :3].T + pose[:3, 3], [pose[:3, 3]]]
    pairs = [(0, 1), (1, 2), (2, 3), (3, 0), (7, 0), (7, 1), (7, 2), (7, 3), (4, 5), (5, 6)]
    return points[np.array(pairs)]


def test_each_form_draws_the_lines_of_its_frusta(draw):
    rng = np.random.default_rng(1)
    poses = poses_of(*(Eye.anywhere(rng, 1.3) for _ in range(5)))
    colors = rng.random((5, 3))
    segments = np.concatenate([segments_of(pose, 0.5) for pose in poses])
    expected = draw(FRONT, "lines", segments, np.repeat(colors, 20, 0), width=1.5)
    assert (expected != BACKGROUND).any(-1).sum() > 150
    four = np.array([50, 60, 25, 22.0])
    forms = [
        (poses, K, *SIZE, {}),
        (poses[:, :3].astype("f4"), np.tile(K, (5, 1, 1)), *SIZE, {}),
        (np.linalg.inv(poses), four, *SIZE, {"world_to_camera": True}),
        (
            poses * (1, -1, -1, 1),
            four + np.array([0, 0, 0.5, 0.5]),
            *SIZE,
            {"convention": "opengl"},
        ),
        (poses * (3, 3, 3, 1), np.tile([*four, *SIZE], (5, 1)), {}),
    ]
    for *arguments, options in forms:
        picture = draw(FRONT, "cameras", *arguments, size=0.5, color=colors, **options)
        assert (picture != expected).any(-1).sum() <= 3


@pytest.mark.parametrize("channels_first", [False, True])
def test_a_thumbnail_is_what_its_camera_sees(draw, channels_first):
    thumbnails = np.zeros((2, 8, 12, 3), "u1")
    thumbnails[1, :4, :6], thumbnails[1, :4, 6:], thumbnails[1, 4:] = 255 * np.eye(3)
    poses = poses_of(Eye((50, 0, 1)), Eye((0, 0, 2)))
    given = thumbnails.transpose(0, 3, 1, 2) if channels_first else thumbnails
    picture = draw(FRONT, "cameras", poses, K, *SIZE, size=1.5, thumbnails=given)
    for pixel, color in [((10, 14), (255, 0, 0)), ((50, 14), (0, 255, 0)), ((30, 35), (0, 0, 255))]:
        seen = poses[1] @ [*1.5 * np.linalg.inv(K) @ [*pixel, 1], 1]
        x, y, _ = FRONT.project(seen[:3])
        assert tuple(picture[int(y), int(x), :3]) == color


@pytest.mark.parametrize(("shape", "color"), [((2, 8, 12, 3), None), ((2, 8, 12), np.arange(2.0))])
def test_thumbnails_past_their_scale_are_counted_and_tagged(shape, color):
    poses = poses_of(Eye((1, 0, 1)), Eye((0, 0, 2)))
    with headless(400, 200, ui=True) as viewer:

        def show(thumbnails):
            layer = viewer.cameras("cameras", poses, K, *SIZE, thumbnails=thumbnails, color=color)
            return viewer.capture(), layer.stats()

        thumbnails = np.ones(shape, "f4")
        white, stats = show(thumbnails)
        assert stats.above == 0
        clipped, stats = show(200 * thumbnails)
        assert stats.above == 2 * 8 * 12
        is_tag = (clipped[:40, :, :3] == (58, 62, 74)).all(-1) & (clipped != white)[:40].any(-1)
        assert is_tag.sum() > 500
        thumbnails[0, 0, 0], thumbnails[1, 2, 3] = -1, np.nan
        _, stats = show(thumbnails)
        assert (stats.above, stats.below, stats.nans) == (0, 1, 1)
        assert stats.first_non_finite == (1, 2, 3)


def test_through_one_camera_the_others_are_out_of_the_way(draw):
    poses, picture = poses_of(FRONT, Eye((0, 0, 2))), np.ones((8, 12, 3))
    alone = draw(FRONT, "cameras", poses[0], K, *SIZE, size=1, thumbnails=picture)
    assert (alone == BACKGROUND).all(-1).mean() > 0.8
    assert (
        draw(FRONT, "cameras", poses, K, *SIZE, size=1, thumbnails=[picture] * 2) == alone
    ).all()


@pytest.mark.parametrize("up", [(0, -1, 0), (0, 0, 1), (0.6, 0, -0.8)])
def test_the_cameras_say_which_way_is_up(up):
    poses = np.tile(np.eye(4), (6, 1, 1))
    for pose, aside in zip(poses, np.random.default_rng(3).normal(size=(6, 3)), strict=True):
        right = np.cross(aside, up) / np.linalg.norm(np.cross(up, aside))
        pose[:3] = np.c_[right, np.negative(up), np.cross(up, right), aside]
    for given in (None, (1, 0, 0)):
        with headless(WIDTH, HEIGHT) as viewer:
            viewer.set_camera(up=given)
            viewer.cameras("cameras", poses, K, *SIZE)
            viewer.capture()
            across, upwards, _ = viewer.camera().view[:3, :3] @ (given or up)
            assert abs(across) < 1e-6
            assert upwards > 0.8


def test_a_thousand_are_framed_and_unsound_ones_counted():
    rng = np.random.default_rng(2)
    poses = poses_of(*(Eye.anywhere(rng, 30) for _ in range(1000)))
    poses[:, :3, 3] += 5e6
    poses[7, 0, 0], poses[9, :3, :3] = np.nan, 0
    with headless(WIDTH, HEIGHT) as viewer:
        layer = viewer.cameras("cameras", poses, K, *SIZE, color=np.arange(1000))
        is_drawn = (viewer.capture() != BACKGROUND).any(-1)
        assert is_drawn.mean() > 0.15
        assert not is_drawn[[0, -1]].any()
        assert (layer.stats().left_out, layer.stats().max) == (2, 999)
        for count in (0, 1, 3, 4):
            viewer.cameras("cameras", poses[:count], np.tile(K, (count, 1, 1)), *SIZE)
            assert (viewer.capture() != BACKGROUND).any() == (count > 0)
            assert not layer.error


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"poses": np.ones((5, 3))}, "`poses`.*matrices"),
        ({"poses": np.zeros((100_001, 3, 4), "f4")}, "limit of 100000 cameras"),
        ({"intrinsics": np.ones((4, 3, 3))}, "`intrinsics`.*each of the 5"),
        ({"intrinsics": np.ones(5)}, "`intrinsics`.*fx, fy"),
        ({"intrinsics": np.ones(6)}, "leave out `width`"),
        ({"width": 0}, "size in pixels"),
        ({"thumbnails": np.ones((4, 8, 8, 3))}, "`thumbnails`.*5 cameras"),
        ({"thumbnails": [np.ones((8, 8))] * 4 + [np.ones((9, 8))]}, "several shapes"),
        ({"color": np.ones(6)}, "5"),
        ({"size": 0}, "its size is 0"),
    ],
)
def test_wrong_shapes_are_refused(viewer, wrong, words):
    usual = {"poses": np.tile(np.eye(4), (5, 1, 1)), "intrinsics": K, "width": 60, "height": 40}
    with pytest.raises((transom.Error, ValueError), match=words):
        viewer.cameras("wrong", **usual | wrong)


def test_transposed_matrices_are_the_layers_error(viewer):
    poses = poses_of(FRONT)
    for given in ((poses.transpose(0, 2, 1), K), (poses, K.T)):
        layer = viewer.cameras("transposed", *given, *SIZE)
        viewer.capture()
        assert "transposing" in layer.error
        layer.remove()


POINT = np.array([[0.8, 0.3, 0.2]])
SIDE = Eye((3, 1, 2))


def render_from(viewer, eye, name="render", level=100, shrunk=1, channels=3):
    view, focal, centre, size = lens_of(eye, WIDTH // shrunk, HEIGHT // shrunk)
    pixels = np.full((*size[::-1], channels), level, "u1")
    pixels[..., 3:] = 255
    with viewer.frame() as frame:
        frame.set_camera(transom.Camera(view, *focal, *np.subtract(centre, 0.5), *size, "opencv"))
        return viewer.image(name, pixels)


def assert_overlaid(viewer, eye, level=100):
    expected = np.full((HEIGHT, WIDTH, 3), level)
    x, y, _ = eye.project(POINT[0])
    expected[int(y), int(x)] = 255, 0, 0
    assert_shows(viewer.capture(), expected, tolerance=0)


@pytest.mark.parametrize("channels", [3, 4])
def test_a_render_keeps_its_camera_in_any_order(channels):
    with headless(WIDTH, HEIGHT) as viewer:
        steps = [
            lambda: render_from(viewer, SIDE, channels=channels),
            lambda: viewer.points("point", POINT, (1, 0, 0), pixels=1),
            lambda: FRONT.place(viewer),
        ]
        for order in itertools.permutations(steps):
            layers = [step() for step in order]
            assert_overlaid(viewer, SIDE)
            for step in order:
                step()
                assert_overlaid(viewer, SIDE)
            for layer in filter(None, layers):
                layer.remove()


def test_the_newest_render_decides_and_one_from_elsewhere_is_left_out(viewer):
    FRONT.place(viewer)
    point = viewer.points("point", POINT, (1, 0, 0), pixels=1)
    first = render_from(viewer, FRONT, "first", 50)
    second = render_from(viewer, SIDE, "second", 150)
    assert_overlaid(viewer, SIDE, 150)
    render_from(viewer, FRONT, "first", 50)
    assert_overlaid(viewer, FRONT, 50)
    # The same view at another size is no other camera.
    render_from(viewer, SIDE, "first", 50, shrunk=2)
    assert_overlaid(viewer, SIDE, 150)
    for layer in (point, first, second):
        layer.remove()


@pytest.mark.parametrize("pacing", ["latest", "lockstep"])
def test_an_update_keeps_the_camera_and_a_new_picture_does_not(pacing):
    with headless(WIDTH, HEIGHT, pacing=pacing) as viewer:
        pixels = viewer.array("pixels", (HEIGHT, WIDTH, 3), "u1")
        viewer.image("render", pixels)
        viewer.points("point", POINT, (1, 0, 0), pixels=1)
        SIDE.place(viewer)
        with viewer.frame() as frame:
            frame.set_camera(viewer.camera())
            np.asarray(frame.write(pixels))[:] = 100
        FRONT.place(viewer)
        for level in (101, 102, 103):
            with viewer.frame() as frame:
                np.asarray(frame.update(pixels))[:] += 1
            assert_overlaid(viewer, SIDE, level)
        with viewer.frame() as frame:
            np.asarray(frame.write(pixels))[:] = 100
        assert_overlaid(viewer, FRONT)
