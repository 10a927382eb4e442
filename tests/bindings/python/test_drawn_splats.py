"""Splats' pixels against a reference. The CUDA machine's Vulkan device takes a GPU's paths."""

from dataclasses import replace

import numpy as np
import pytest

import transom
from pictures import BACKGROUND, headless
from ray_casting import HEIGHT, WIDTH, Eye, assert_shows, cast_at_triangles, random_pose
from splatting import Model, blend, footprints, layers_of, lens_of, render

on_both = pytest.mark.machines("real-host", "cuda")
FRONT = Eye((0, 0, 4))
# Rounding can put an alpha on the other side of 1/255, which is one more level.
LEVELS = 2


@on_both
def test_random_scenes_from_outside_and_inside(draw):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        model = Model.random(rng, int(rng.integers(100, 700)), 16)
        eye = Eye.anywhere(rng, 4 if seed < 4 else 0.7)
        picture = draw(eye, "splats", *model.arrays())
        assert_shows(picture, render(model, eye), tolerance=LEVELS)
        # One rounding is off by a quarter of a level on average, and blending has two.
        assert abs(picture[..., :3] - render(model, eye)).mean() < 0.25 * np.sqrt(2)


@pytest.mark.parametrize("harmonics", [None, 1, 4, 9])
def test_colours_and_each_degree(draw, harmonics):
    model = Model.random(np.random.default_rng(7), 200, harmonics)
    model.colors *= 1.5
    assert_shows(draw(FRONT, "splats", *model.arrays()), render(model, FRONT), tolerance=LEVELS)


def test_raw_parameters_of_an_antialiased_model(draw):
    model = Model.random(np.random.default_rng(8), 300, 16, size=0.04)
    model.scales[:20, 1], model.opacities[20:30], model.opacities[30:40] = 0, 1, 0
    means, quats, scales, opacities, colors = model.arrays()
    with np.errstate(divide="ignore"):
        raw = means, quats, np.log(scales), np.log(opacities / (1 - opacities))[:, None]
    options = {"log_scales": True, "logit_opacities": True, "antialiased": True}
    picture = draw(FRONT, "splats", *raw, colors[:, :1], colors[:, 1:], **options)
    assert_shows(picture, render(model, FRONT, antialiased=True), tolerance=LEVELS)
    assert (draw.stats.nans, draw.stats.infinities) == (0, 0)

    picture = draw(FRONT, "splats", *raw, colors[:, 0], colors[:, 1:1], **options)
    first = replace(model, colors=model.colors[:, :1])
    assert_shows(picture, render(first, FRONT, antialiased=True), tolerance=LEVELS)


@pytest.mark.parametrize("count", [3, 700])
def test_raw_parameters_without_their_options_are_the_layers_error(viewer, count):
    model = Model.random(np.random.default_rng(23), count)
    FRONT.place(viewer)
    for wrong, option in (("scales", "log_scales"), ("opacities", "logit_opacities")):
        raw = replace(model, **{wrong: np.log(getattr(model, wrong))})
        layer = viewer.splats("splats", *raw.arrays())
        assert (viewer.capture() == BACKGROUND).all()
        assert option in layer.error
    # Without an activation, training gives some scales a sign, which does not count.
    model.scales[::3] *= -1
    viewer.splats("splats", *model.arrays())
    assert_shows(viewer.capture(), render(model, FRONT), tolerance=LEVELS)
    layer.remove()


def test_scalars_go_through_the_colormap(draw):
    model = Model.random(np.random.default_rng(9), 200)
    values = model.colors[:, 0] = model.colors[:, 1] = model.colors[:, 2]
    values[:2] = 0, 1
    model.colors = np.repeat(values[:, None], 3, 1)
    picture = draw(FRONT, "splats", *model.arrays()[:4], 7 + 2 * values, colormap="grey")
    assert_shows(picture, render(model, FRONT), tolerance=LEVELS)
    assert (draw.stats.min, draw.stats.max) == (7, 9)


@pytest.mark.parametrize(("unit", "origin"), [(1, 6.4e6), (1e-9, 0), (1e12, 1e15)])
def test_doubles_at_any_place_and_scale(draw, unit, origin):
    model = Model.random(np.random.default_rng(10), 200, 4)
    moved = replace(model, means=origin + unit * model.means, scales=unit * model.scales)
    eye = Eye(origin + unit * FRONT.position, [origin] * 3)
    assert_shows(draw(eye, "splats", *moved.arrays("f8")), render(model, FRONT), tolerance=LEVELS)


def test_a_transform_turns_the_harmonics_too_and_a_clip_goes_by_means(draw):
    rng = np.random.default_rng(11)
    model, pose = Model.random(rng, 300, 16), random_pose(rng, 0.3)
    picture = draw(
        FRONT, "splats", *model.arrays(), transform=pose, clip=((0, 0, 0), (1, 0, 1)), opacity=0.7
    )
    kept = model[(model.means @ pose[:3, :3].T + pose[:3, 3]) @ (1, 0, 1) < 0]
    kept.opacities *= 0.7
    eye = (np.linalg.inv(pose) @ [*FRONT.position, 1])[:3]
    expected = blend(layers_of(kept, eye, lens_of(FRONT), transform=pose))
    assert_shows(picture, expected, tolerance=LEVELS)


@pytest.mark.parametrize("orthographic", [False, True])
def test_every_intrinsic_counts(orthographic):
    model = Model.random(np.random.default_rng(12), 200)
    view = lens_of(Eye((2, 1, 3)))[0]
    fx, fy = (11, 14) if orthographic else (41, 55)
    with headless(75, 41) as viewer:
        viewer.splats("splats", *model.arrays())
        viewer.set_camera(
            transom.Camera(view, fx, fy, 30, 25, 75, 41, "opencv", orthographic=orthographic)
        )
        lens = view, (fx, fy), (30.5, 25.5), (75, 41)
        expected = blend(layers_of(model, None, lens, orthographic=orthographic))
        assert_shows(viewer.capture(), expected, tolerance=LEVELS)


def test_the_count_may_change_in_every_frame(viewer):
    model = Model.random(np.random.default_rng(13), 5000, 16, size=0.02)
    FRONT.place(viewer)
    for count in (300, 0, 1, 3, 4, 16, 257, 5000, 2):
        layer = viewer.splats("splats", *model[:count].arrays())
        expected = np.broadcast_to(render(model[:count], FRONT), (HEIGHT, WIDTH, 3))
        assert_shows(viewer.capture(), expected, tolerance=LEVELS)
        assert not layer.error
    layer.remove()


@on_both
def test_what_is_not_finite_is_left_out_and_counted(draw):
    model = Model.random(np.random.default_rng(14), 200, 16)
    arrays = model.arrays()
    for index, array in enumerate(arrays):
        array[[10 + index, 20 + index], ...] = np.where(
            np.arange(array[0].size).reshape(array[0].shape) == array[0].size - 1,
            np.reshape([np.nan, -np.inf], (2, *[1] * (array.ndim - 1))),
            1,
        )
    arrays[1][5] = 0
    kept = model[np.setdiff1d(range(200), [5, *range(10, 15), *range(20, 25)])]
    assert_shows(draw(FRONT, "splats", *arrays), render(kept, FRONT), tolerance=LEVELS)
    assert (draw.stats.nans, draw.stats.infinities, draw.stats.first_non_finite) == (6, 5, (5,))


@on_both
@pytest.mark.parametrize("opacity", [1, 0.6])
def test_a_mesh_lies_among_them_by_depth(viewer, draw, opacity):
    model = Model.random(np.random.default_rng(15), 300, 16)
    corners = np.array([[(-9, -1, 0.3), (9, -0.5, -0.8), (0, 9, 0.1)]])
    hits, _ = cast_at_triangles(FRONT, corners)
    normal = np.cross(*(corners[0, 1:] - corners[0, 0]))
    color = FRONT.lit(np.array([255, 0, 51]), normal)
    mesh = viewer.mesh("mesh", corners, color=(1, 0, 0.2), opacity=opacity)
    picture = draw(FRONT, "splats", *model.arrays())
    mesh.remove()
    layers = layers_of(model, FRONT.position, lens_of(FRONT))
    stopped, passed = blend(layers, color, hits.depth, np.inf), blend(layers, brightest=np.inf)
    cover = opacity * (hits.index[..., None] >= 0)
    expected = np.minimum(cover * stopped + (1 - cover) * passed, 255)
    is_apart = abs(hits.depth[..., None] - [depth for depth, *_ in layers]).min(-1) > 1e-4
    assert_shows(picture, expected, hits.is_sure & is_apart, tolerance=3)


def test_points_and_lines_show_through_as_far_as_splats_let_them(viewer, draw):
    veil = Model(*map(np.array, ([(0, 0, 0)], [(1, 0, 0, 0)], [(9, 9, 0)], [0.5], [(0, 0, 1.0)])))
    left, right = FRONT.unproject(np.array([20.5, 40.5]), np.full(2, 24.5), np.array([3, 5]))
    marks = [
        viewer.points("points", [left, right], (1, 0, 0), style="flat", pixels=3),
        viewer.lines(
            "lines", np.array([[left], [right]]) + np.outer((0.5, 1), (0, 1, 0)), (1, 0, 0)
        ),
    ]
    picture = draw(FRONT, "splats", *veil.arrays())
    for mark in marks:
        mark.remove()
    for row in (24, 14):
        assert tuple(picture[row, 20, :3]) == (255, 0, 0)
        assert abs(picture[row + (row < 20), 40, :3] - np.array([128, 0, 127])).max() <= 2


def test_the_camera_frames_a_model_inside_its_sky():
    rng = np.random.default_rng(24)
    model = Model.random(rng, 2000)
    model.means[:180] *= 200 / np.linalg.norm(model.means[:180], axis=1, keepdims=True)
    with headless(WIDTH, HEIGHT) as viewer:
        layer = viewer.splats("splats", *(array[None] for array in model.arrays()))
        assert (viewer.capture() != BACKGROUND).any(-1).mean() > 0.1
        assert layer.stats().outside == 180


def test_layers_blend_in_one_order(viewer):
    model = Model.random(np.random.default_rng(16), 400, 16)
    FRONT.place(viewer)
    parts = np.s_[:100], np.s_[100:200], np.s_[200:]
    layers = [viewer.splats(str(part), *model[part].arrays()) for part in parts]
    assert_shows(viewer.capture(), render(model, FRONT), tolerance=LEVELS)
    for hidden, part in zip(layers, parts, strict=True):
        for layer in layers:
            layer.visible = layer is not hidden
        others = model[np.delete(np.arange(400), part)]
        assert_shows(viewer.capture(), render(others, FRONT), tolerance=LEVELS)
    for layer in layers:
        layer.remove()


def test_antialiasing_leaves_splats_as_they_are():
    model = Model.random(np.random.default_rng(17), 200)
    with headless(WIDTH, HEIGHT, antialias=True) as viewer:
        FRONT.place(viewer)
        viewer.splats("splats", *model.arrays())
        viewer.lines("out of view", [(0, 50, 0), (1, 50, 0)])
        assert_shows(viewer.capture(), render(model, FRONT), tolerance=LEVELS)


def test_more_pairs_than_a_part_has_room_for():
    # Each covers all 1,024 tiles. Half way through, some that are opaque close the middle.
    rng = np.random.default_rng(18)
    model = Model.random(rng, 1600)
    model.means *= (0, 0, 0.3)
    model.scales[:], model.opacities[:] = 60, 0.0042
    plug = np.argsort(model.means[:, 2])[-404:-400]
    model.scales[plug], model.opacities[plug] = 0.9, 0.9
    model.colors = np.clip(0.5 + model.means[:, 2:] * (2, -2, 0), 0, 1)
    with headless(512, 512) as viewer:
        FRONT.place(viewer)
        viewer.splats("splats", *model.arrays())
        picture = viewer.capture()[8::16, 8::16]
    view, focal, centre, _ = lens_of(FRONT, 512, 512)
    # The reference takes one pixel of each tile, and so has no use for the blur.
    coarse = view, np.divide(focal, 16), (np.array(centre) - 0.5) / 16, (32, 32)
    model.scales[plug] = np.sqrt(0.9**2 - 0.3 * ((4 - model.means[plug, 2:]) / coarse[1][0]) ** 2)
    assert_shows(picture, blend(layers_of(model, None, coarse)), tolerance=LEVELS)


def test_splats_show_through_a_corner_that_those_in_front_leave_open(draw):
    # The first 600 reach every tile, and close all but the corners.
    model = Model.random(np.random.default_rng(25), 601)
    model.means[:], model.scales[:], model.opacities[:], model.colors[:] = 0, 0.75, 0.9, (1, 0, 0)
    model.means[-1], model.scales[-1], model.colors[-1] = (0, 0, -1), 50, (0, 1, 0)
    picture = draw(FRONT, "splats", *model.arrays())
    assert picture[0, 0, 1] > 200
    assert picture[HEIGHT // 2, WIDTH // 2, 1] == 0


def test_a_tile_with_very_many_splats_shows_its_last(draw):
    crowd = 140_000
    model = Model.random(np.random.default_rng(19), crowd + 1)
    model.scales[:], model.opacities[:], model.colors[:] = 1e-4, 0.9, (0, 1, 0)
    model.means[:] = FRONT.unproject(np.array(18.5), np.array(18.5), np.array(3))
    model.means[-1] = FRONT.unproject(np.array(22.5), np.array(18.5), np.array(5))
    few = model[np.r_[:20, crowd]]
    model.means[20:-1, 2] -= 1e-3
    picture = draw(FRONT, "splats", *model.arrays())
    assert_shows(picture[:, 21:], render(few, FRONT)[:, 21:], tolerance=LEVELS)
    assert picture[18, 22, 1] > 200


@on_both
def test_depth_is_each_pixels_mean_through_the_colormap(draw):
    model = Model.random(np.random.default_rng(20), 300, 16)
    layers = [
        (z, alpha, (z / 255, 1 / 255, 0)) for _, z, alpha in footprints(model, lens_of(FRONT))
    ]
    sums, cover, _ = np.moveaxis(blend(layers, (0, 0, 0)), -1, 0)
    grey = 255 * np.clip((sums / np.maximum(cover, 1e-9) - 2) / 4, 0, 1)
    expected = (grey * cover)[..., None] + (1 - cover)[..., None] * BACKGROUND[:3]
    picture = draw(FRONT, "splats", *model.arrays(), style="depth", colormap="grey", range=(2, 6))
    assert_shows(picture, expected, tolerance=LEVELS)


def test_the_range_of_depths_is_fitted_to_the_splats_in_view(draw):
    model = Model.random(np.random.default_rng(21), 4)
    columns = np.array([10.5, 30.5, 50.5, -500])
    model.means = FRONT.unproject(columns, np.full(4, 24.5), np.array([2, 3, 6, 50]))
    model.scales[:], model.opacities[:] = 0.05, 1
    picture = draw(FRONT, "splats", *model.arrays(), style="depth", colormap="grey")
    assert abs(picture[24, [10, 30, 50], 0] - np.array([0, 64, 255])).max() <= 1


@on_both
def test_ellipsoids_end_at_an_opacity_of_a_tenth_or_at_one_deviation(draw):
    # From far away, as perspective is only approximated across a splat.
    eye = Eye((0, 0, 400), field_of_view=0.5)
    model = Model.random(np.random.default_rng(22), 12)
    model.scales = np.clip(3 * model.scales, 0.25, 0.5)
    model.opacities[:3] = 0.1, 0.01, 0.003
    radii = np.where(
        model.opacities < 1 / 255, -1, np.maximum(2 * np.log(model.opacities / 0.1), 1)
    )
    metrics, offsets, rays = (
        np.linalg.inv(model.covariances()),
        eye.position - model.means,
        eye.rays(),
    )
    a = np.einsum("yxi,nij,yxj->yxn", rays, metrics, rays)
    b = np.einsum("yxi,nij,nj->yxn", rays, metrics, offsets)
    left = b * b / a - np.einsum("ni,nij,nj->n", offsets, metrics, offsets) + radii
    depths = np.where(left > 0, -b / a - np.sqrt(abs(left) / a), np.inf)
    index, ranked = depths.argmin(-1), np.sort(np.minimum(depths, 1e3), -1)
    normals = np.einsum("yxij,yxj->yxi", metrics[index], offsets[index] + ranked[..., :1] * rays)
    is_hit = ranked[..., 0] < 1e3
    expected = np.where(
        is_hit[..., None], eye.lit(255 * model.colors[index], normals), BACKGROUND[:3]
    )
    is_sure = (abs(left) > 0.3).all(-1) & (~is_hit | (ranked[..., 1] - ranked[..., 0] > 0.05))
    assert is_hit.mean() > 0.3
    assert_shows(draw(eye, "splats", *model.arrays(), style="ellipsoids"), expected, is_sure, 12)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"means": (7, 2)}, "`means`.*x, y and z"),
        ({"quats": (7, 3)}, "`quats`.*w, x, y and z for each of the 7"),
        ({"quats": (6, 4)}, "`quats`.*a row for each of the 7"),
        ({"scales": (7,)}, "`scales`.*three sizes"),
        ({"opacities": (7, 2)}, "`opacities`.*one number"),
        ({"colors": (7, 4)}, "`colors`.*RGB"),
        ({"colors": (7, 3, 16)}, "`colors`.*harmonics as"),
        ({"colors": (7, 15, 3)}, "1, 4, 9 or 16.*colors_rest"),
        ({"colors": (7, 25, 3)}, "1, 4, 9 or 16.*the first 16"),
        ({"colors": (7, 4, 3), "colors_rest": (7, 3, 3)}, "only each splat's first"),
        ({"colors_rest": (7, 16, 3)}, "`colors_rest`.*3, 8 or 15"),
    ],
)
def test_wrong_shapes_are_refused(viewer, wrong, words):
    shapes = {"means": (7, 3), "quats": (7, 4), "scales": (7, 3), "opacities": 7, "colors": (7, 3)}
    with pytest.raises(transom.Error, match=words):
        viewer.splats("wrong", **{key: np.ones(shape) for key, shape in (shapes | wrong).items()})
