"""Scenes whose data can be dealt out to ranks. Each is drawn from a `Share` of the same numbers."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

SCENES = {}


@dataclass
class Share:
    """Of so many parts. With `index` None, a rank has no data."""

    index: int | None = 0
    parts: int = 1

    def span(self, count, index=None, parts=None):
        """The parts are of unequal lengths."""
        index, parts = self.index if index is None else index, parts or self.parts
        return [round(count * (each / parts) ** 1.2) for each in (index, index + 1)]

    def rows(self, *arrays):
        first, last = (0, 0) if self.index is None else self.span(len(arrays[0]))
        return [array[first:last] for array in arrays]

    def block(self, array, axes, is_on_nodes=False, step=1):
        """A block of a grid, with its box. Neighbours share nodes, which is one ghost layer."""
        if self.index is None:
            return array[(slice(0),) * axes], None
        cuts = [1] * axes
        for turn, prime in enumerate(_primes_of(self.parts)):
            cuts[-1 - turn % axes] *= prime
        place = list(product(*map(range, cuts)))[self.index]
        counts = [count - is_on_nodes for count in array.shape[:axes]]
        spans = [self.span(*each) for each in zip(counts, place, cuts, strict=True)]
        block = array[tuple(slice(first, last + is_on_nodes) for first, last in spans)]
        low, high = (tuple(step * span[end] for span in reversed(spans)) for end in (0, 1))
        return block, (low, high)


def _primes_of(number):
    for prime in range(2, number + 1):
        while number % prime == 0:
            number //= prime
            yield prime


def scene(draw):
    SCENES[draw.__name__] = draw
    return draw


def wave(*shape):
    """Smooth, and with its extremes in one corner."""
    axes = np.meshgrid(*(np.linspace(0, 1, count) for count in shape), indexing="ij")
    return (np.prod([np.sin(5 * axis + 1) for axis in axes], 0) + sum(axes)).astype(np.float32)


def cloud(count, axes=3, seed=1):
    return np.random.default_rng(seed).normal(size=(count, axes)).astype(np.float32)


@scene
def image(viewer, share):
    values, box = share.block(wave(23, 31), 2)
    return [viewer.image("image", values, box=box)]


@scene
def shrunk_image_with_percentiles_and_nans(viewer, share):
    whole = wave(300, 400).astype(np.float64)
    whole[250, 333] = whole[40, 60] = np.nan
    values, box = share.block(whole, 2)
    return [viewer.image("shrunk", values, box=box, range=("5%", "90%"))]


@scene
def nans_are_rare_or_common_in_the_whole(viewer, share):
    rare, common = wave(600, 700), wave(600, 700)
    rare[:400, 9] = common[:50, 9] = common[500:, 600:] = np.nan
    (rare, box), (common, _) = share.block(rare, 2), share.block(common, 2)
    return [viewer.image("rare", rare, box=box), viewer.image("common", common, box=box, panel=1)]


@scene
def batch_of_one_rank(viewer, share):
    pictures = np.abs(cloud(5 * 7 * 7)).reshape(5, 7, 7, 3)
    return [viewer.image("batch", pictures if share.index == 0 else pictures[:0])]


@scene
def shrunk_noise(viewer, share):
    values, box = share.block(np.sign(cloud(1301, 1103)), 2)
    return [viewer.image("noise", values, box=box)]


@scene
def thin_lines_on_the_borders(viewer, share):
    """The first or last column of each part is bright, as after a faulty halo exchange."""
    # A pixel has three columns, and so just one tile.
    whole = np.zeros((399, 480, 3), np.uint8)
    for parts in range(2, 9):
        for index in range(1, parts):
            whole[:, Share(index, parts).span(480)[0] - index % 2] = 255
    values, box = share.block(whole, 2)
    return [
        viewer.image("plain", values, box=box),
        viewer.image("field", values, box=box, transform=np.eye(4), panel=1),
    ]


@scene
def contours_and_arrows(viewer, share):
    values, box = share.block(wave(25, 33), 2, True)
    vectors = np.stack([wave(24, 32), wave(32, 24).T - 1], -1)
    field, cells = share.block(vectors, 2)
    on_nodes, nodes = share.block(vectors, 2, True)
    return [
        viewer.image("nodes", values, box=box, values_on="nodes", contours=6),
        viewer.arrows("field", field, box=cells, color=(1, 1, 1), spacing=12),
        viewer.arrows("on", on_nodes, box=nodes, values_on="nodes", spacing=12, panel=1),
    ]


@scene
def points_in_two_layers(viewer, share):
    positions, more = share.rows(cloud(900, 2), cloud(900, 2, 2))
    return [
        viewer.points("under", positions, positions[:, 0]),
        viewer.points("over", more, (1, 0.5, 0), opacity=0.5),
    ]


@scene
def spheres_and_lines(viewer, share):
    positions, ends = share.rows(cloud(300), cloud(240, 3, 2).reshape(40, 6, 3))
    return [
        viewer.points("spheres", positions, positions[:, 1], 0.1 + np.abs(positions[:, 0]) / 10),
        viewer.lines("lines", ends, (1, 1, 1)),
    ]


@scene
def density(viewer, share):
    (positions,) = share.rows(cloud(50_000, 2))
    return [
        viewer.points("counted", positions, style="density"),
        viewer.points("colored", positions, positions[:, 0], style="density", panel=1),
    ]


@scene
def scattered_arrows(viewer, share):
    positions, vectors = share.rows(cloud(2000), cloud(2000, 3, 2))
    return [viewer.arrows("scattered", vectors, positions, spacing=10)]


@scene
def mesh_cells_and_instances(viewer, share):
    corners = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    faces = np.int32([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    (places,) = share.rows(2 * cloud(24))
    nodes = (places[:, None] + corners).reshape(-1, 3)
    tetrahedra = np.arange(len(nodes), dtype=np.int32).reshape(-1, 4)
    return [
        viewer.mesh("mesh", nodes, tetrahedra[:, faces].reshape(-1, 3)[::2], nodes[:, 0]),
        viewer.cells("cells", nodes + 1, tetrahedra, places[:, 2], color_on="cells"),
        viewer.mesh("bodies", corners, faces, (1, 0, 0), instances=places - 1),
    ]


@scene
def surface(viewer, share):
    heights, box = share.block(wave(41, 49), 2, True)
    ticks = [np.arange(*ends, dtype=np.float32) for ends in _ends_of(box)]
    return [viewer.surface("surface", heights, coordinates=ticks)]


def _ends_of(box):
    return [(low, high + 1) for low, high in zip(*box, strict=True)] if box else [(0, 0)] * 2


def _volume(viewer, share, **options):
    values, box = share.block(wave(17, 19, 21), 3, True)
    return viewer.volume("volume", values, box=box, values_on="nodes", **options)


@scene
def ray_march_round_points(viewer, share):
    (positions,) = share.rows(4 * cloud(60) + 9)
    return [_volume(viewer, share, density=4), viewer.points("in", positions, (1, 0, 0), 1.0)]


@scene
def maximum(viewer, share):
    return [_volume(viewer, share, mode="maximum")]


@scene
def isosurface(viewer, share):
    return [_volume(viewer, share, mode="isosurface")]


@scene
def slices(viewer, share):
    return [_volume(viewer, share, mode="slices", slices=(0.31, 0.5, 0.77))]


@scene
def volumes_placed_by_transforms(viewer, share):
    values, box = share.block(wave(17, 19, 21), 3, True)
    low, high = np.float64(box or [(0, 0, 0), (1, 1, 1)])
    transform = np.diag([1.0, 2, 1, 1])
    transform[:3, 3] = low * (1, 2, 1)
    options = {"box": ((0, 0, 0), tuple(high - low)), "values_on": "nodes", "transform": transform}
    return [
        viewer.volume("marched", values, density=1, **options),
        viewer.volume("cut", values, mode="slices", slices=(0.31, 0.5, 0.77), panel=1, **options),
    ]


@scene
def image_behind_points(viewer, share):
    # With prime sides, no pixel has its centre on the edge of a cell.
    values, box = share.block(wave(23, 31), 2)
    (positions,) = share.rows(cloud(60))
    return [viewer.image("behind", values, box=box), viewer.points("in", positions, (1, 0, 0))]


@scene
def translucent_blocks(viewer, share):
    """Parallel panes, each of which is a convex block."""
    square = np.float32([[0, 0, 0], [3, 0, 0], [3, 3, 0], [0, 3, 0]])
    (offsets,) = share.rows(np.float32([[0.2, -0.1, 0.5]]) * np.arange(7)[:, None, None])
    corners = (offsets + square).reshape(-1, 3)
    colors = np.concatenate([np.abs(np.sin(3 * corners)), np.full_like(corners[:, :1], 0.4)], 1)
    return [viewer.mesh("panes", corners, np.arange(len(corners)).reshape(-1, 4), colors)]


@scene
def splats(viewer, share):
    model = cloud(500), cloud(500, 4), 0.2 * np.abs(cloud(500, 3, 2)), np.full(500, 0.6)
    arrays = share.rows(*model, cloud(2000, 3, 3).reshape(500, 4, 3))
    return [
        viewer.splats("splats", *arrays),
        viewer.splats("solids", *arrays, style="ellipsoids", panel=1),
    ]


def hexahedra(share):
    """A block's nodes, which lie at whole numbers, and its cells."""
    nodes, _ = share.block(np.stack(np.mgrid[:7, :6, :5][::-1], -1), 3, True)
    numbers = np.arange(nodes.size // 3, dtype=np.int32).reshape(nodes.shape[:3])
    low, high = slice(-1), slice(1, None)
    face = (low, low), (low, high), (high, high), (high, low)
    cells = np.stack([numbers[z, y, x].ravel() for z in (low, high) for y, x in face], -1)
    return nodes.reshape(-1, 3), cells


@scene
def translucent_cells(viewer, share):
    """Each rank numbers its nodes in its own way, and rounds them differently."""
    nodes, cells = hexahedra(share)
    random = np.random.default_rng(share.index)
    order = random.permutation(len(nodes))
    places, shuffled = nodes[order] + 1e-7 * random.random(nodes.shape), np.argsort(order)[cells]
    # Six round each cube's diagonal.
    fan = [[0, 6, *pair] for pair in pairwise([1, 2, 3, 7, 4, 5, 1])]
    options = {"color_on": "nodes", "opacity": 0.4}
    return [
        viewer.cells("bricks", places, shuffled, places[:, 1].round(), **options),
        viewer.cells("fans", nodes, cells[:, fan].reshape(-1, 4), nodes[:, 0], panel=1, **options),
    ]


@scene
def translucent_cells_at_an_axis_and_a_wall(viewer, share):
    nodes, cells = hexahedra(share)
    # Two parts meet across the first of these.
    cut, angle, other = nodes.T / [[4], [4], [6]]

    def wedge(radius, height):
        return np.stack([radius * np.cos(angle), radius * np.sin(angle), height], -1) + 300

    # Floats cannot tell the first layers apart.
    radii = np.array([0, 1e-8, 2e-8, 3e-8, 1]) + 1
    return [
        viewer.cells("axis", wedge(other, cut), cells, opacity=0.3),
        viewer.cells("wall", wedge(radii[nodes[:, 0]], other), cells, opacity=0.3, panel=1),
    ]


@scene
def clipped_cells_far_from_the_origin(viewer, share):
    nodes, cells = hexahedra(share)
    nodes = nodes + 1e9
    clip = (1e9 + 2.4,) * 3, (1, 0.7, 0.5)
    return [viewer.cells("cells", nodes, cells, nodes[:, 1] - 1e9, color_on="nodes", clip=clip)]


@scene
def own_shader(viewer, share):
    (centres,) = share.rows(cloud(9, 2) / 5 + 0.5)
    discs = """
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    readonly buffer Centres { vec2 centres[]; };
    void main() {
        for (uint at = centres.length(); at > 0; --at) {
            if (distance(uv, centres[at - 1]) < 0.1) {
                color = vec4(centres[at - 1], 1, 1);
                return;
            }
        }
        discard;
    }"""
    return [viewer.shader("discs", discs, {"centres": centres})]


@scene
def cameras(viewer, share):
    poses = np.tile(np.eye(4, dtype=np.float32), (12, 1, 1))
    poses[:, :3, 3] = cloud(12)
    (poses,) = share.rows(poses)
    return [viewer.cameras("cameras", poses, np.float32([40, 40, 20, 15]), 40, 30)]


@scene
def charts(viewer, share):
    (values,) = share.rows(np.cumsum(cloud(5000, 1)))
    return [viewer.curve("curve", values), viewer.histogram("histogram", values, panel=1)]
