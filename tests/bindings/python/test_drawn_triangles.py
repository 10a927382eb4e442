"""Meshes and surfaces against a ray caster. Over 96 triangles in this picture are splatted."""

import itertools

import numpy as np
import pytest

from ray_casting import HEIGHT, WIDTH, Eye, assert_shows, cast_at_triangles, unit

INK = np.array([204, 153, 102], np.uint8)


@pytest.fixture
def show(viewer):
    """Draws one layer, and gives its picture."""

    def show(eye, kind, *arrays, **options):
        layer = getattr(viewer, kind)(kind, *arrays, **options)
        eye.place(viewer)
        picture = viewer.capture()
        layer.remove()
        return picture

    return show


def show_mesh(show, eye, vertices, faces, colors=INK, **options):
    colors = np.broadcast_to(colors, vertices.shape).copy()
    return show(eye, "mesh", vertices.astype("f4"), faces.astype("i4"), colors, **options)


def normals_of(corners):
    return unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def grid_faces(rows, columns):
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.vstack(
        [first + np.array([0, 1, columns]), first + np.array([columns + 1, columns, 1])]
    )


def as_soup(vertices, faces):
    return vertices[faces].reshape(-1, 3), np.arange(faces.size).reshape(-1, 3)


def welded(vertices, faces):
    vertices, places = np.unique(vertices.round(6) + 0.0, axis=0, return_inverse=True)
    return vertices, places.ravel()[faces]


def every_form(rng, vertices, faces):
    """The same solid, with vertices shared or not, and triangles in any order and winding."""
    shuffled = rng.permuted(rng.permutation(faces), axis=1)
    return welded(vertices, faces), (vertices, shuffled), as_soup(vertices, shuffled)


def cube(rng, cuts, jitter=0.3):
    """Each face is a grid of its own, whose inner vertices are out of line."""
    steps = np.linspace(-1, 1, cuts + 1)
    sides = []
    for axis, side in itertools.product(range(3), (-1, 1)):
        grid = np.stack(np.meshgrid(steps, steps, [side]), -1)[:, :, 0]
        grid[1:-1, 1:-1, :2] += rng.uniform(-jitter, jitter, (cuts - 1, cuts - 1, 2)) / cuts
        sides.append(np.roll(grid.reshape(-1, 3), axis, -1))
    faces = [grid_faces(cuts + 1, cuts + 1) + side * len(sides[0]) for side in range(6)]
    return np.vstack(sides), np.vstack(faces)


def assert_shows_flat_faces(picture, eye, corners, colors=INK):
    hits, weights = cast_at_triangles(eye, corners)
    colors = np.broadcast_to(colors, corners.shape)[hits.index]
    paint = np.einsum("yxi,yxic->yxc", weights, colors)
    expected = hits.over_background(eye.lit(paint, normals_of(corners)[hits.index]))
    assert_shows(picture, expected, hits.is_sure, 1.5)
    return hits


@pytest.mark.parametrize(("seed", "small", "unseen"), [(0, 30, 0), (1, 500, 0), (2, 500, 9000)])
def test_small_and_large_triangles_cut_into_each_other(show, seed, small, unseen):
    rng = np.random.default_rng(seed)
    eye = Eye.anywhere(rng)
    reach = np.r_[rng.uniform(0.5, 4, small), rng.uniform(8, 40, 8)][:, None]
    x, y = (
        rng.uniform(0, side, reach.shape) + reach * rng.uniform(-1, 1, (len(reach), 3))
        for side in (WIDTH, HEIGHT)
    )
    depths = rng.uniform(3, 5, reach.shape) + reach * rng.uniform(-0.05, 0.05, x.shape)
    # The last is a floor that reaches behind the camera.
    floor = eye.position + np.array([[-9, -1, -9], [9, -1.5, -9], [0, -0.8, 3]]) @ eye.axes
    corners = np.vstack([eye.unproject(x, y, depths), floor[None]]).astype("f4").astype(float)
    colors = rng.integers(40, 256, corners.shape, np.uint8)
    # A small triangle has one colour, as rounding its corners would shift a gradient.
    colors[:small] = colors[:small, :1]

    behind = eye.position + 5 * eye.axes[2] + rng.uniform(-1, 1, (unseen, 3, 3))
    vertices = np.vstack([corners, behind]).reshape(-1, 3)
    faces = rng.permutation(np.arange(len(vertices)).reshape(-1, 3))
    picture = show_mesh(show, eye, vertices, faces, np.resize(colors, vertices.shape))
    hits = assert_shows_flat_faces(picture, eye, corners, colors)
    assert len(np.unique(hits.index)) > small / 4


def test_no_crack_opens_between_small_and_large_triangles(show):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        eye = Eye.anywhere(rng)
        # Every other sheet has its corners on pixels' centres, where only a rule decides.
        x, y = (np.cumsum(rng.choice([1, 1, 1, 2, 3, 40], 60)) - 44.5 for _ in range(2))
        x, y = np.meshgrid(x, y) + seed % 2 * rng.uniform(-0.2, 0.2, (2, 60, 60))
        vertices = eye.unproject(x, y, 4 + x / 300).reshape(-1, 3)
        red = np.array([255, 0, 0], np.uint8)
        assert (show_mesh(show, eye, vertices, grid_faces(60, 60), red)[..., 0] > 70).all()


@pytest.mark.parametrize("cuts", [1, 2, 5])
def test_a_cubes_faces_are_flat(show, cuts):
    rng = np.random.default_rng(cuts)
    eye = Eye((2.4, 2.1, 3))
    vertices, faces = cube(rng, cuts)
    for form in every_form(rng, vertices, faces):
        assert_shows_flat_faces(show_mesh(show, eye, *form), eye, vertices[faces])


def test_a_sphere_is_smooth(show):
    rng = np.random.default_rng(0)
    eye = Eye.anywhere(rng, 2.6)
    vertices, faces = welded(*cube(rng, 6, jitter=0))
    vertices = unit(vertices)
    hits, weights = cast_at_triangles(eye, vertices[faces])
    normals = np.einsum("yxi,yxic->yxc", weights, vertices[faces][hits.index])
    expected = hits.over_background(eye.lit(INK, normals))
    pictures = [show_mesh(show, eye, *form) for form in every_form(rng, vertices, faces)]
    for picture in pictures:
        # Means of so few faces' normals are not quite the sphere's, which shows in the highlight.
        assert_shows(picture, expected, hits.is_sure, 9)
        assert_shows(picture, pictures[0][..., :3], hits.is_sure)
    facets = eye.lit(INK, normals_of(vertices[faces])[hits.index])
    assert abs(hits.over_background(facets) - expected).max() > 2 * 9


@pytest.mark.parametrize("fold", [20, 60, 100])
def test_a_fold_is_sharp_if_it_exceeds_the_crease_angle(show, fold):
    eye = Eye((0.3, 3.5, 1))
    x, z = np.meshgrid(np.linspace(-1, 1, 3), np.linspace(-1, 1, 3))
    heights = -abs(x) * np.tan(np.radians(fold / 2))
    vertices, faces = np.stack([x, heights, z], -1).reshape(-1, 3), grid_faces(3, 3)
    hits, weights = cast_at_triangles(eye, vertices[faces])
    # Along the ridge the two sides' normals meet in the vertical.
    normals = unit(np.stack([np.sign(x) * np.tan(np.radians(fold / 2)), x * 0 + 1, x * 0], -1))
    normals = np.einsum("yxi,yxic->yxc", weights, normals.reshape(-1, 3)[faces][hits.index])
    rounded = hits.over_background(eye.lit(INK, normals))
    for form in every_form(np.random.default_rng(fold), vertices, faces):
        sharp = show_mesh(show, eye, *form, crease_angle=fold - 2)
        assert_shows_flat_faces(sharp, eye, vertices[faces])
        assert_shows(show_mesh(show, eye, *form, crease_angle=fold + 2), rounded, hits.is_sure, 1.5)


def test_a_fan_of_very_many_triangles_is_flat(show):
    eye = Eye((0.3, 3.5, 1))
    turn = np.linspace(0, 2 * np.pi, 100_000, endpoint=False)
    rim = np.stack([np.cos(turn), 0 * turn, np.sin(turn)], -1)
    each = np.arange(len(rim))
    faces = np.stack([0 * each, each + 1, (each + 1) % len(rim) + 1], -1)
    picture = show_mesh(show, eye, np.vstack([(0, 0, 0), rim]), faces)
    rays = eye.rays()
    is_inside = np.linalg.norm(eye.position - rays * 3.5 / rays[..., 1:2], axis=-1) < 0.95
    assert abs(picture[is_inside, :3] - eye.lit(INK, np.array([[0, 1.0, 0]]))).max() <= 1.5


def show_surface(show, eye, heights, **options):
    """Heights from 0 to 1 over a square of 3 x 3. Also gives the corners of its triangles."""
    options |= {"box": ((-1.5, 0, -1.5), (1.5, 1, 1.5)), "range": (0, 1), "colormap": "grey"}
    picture = show(eye, "surface", heights.astype("f4"), **options)
    x, z = np.meshgrid(*(np.linspace(-1.5, 1.5, side) for side in heights.shape[::-1]))
    return picture, np.stack([x, heights, z], -1).reshape(-1, 3)[grid_faces(*heights.shape)]


def test_a_rough_surface_hides_itself(show):
    for seed in range(2):
        rng = np.random.default_rng(seed)
        # From this near, triangles are of all sizes.
        eye = Eye((rng.uniform(-1, 1), 1.3, 1.7), (0, 0.5, 0))
        heights = rng.uniform(0.5, 0.8, (17, 21))
        picture, corners = show_surface(show, eye, heights, crease_angle=0.001)
        assert_shows_flat_faces(picture, eye, corners, 255 * corners[..., 1:2])


def test_a_surface_is_smooth_but_for_its_creases(show):
    eye = Eye((0.5, 3.5, 1.5), (0, 0.5, 0))
    x, z = np.meshgrid(np.linspace(-1.5, 1.5, 21), np.linspace(-1.5, 1.5, 17))
    picture, corners = show_surface(show, eye, 0.9 - 0.45 * abs(x) + 0.1 * np.cos(z * np.pi / 1.5))
    hits, weights = cast_at_triangles(eye, corners)
    x, y, z = np.einsum("yxi,yxic->cyx", weights, corners[hits.index])
    normals = np.stack([0.45 * np.sign(x), x * 0 + 1, np.pi / 15 * np.sin(z * np.pi / 1.5)], -1)
    expected = hits.over_background(eye.lit(255 * y[..., None], normals))
    # The first and the last row have a neighbour on one side only.
    assert_shows(picture, expected, hits.is_sure & ((abs(z) < 1.3) | (hits.index < 0)), 3)
