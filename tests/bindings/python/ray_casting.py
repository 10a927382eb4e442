"""A small ray caster in doubles, which says what a picture of solids must be."""

from dataclasses import dataclass

import numpy as np

from pictures import BACKGROUND

WIDTH, HEIGHT = 64, 48
#: A pixel's centre, and places round it that a rasteriser's rounding could put there instead.
NUDGES = ((0, 0), (0.01, 0.013), (-0.013, 0.01), (-0.01, -0.013), (0.013, -0.01))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class Eye:
    """A pinhole camera. Its rays advance by 1 along its axis, so a distance on one is a depth."""

    def __init__(self, position, target=(0, 0, 0), field_of_view=50):
        self.position, self.target = np.array(position, float), np.array(target, float)
        self.field_of_view = field_of_view
        self.focal = HEIGHT / 2 / np.tan(np.radians(field_of_view) / 2)
        back = unit(self.position - self.target)
        right = unit(np.cross((0, 1, 0), back))
        self.axes = np.array([right, np.cross(back, right), back])

    @classmethod
    def anywhere(cls, rng, distance=4):
        """Looks at the origin, from neither pole."""
        return cls(distance * unit(rng.normal(size=3) * (1, 0.4, 1)))

    def place(self, viewer):
        viewer.set_camera(
            position=self.position,
            target=self.target,
            up=(0, 1, 0),
            field_of_view=self.field_of_view,
            mode="orbit",
        )

    def through(self, x, y):
        right, up = (x - WIDTH / 2) / self.focal, (HEIGHT / 2 - y) / self.focal
        return np.stack([right, up, -np.ones_like(right)], -1) @ self.axes

    def rays(self, nudge=(0, 0)):
        y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
        return self.through(x + nudge[0], y + nudge[1])

    def unproject(self, x, y, depth):
        return self.position + self.through(x, y) * np.asarray(depth)[..., None]

    def project(self, points):
        """The x and y in pixels, and the depth."""
        x, y, z = np.moveaxis((points - self.position) @ self.axes.T, -1, 0)
        return WIDTH / 2 - self.focal * x / z, HEIGHT / 2 + self.focal * y / z, -z

    def lit(self, colors, normals):
        """Ambient, diffuse and specular light from above the camera's shoulder, on both sides."""
        seen, light = unit(normals) @ self.axes.T, unit(np.array([-0.3, 0.6, 1]))
        shine = (seen @ unit(light + np.array([0, 0, 1]))) ** 48
        diffuse = 0.3 + 0.7 * abs(seen @ light)
        return np.minimum(colors * diffuse[..., None] + 0.12 * 255 * shine[..., None], 255)


@dataclass
class Hits:
    """For each pixel."""

    #: The nearest solid, or -1.
    index: np.ndarray
    depth: np.ndarray
    #: Whether rounding cannot change `index`.
    is_sure: np.ndarray

    def over_background(self, colors):
        return np.where(self.index[..., None] >= 0, colors, BACKGROUND[:3])


def nearest(depths_at):
    """`depths_at(nudge)` gives (height, width, solids) depths, which are infinite for a miss."""
    hits = None
    for nudge in NUDGES:
        depths = depths_at(nudge)
        depth = depths.min(-1)
        index = np.where(np.isfinite(depth), depths.argmin(-1), -1)
        hits = hits or Hits(index, depth, np.ones(index.shape, bool))
        hits.is_sure &= index == hits.index
    return hits


def cast_at_triangles(eye, corners):
    """Also gives each pixel's weights for the three corners of its triangle."""
    to_weights = np.linalg.inv(np.swapaxes(corners - eye.position, 1, 2))

    def depths_at(nudge):
        first, second, third = (eye.rays(nudge) @ to_weights[:, row].T for row in range(3))
        is_inside = (first >= 0) & (second >= 0) & (third >= 0)
        depths = np.full(first.shape, np.inf)
        depths[is_inside] = 1 / (first[is_inside] + second[is_inside] + third[is_inside])
        return depths

    hits = nearest(depths_at)
    weights = np.einsum("yxij,yxj->yxi", to_weights[hits.index], eye.rays())
    return hits, weights / weights.sum(-1, keepdims=True)


def cast_at_spheres(eye, centres, radii):
    """Also gives each pixel's normal. From within a sphere, its inside is seen."""
    offsets = centres - eye.position

    def depths_at(nudge):
        rays = eye.rays(nudge)
        squares = (rays**2).sum(-1, keepdims=True)
        middle = rays @ offsets.T / squares
        left = middle**2 - ((offsets**2).sum(-1) - radii**2) / squares
        half = np.sqrt(np.maximum(left, 0))
        depths = np.where(middle > half, middle - half, middle + half)
        return np.where((left >= 0) & (depths > 0), depths, np.inf)

    hits = nearest(depths_at)
    depth = np.where(hits.index >= 0, hits.depth, 0)
    return hits, eye.rays() * depth[..., None] - offsets[hits.index]


def assert_shows(picture, expected, where=True, tolerance=1):
    """Compares red, green and blue, in levels of 255. `where` must leave out under a fifth."""
    where = np.broadcast_to(where, picture.shape[:2])
    assert where.mean() > 0.8
    errors = abs(picture[..., :3] - np.asarray(expected, float)).max(-1)
    wrong = np.argwhere(where & ~(errors <= tolerance))
    assert not len(wrong), f"by up to {errors[where].max():.1f}, at {wrong[:5].tolist()}"


#: With these options, a value from 0 to 255 is its own grey level.
GREYS = {"colormap": "grey", "range": (0, 255)}


def random_pose(rng, stretch=0.0):
    """A 4 x 4 matrix that turns and shifts, and with `stretch` also scales and shears."""
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    pose = np.eye(4)
    pose[:3, :3] = turn * np.linalg.det(turn) @ (np.eye(3) + rng.uniform(-stretch, stretch, (3, 3)))
    pose[:3, 3] = rng.uniform(-0.3, 0.3, 3)
    return pose


def moved(pose, points):
    return points @ pose[:3, :3].T + pose[:3, 3]


def assert_alike(picture, other, share=0.01, tolerance=2):
    """For two ways of drawing one thing, which rounding may set apart along its edges."""
    assert (other != BACKGROUND).any(-1).mean() > 0.03
    assert (abs(picture.astype(int) - other).max(-1) > tolerance).mean() <= share
