"""A layer with a transform or a clip must look like its data moved or cut by NumPy."""

import numpy as np
import pytest

from pictures import BACKGROUND
from ray_casting import (
    GREYS,
    HEIGHT,
    WIDTH,
    Eye,
    assert_alike,
    assert_shows,
    moved,
    nearest,
    random_pose,
)

EYE = Eye((1, 2, 4))
FAR = np.array([5e5, 0, 5.4e6])


@pytest.mark.parametrize("kind", ["points", "lines", "mesh", "arrows"])
def test_geometry_is_moved_and_then_cut(draw, kind):
    rng = np.random.default_rng(len(kind))
    pose, own = random_pose(rng), rng.uniform(-0.5, 0.5, (60, 1, 3))
    pose[:3, :3] *= 2
    own = (own + rng.uniform(-0.15, 0.15, (60, 3, 3))).reshape(-1, 3)
    world, vectors = moved(pose, own), rng.normal(size=own.shape)
    # Data that lies far off is brought to the origin, with all its digits.
    pose[:3, 3] -= pose[:3, :3] @ FAR
    clip = (0.1, 0, 0), (1, 0, 0)

    def picture(positions, vectors, scale, **options):
        arrays = (vectors, positions) if kind == "arrows" else (positions,)
        options |= {
            "points": {"radius": 0.1 / scale},
            "lines": {"pairs": True},
            "arrows": {"length": 0.2, "spacing": 0, "color": (1, 1, 1)},
        }.get(kind, {})
        return draw(EYE, kind, *arrays, **options)

    stays, cut = world[:, 0] <= 0.1, picture(own + FAR, vectors, 2, transform=pose, clip=clip)
    turned = vectors @ pose[:3, :3].T
    if kind in ("points", "arrows"):
        assert_alike(cut, picture(world[stays], turned[stays], 1))
    elif kind == "lines":
        other = world.reshape(-1, 2, 3)[:, ::-1].reshape(-1, 3)
        ends = np.where(
            stays[:, None],
            world,
            world + (other - world) * ((0.1 - world) / (other - world))[:, :1],
        )
        assert_alike(cut, picture(ends[stays | (other[:, 0] <= 0.1)], None, 1))
    else:
        corners = world.reshape(-1, 3, 3)
        to_weights = np.linalg.inv(np.swapaxes(corners - EYE.position, 1, 2))

        def depths_at(nudge):
            weights = np.einsum("tij,yxj->yxti", to_weights, EYE.rays(nudge))
            depths = 1 / weights.sum(-1)
            is_kept = EYE.position[0] + depths * EYE.rays(nudge)[..., :1] <= 0.1
            return np.where((weights >= 0).all(-1) & is_kept, depths, np.inf)

        hits = nearest(depths_at)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        lit = EYE.lit(255 * np.array([0.36, 0.62, 0.96]), normals[hits.index])
        assert_shows(cut, hits.over_background(lit), hits.is_sure, 2)


def test_a_face_that_lies_in_the_plane_stays_whole(draw):
    pose = random_pose(np.random.default_rng(1))
    x, y = np.meshgrid(np.linspace(-1, 1, 30), np.linspace(-1, 1, 30))
    sheet = moved(pose, np.stack([x, y, 0 * x], -1)).astype("f4")
    eye = Eye(moved(pose, np.array([1, 1, 3])))
    assert_alike(
        draw(eye, "mesh", sheet, clip=(pose[:3, 3], pose[:3, 2])), draw(eye, "mesh", sheet), 0
    )


@pytest.mark.parametrize("kind", ["surface", "volume", "image"])
def test_a_moved_grid_looks_the_same_from_a_moved_camera(draw, kind):
    values = np.random.default_rng(2).uniform(0, 255, (6, 7, 8) if kind == "volume" else (7, 8))
    box = np.array([(-1, -1, -1), (1, 1, 1)])[:, : 2 if kind == "image" else 3]
    turn = np.array([[0.6, 0, 0.8, 0], [0, 1, 0, 0], [-0.8, 0, 0.6, 0], [0, 0, 0, 1]])
    pose = np.diag([1e-6, 1e-6, 1e-6, 1]) @ turn
    pose[:3, 3] = 3, 4, 5
    still = draw(EYE, kind, values, box=box, transform=np.eye(4), **GREYS)
    eye = Eye(moved(pose, EYE.position), pose[:3, 3])
    assert_alike(draw(eye, kind, values, box=box, transform=pose, **GREYS), still)
    if kind != "image":
        assert_alike(still, draw(EYE, kind, values, box=box, **GREYS))
        return
    points = EYE.position + EYE.rays() * (-EYE.position[2] / EYE.rays()[..., 2:])
    cells = (points[..., :2] + 1) / 2 * (8, 7)
    column, row = np.moveaxis(np.clip(cells.astype(int), 0, (7, 6)), -1, 0)
    expected = np.where(
        (abs(points) < 1).all(-1)[..., None], values[row, column, None], BACKGROUND[:3]
    )
    assert_shows(still, expected, (abs(cells - cells.round()) > 0.01).all(-1))


@pytest.mark.parametrize("mode", ["ray_march", "maximum", "isosurface", "slices"])
def test_the_cut_through_a_volume_shows_its_voxels(draw, mode):
    values = np.random.default_rng(3).uniform(100, 255, (8, 8, 8))
    values[:, :, 4:] -= 100 if mode != "isosurface" else values[:, :, 4:]
    point, normal = np.array([0, 0.1, 0]), np.array([0.2, 0.3, 1])
    picture = draw(EYE, "volume", values, mode=mode, level=50, clip=(point, normal), **GREYS)
    depths = (point - EYE.position) @ normal / (EYE.rays() @ normal)
    cells = (EYE.position + EYE.rays() * depths[..., None] + 1) * 4
    is_cut = (abs(cells - 4) < 4).all(-1) & (abs(cells - cells.round()) > 0.01).all(-1)
    if mode == "isosurface":
        assert (picture[is_cut & (cells[..., 0] > 7)] == BACKGROUND).all()
        is_cut &= cells[..., 0] < 4
    assert is_cut.sum() > 0.05 * WIDTH * HEIGHT
    x, y, z = cells[is_cut].astype(int).T
    assert abs(picture[is_cut][:, :3] - values[z, y, x, None]).max() <= 1


def test_a_layer_follows_its_transform_from_frame_to_frame(viewer):
    for x in -1, 1:
        pose = np.array([x, 0, 0, 0, 0, 0, 1], "f4")
        layer = viewer.points("body", np.zeros((1, 3)), radius=0.3, transform=pose)
        EYE.place(viewer)
        drawn = np.argwhere((viewer.capture() != BACKGROUND).any(-1)).mean(0) + 0.5
        assert abs(drawn[::-1] - EYE.project(pose[:3])[:2]).max() < 0.5
    layer.remove()
