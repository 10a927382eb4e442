"""Cameras: their precision, their intrinsics, and making one from a data set."""

import dataclasses
import json
import pickle

import numpy as np
import pytest

import transom
from pictures import headless
from transom import Camera

K = np.array([[260.0, 0, 145], [0, 200, 130], [0, 0, 1]])
MAP = np.array([500000.123, 5400000.456, 12.789])
EARTH = np.array([3187000.1, -4500000.2, 3200000.3])


def pose_at(eye, seed=0):
    """From the camera to the world, with some roll."""
    rotation = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    pose = np.eye(4)
    pose[:3] = np.c_[rotation * np.linalg.det(rotation), eye]
    return pose


def red_pixels(viewer):
    return np.argwhere((viewer.capture()[..., :3] == (255, 0, 0)).all(-1))[:, ::-1].tolist()


@pytest.mark.parametrize("convention", ["opengl", "opencv"])
@pytest.mark.parametrize(
    ("place", "size"), [(MAP, 1), (EARTH, 0.5), (1e-100 * MAP, 1e-100), (1e100 * MAP, 1e100)]
)
def test_a_camera_goes_from_one_viewer_to_another_unchanged(place, size, convention):
    first, second = headless(), headless()
    eye = place + size * np.array([1, 2, 3])
    first.set_camera(position=eye, target=place, up=place)
    camera = first.camera(convention)
    assert (camera.view.dtype, camera.position.dtype) == (np.float32, np.float32)
    np.testing.assert_array_equal(camera.position64, eye)

    second.set_camera(pickle.loads(pickle.dumps(dataclasses.replace(camera, cx=3))))
    again = second.camera(convention)
    np.testing.assert_array_equal(again.position64, eye)
    np.testing.assert_allclose(again.view64[:3, :3], camera.view64[:3, :3], rtol=0, atol=1e-14)
    assert (again.cx, again.fx) == (3, camera.fx)


def test_a_view_that_was_changed_counts_in_either_precision():
    viewer = headless()
    viewer.set_camera(target=MAP[:2], span=10, mode="pan_zoom")
    camera = viewer.camera()
    moved = camera.view64
    moved[0, 3] -= 0.001
    viewer.set_camera(dataclasses.replace(camera, view=moved))
    assert viewer.camera().position64[0] == pytest.approx(MAP[0] + 0.001, abs=1e-8, rel=0)
    camera.view[0, 3] = -7
    viewer.set_camera(camera)
    assert viewer.camera().position64[:2].tolist() == [7, MAP[1]]


def test_a_camera_is_saved_and_loaded_as_a_plain_dataclass(tmp_path):
    viewer = headless()
    viewer.set_camera(position=(1, 2, 3), target=(0, 0, 0))
    camera = viewer.camera()
    fields = dataclasses.asdict(camera)
    np.savez(tmp_path / "camera.npz", **fields)
    with np.load(tmp_path / "camera.npz") as saved:
        loaded = {name: saved[name][()] for name in saved}
    text = json.dumps(fields, default=np.ndarray.tolist)
    for copy in Camera(**loaded), Camera(*dataclasses.astuple(camera)), Camera(**json.loads(text)):
        other = headless()
        other.set_camera(copy)
        np.testing.assert_allclose(other.camera().position64, [1, 2, 3], atol=1e-6)


def test_a_position_may_be_a_column():
    viewer = headless()
    viewer.set_camera(position=MAP[:, None], target=np.zeros((1, 3)))
    np.testing.assert_array_equal(viewer.camera().position64, MAP)


def test_a_box_keeps_its_doubles():
    viewer = headless()
    viewer.image("map", np.zeros((2, 2)), box=(MAP[:2], MAP[:2] + 0.01))
    viewer.capture()
    np.testing.assert_allclose(viewer.camera().position64[:2], MAP[:2] + 0.005, rtol=1e-15)


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize("mirrored", [False, True])
def test_points_fall_where_the_intrinsics_put_them(orthographic, mirrored):
    pixels = np.array([[60, 50], [250, 60], [130, 190]])
    pose = pose_at([1, 2, 3]) @ np.diag([-1 if mirrored else 1, 1, 1, 1])
    local = np.c_[(pixels - K[:2, 2]) / K.diagonal()[:2] * (1 if orthographic else 2), [2] * 3]
    camera = Camera.from_intrinsics(K, 320, 240, camera_to_world=pose)
    camera = dataclasses.replace(camera, orthographic=orthographic)
    # A wider viewer has the same picture in its middle.
    for width in (320, 400):
        viewer = headless(width, 240)
        viewer.points("p", local @ pose[:3, :3].T + pose[:3, 3], (1, 0, 0), pixels=1, style="flat")
        viewer.set_camera(camera)
        margin = np.array([(width - 320) // 2, 0])
        assert red_pixels(viewer) == (pixels + margin).tolist()
        seen = viewer.camera("opencv")
        assert (seen.fx, seen.fy, seen.cx, seen.cy) == (260, 200, 145 + margin[0], 130)
        assert seen.orthographic == orthographic
        np.testing.assert_allclose(seen.view64, camera.view64, atol=1e-14)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_a_camera_with_no_projection_clips_no_data_in_any_unit(scale):
    viewer = headless(320, 240)
    viewer.set_camera(Camera.from_intrinsics(K, 320, 240, world_to_camera=np.eye(4)))
    points = scale * np.array([[0, 0, 1], [1, 0, 2]])
    viewer.points("p", points, (1, 0, 0), pixels=1, style="flat")
    assert red_pixels(viewer) == [[145, 130], [275, 130]]


def test_a_camera_with_no_projection_clips_no_data_that_moves():
    viewer = headless(320, 240)
    for z, scale in ((0, 1), (2000, 1), (0, 1e8), (-5, 1e-4)):
        pose = np.c_[np.eye(3), [0, 0, z]]
        points = scale * np.array([[0, 0, 1], [1, 0, 2]]) + pose[:, 3]
        viewer.points("p", points, (1, 0, 0), pixels=1, style="flat")
        for _ in range(2):
            viewer.set_camera(Camera.from_intrinsics(K, 320, 240, camera_to_world=pose))
            assert red_pixels(viewer) == [[145, 130], [275, 130]]
        version = viewer.camera().version
        viewer.capture()
        assert viewer.camera().version == version


def test_a_principal_point_of_zero_is_the_corner():
    """As it is for the lower right quarter of a picture that is rendered in tiles."""
    viewer = headless(32, 24)
    viewer.points("p", np.array([[0.25, 0.5, 1]]), (1, 0, 0), pixels=1, style="flat")
    camera = Camera(np.eye(4), 20, 20, 0, 0, 32, 24, "opencv")
    viewer.set_camera(camera)
    assert red_pixels(viewer) == [[5, 10]]
    viewer.set_camera(camera, field_of_view=90)
    assert viewer.camera().intrinsics[:2, 2].tolist() == [16, 12]


@pytest.mark.parametrize("kind", ["numpy", "list", "torch"])
@pytest.mark.parametrize("rows", [3, 4])
def test_a_pose_is_taken_in_either_direction(kind, rows, request):
    convert = {"numpy": np.array, "list": np.ndarray.tolist}.get(kind) or (
        lambda array: request.getfixturevalue("torch").tensor(array, requires_grad=True)
    )
    pose = pose_at(EARTH)
    view = np.linalg.inv(pose)
    width, height = convert(np.array([320.0, 240.0]))
    for given in ({"camera_to_world": pose}, {"world_to_camera": view}):
        matrices = {name: convert(matrix[:rows]) for name, matrix in given.items()}
        camera = Camera.from_intrinsics(convert(K), width, height, **matrices)
        assert (camera.width, type(camera.height), camera.convention) == (320, int, "opencv")
        np.testing.assert_array_equal(camera.intrinsics, K)
        np.testing.assert_allclose(camera.view, view, rtol=0, atol=1e-8)
        viewer = headless()
        viewer.set_camera(camera)
        np.testing.assert_allclose(viewer.camera().position64, EARTH, rtol=0, atol=1e-8)
    viewer.set_camera(Camera(convert(view[:rows]), *convert(np.ones(4)), width, height))


def test_a_pose_that_was_inverted_in_float32_is_taken():
    view = np.linalg.inv(pose_at([1, 2, 3]))
    view[3] = [1e-8, -2e-8, 0, 1 - 6e-8]
    viewer = headless()
    viewer.set_camera(Camera.from_intrinsics(K, 320, 240, world_to_camera=view))
    np.testing.assert_allclose(viewer.camera().position64, [1, 2, 3])


POSE = pose_at([1, 2, 3])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"camera_to_world": POSE.T}, r"camera_to_world is transposed.*pass camera_to_world\.T"),
        ({"camera_to_world": pose_at([1e-100] * 3).T}, "is transposed"),
        ({"camera_to_world": POSE[:3].T}, r"shape \(4, 3\); pass its transpose"),
        ({"camera_to_world": POSE[None]}, r"shape \(1, 4, 4\); give a 3 x 4 or 4 x 4"),
        ({"camera_to_world": POSE * np.nan}, "has a NaN"),
        ({"camera_to_world": POSE[[0, 1, 2, 2]]}, "no projection in it"),
        ({"camera_to_world": POSE[[0, 1, 1]]}, "cannot be inverted"),
        ({"camera_to_world": {"R": 1}}, "camera_to_world is a dict"),
        ({"camera_to_world": None}, "one of world_to_camera and camera_to_world"),
        ({"world_to_camera": POSE}, "one of world_to_camera and camera_to_world"),
        ({"intrinsics": K.T}, r"pass intrinsics\.T"),
        ({"intrinsics": K + np.eye(3, k=1)}, "with no skew"),
        ({"intrinsics": K @ POSE[:3]}, r"shape \(3, 4\); give the 3 x 3 matrix K"),
        ({"width": 320.5}, r"width is 320\.5; give a whole number"),
        ({"convention": "colmap"}, "opencv"),
    ],
)
def test_what_is_no_camera_gets_its_remedy(changes, words):
    arguments = {"intrinsics": K, "width": 320, "height": 240, "camera_to_world": POSE}
    with pytest.raises((ValueError, TypeError), match=words):
        Camera.from_intrinsics(**arguments | changes)


def test_errors_of_set_camera_use_pythons_names():
    viewer = headless()
    transposed = Camera(POSE.T, 1, 1, 0, 0, 2, 2)
    with pytest.raises(ValueError, match=r"pass view\.T"):
        viewer.set_camera(transposed)
    with pytest.raises(ValueError, match=r"pass view\.T"), viewer.frame() as frame:
        frame.set_camera(transposed)
    with pytest.raises(TypeError, match=r"is a ndarray; give a transom\.Camera"):
        viewer.set_camera(POSE)
    with pytest.raises(ValueError, match=r"target is \(1,\); give \(x, y, z\)"):
        viewer.set_camera(target=(1,))
    with pytest.raises(transom.Error, match="field_of_view is 200"):
        viewer.set_camera(field_of_view=200)
    with pytest.raises(transom.Error, match="fx -1, fy 1, width 2 and height 2"):
        viewer.set_camera(Camera(POSE, -1, 1, 0, 0, 2, 2))
