"""Quads, sheets, textures and instances, against a ray caster or the same triangles as one mesh."""

import numpy as np
import pytest

from pictures import BACKGROUND, headless
from ray_casting import (
    GREYS,
    HEIGHT,
    WIDTH,
    Eye,
    assert_alike,
    assert_shows,
    cast_at_triangles,
    moved,
    random_pose,
    unit,
)

FRONT = Eye((0, 0, 4))
SQUARE = np.array([(-1, 1, 0), (1, 1, 0), (1, -1, 0), (-1, -1, 0)], "f4") * 1.5
QUAD = np.array([[0, 1, 2, 3]])


def wavy_sheet(rng, rows, columns):
    x, y = np.meshgrid(np.linspace(-1.5, 1.5, columns), np.linspace(-1, 1, rows))
    return np.stack([x, y, 0.3 * np.sin(2 * x + y) + rng.uniform(0, 0.02, x.shape)], -1)


def quads_of(rows, columns):
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return first + np.array([0, 1, columns + 1, columns])


def triangles_of(quads):
    return quads[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3)


@pytest.mark.parametrize("shape", [(3, 5), (12, 17)])
def test_sheets_and_quads_have_a_colour_for_each_face(draw, shape):
    rng = np.random.default_rng(shape)
    eye, sheet, quads = Eye((1, 2, 3)), wavy_sheet(rng, *shape), quads_of(*shape)
    values = rng.uniform(0, 255, (shape[0] - 1, shape[1] - 1))
    corners = sheet.reshape(-1, 3)[triangles_of(quads)]
    hits, _ = cast_at_triangles(eye, corners)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    expected = hits.over_background(
        eye.lit(values.reshape(-1, 1)[hits.index // 2], normals[hits.index])
    )
    for arrays in (sheet, None, values), (sheet.reshape(-1, 3), quads, values.ravel()):
        picture = draw(eye, "mesh", *arrays, smooth=False, **GREYS)
        assert_shows(picture, expected, hits.is_sure, 1.5)


@pytest.mark.parametrize("unseen", [0, 200])
def test_a_quads_wireframe_has_no_diagonal_and_a_bad_quad_is_counted(draw, unseen):
    quads = np.vstack([QUAD, np.tile([0, 1, 2, 9], (unseen, 1))])
    is_drawn = (draw(FRONT, "mesh", SQUARE * 0.98, quads, wireframe="only") != BACKGROUND).any(-1)
    assert is_drawn.sum() > 100
    assert not is_drawn[8:-8, 16:-16].any()
    assert draw.stats.left_out == unseen


def test_values_are_interpolated_and_not_their_colours(draw):
    table = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    picture = draw(FRONT, "mesh", SQUARE, QUAD, np.array([0.0, 1, 1, 0]), colormap=table)
    assert picture[HEIGHT // 2, WIDTH // 2, :3].argmax() == 1


def test_given_normals_light_the_mesh_through_its_transform(draw):
    pose = np.diag([1.0, 0.5, 3, 1])
    normal = np.array([0.3, 0.2, 1])
    picture = draw(
        FRONT,
        "mesh",
        SQUARE,
        QUAD,
        (0.8, 0.8, 0.8),
        normals=np.tile(1e-8 * normal, (4, 1)),
        transform=pose,
    )
    expected = FRONT.lit(np.full(3, 204), normal / np.diag(pose)[:3])
    assert abs(picture[HEIGHT // 2, WIDTH // 2, :3] - expected).max() <= 1


def test_a_texture_is_interpolated_when_enlarged_and_averaged_when_shrunk(draw):
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], "f4")
    texture = np.random.default_rng(2).integers(0, 256, (5, 6, 3), np.uint8)
    picture = draw(FRONT, "mesh", SQUARE, QUAD, texture=texture, uvs=uvs)
    hits, weights = cast_at_triangles(FRONT, SQUARE[triangles_of(QUAD)].astype(float))
    uv = np.einsum("yxi,yxic->yxc", weights, uvs[triangles_of(QUAD)][hits.index])
    at = np.clip(uv * (6, 5) - 0.5, 0, (5, 4))
    across, down = (np.maximum(1 - abs(at[..., [k]] - np.arange(6 - k)), 0) for k in (0, 1))
    colors = np.einsum("yxi,yxj,jic->yxc", across, down, texture)
    expected = hits.over_background(FRONT.lit(colors, np.array([0, 0, 1.0])))
    assert_shows(picture, expected, hits.is_sure, 1.5)

    stripes = np.zeros((8, 240, 3), np.uint8)
    stripes[:, ::2] = 255
    middle = draw(FRONT, "mesh", SQUARE, QUAD, texture=stripes, uvs=uvs)[10:-10, 18:-18, 0]
    assert abs(middle - FRONT.lit(np.array([127.5]), np.array([0, 0, 1.0]))).max() < 30


def matrix_of(quaternion):
    *axis, w = unit(quaternion)
    crossing = np.cross(np.eye(3), axis)
    return np.eye(3) + 2 * w * crossing + 2 * crossing @ crossing


@pytest.mark.parametrize("form", ["4 x 4", "3 x 4", "seven", "wxyz"])
def test_instances_look_like_their_triangles_as_one_mesh(draw, form):
    rng = np.random.default_rng(len(form))
    far = np.array([4e5, 0, 5e6])
    eye = Eye(far + np.array([1, 2, 4]), far)
    body, quads = 0.3 * wavy_sheet(rng, 4, 5).reshape(-1, 3), quads_of(4, 5)
    places, turns = far + rng.uniform(-1, 1, (9, 3)), rng.normal(size=(9, 4))
    poses = np.array([random_pose(rng, 0.3) for _ in places])
    poses[:, :3, 3] = places
    if "x 4" not in form:
        poses[:, :3, :3] = [matrix_of(turn) for turn in turns]
    options = {
        "4 x 4": {"instances": poses},
        "3 x 4": {"instances": poses[:, :3]},
        "seven": {"instances": np.hstack([places, turns])},
        "wxyz": {"instances": (places, np.roll(turns, 1, 1)), "quaternion_order": "wxyz"},
    }[form]
    values = rng.uniform(50, 255, 9)
    picture = draw(eye, "mesh", body, quads, values, smooth=False, **options, **GREYS)
    whole = np.vstack([moved(pose, body) for pose in poses])
    all_quads = np.vstack([quads + k * len(body) for k in range(9)])
    expected = draw(eye, "mesh", whole, all_quads, values.repeat(len(quads)), smooth=False, **GREYS)
    assert_alike(picture, expected, 0.003)


def test_the_camera_frames_all_instances_and_bad_poses_are_counted(viewer):
    poses = np.tile(np.eye(4), (4, 1, 1))
    poses[:, 0, 3] = 100, 140, np.nan, 0
    poses[3, 3, 0] = 500
    with type(viewer)(width=WIDTH, height=HEIGHT, headless=True, ui=False) as own:
        layer = own.mesh("bodies", SQUARE * 3, QUAD, instances=poses)
        columns = np.flatnonzero((own.capture() != BACKGROUND).any((0, 2)))
        assert layer.stats().left_out == 2
    assert 0 < columns[0] < 0.3 * WIDTH
    assert 0.7 * WIDTH < columns[-1] < WIDTH - 1


@pytest.mark.parametrize("offset, stray", [(0, -1e6), (1e9, 0), (1.5e11, 0), (1e9, 3e7)])
def test_instances_are_framed_alike_far_away_and_beside_a_stray(offset, stray):
    places = np.random.default_rng(4).uniform(-6, 6, (200, 3))
    places[77] = 0
    shifted = places + offset
    shifted[77, 1] += stray
    covered = []
    for each in places, shifted:
        with headless(WIDTH, HEIGHT) as own:
            layer = own.mesh("bodies", SQUARE, QUAD, instances=each)
            covered.append((own.capture() != BACKGROUND).any(-1))
            outside = layer.stats().outside
    assert outside == (stray != 0)
    assert covered[0].mean() > 0.1
    assert (covered[0] != covered[1]).mean() < 0.003
