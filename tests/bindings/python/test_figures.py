"""Backgrounds, alpha, margins, axes, captions and text."""

import subprocess

import numpy as np
import pytest

import transom
from pictures import headless, noise

Image = pytest.importorskip("PIL.Image")

RED = np.broadcast_to(np.array([255, 0, 0], "u1"), (30, 40, 3))
FOG = np.exp(-3 * (np.mgrid[-1:1:8j, -1:1:8j, -1:1:8j] ** 2).sum(0))


def figure(width=400, height=300, **options):
    return headless(width, height, **{"ui": True, "background": "white"} | options)


def box_of(mask):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def is_red(picture):
    return (picture[..., :3] == (255, 0, 0)).all(-1)


def test_a_transparent_screenshot_over_any_colour_is_the_picture_on_that_colour(tmp_path):
    def scene(background):
        viewer = headless(200, 150, ui=True, antialias=True, background=background)
        corners = np.random.default_rng(1).uniform(-1, 1, (12, 3))
        viewer.mesh("solid", corners[:3], color=(0, 1, 0))
        viewer.mesh("glass", corners[3:], color=(1, 0, 0), opacity=0.5)
        viewer.volume("fog", FOG, density=3)
        return viewer

    scene("white").screenshot(tmp_path / "a.png", transparent=True)
    saved = np.asarray(Image.open(tmp_path / "a.png")) / 255
    alpha = saved[..., 3:]
    assert (alpha.min(), alpha.max()) == (0, 1)
    assert ((alpha > 0.05) & (alpha < 0.95)).mean() > 0.05
    # Text is dark on both.
    for background in ((1, 1, 1), (0.2, 0.9, 0.6)):
        over = saved[..., :3] * alpha + background * (1 - alpha)
        np.testing.assert_allclose(255 * over, scene(background).capture()[..., :3], atol=3)


def test_a_users_shader_is_opaque_in_a_transparent_screenshot(tmp_path):
    with headless(8, 8) as viewer:
        viewer.shader("all", "layout(location = 0) out vec4 c; void main() { c = vec4(0.2); }")
        assert viewer.capture()[0, 0].tolist() == [51, 51, 51, 255]
        viewer.screenshot(tmp_path / "a.png", transparent=True)
    assert Image.open(tmp_path / "a.png").getpixel((0, 0)) == (51, 51, 51, 255)


@pytest.mark.parametrize("level", [0, 0.3, 0.5, 0.7, 1])
def test_text_stands_out_from_any_background(level):
    with figure(background=(level,) * 3) as viewer:
        viewer.set_caption("HHH")
        light = (viewer.capture()[..., 0] / 255) ** 2.2
    assert light[-1, -1] == pytest.approx(level**2.2, abs=0.01)
    assert (light.max() + 0.05) / (light.min() + 0.05) > 4.5


def test_nothing_covers_the_data_and_the_camera_describes_its_area():
    with figure(800, 600) as viewer:
        viewer.shader(
            "all", "layout(location = 0) out vec4 c; void main() { c = vec4(1, 0, 0, 1); }"
        )
        assert is_red(viewer.capture()).all()
        for index in range(4):
            # Out of sight, but each has a bar, and a tag for its NaN.
            values = np.array([0, index + 1, np.nan])
            viewer.points(f"p{index}", np.full((3, 2), 50.0 + index), values, colormap="turbo")
            viewer.plot(f"curve {index}", index)
        viewer.set_caption("t = 1")
        viewer.set_camera(target=(0, 0, 0), span=1)
        picture, camera = viewer.capture(), viewer.camera()
    left, top, right, bottom = box_of(is_red(picture))
    assert is_red(picture)[top:bottom, left:right].all()
    assert (camera.width, camera.height) == (right - left, bottom - top)
    # Turbo's high end is at the top of each bar.
    is_top = (abs(picture[..., :3].astype(int) - (122, 4, 3)) < 6).all(-1)
    rows, columns = np.nonzero(is_top)
    assert len(set(zip(rows // 100, (columns - right) // 70, strict=True))) == 4


def test_panels_have_data_of_one_size_whichever_has_a_bar():
    with figure(900, 400) as viewer:
        viewer.image("truth", RED)
        viewer.image("error", np.eye(30, 40), colormap=[(0, 0, 1), (0, 0, 1)], panel=1)
        picture = viewer.capture()
        first, second = viewer.camera(panel=0), viewer.camera(panel=1)
    assert abs(first.width - second.width) <= 1
    assert first.height == second.height
    assert np.ptp(np.nonzero(is_red(picture))[1]) + 1 == pytest.approx(first.width, abs=1)


@pytest.mark.parametrize("origin", [0, 6.4e6])
def test_ticks_lie_at_round_places_in_the_datas_units(origin):
    with figure(axes=True) as viewer:
        viewer.image("red", RED, box=((origin - 0.3, 0), (origin + 3.7, 3)))
        picture = viewer.capture()
    left, _, right, bottom = box_of(is_red(picture))
    ticks = np.nonzero(picture[bottom + 3, :, 1] < 60)[0]
    np.testing.assert_allclose((ticks + 0.5 - left) / (right - left) * 4 - 0.3, range(4), atol=0.03)


def test_a_solid_panel_has_a_box_and_titles_only_with_axes():
    def ink(**options):
        with figure(**options) as viewer:
            viewer.points("dots", noise(9, 3) / 255, (1, 0, 0))
            return (viewer.capture()[..., 0] < 100).sum()

    assert ink() < 100 < ink(axes=True) < ink(axes=True, axis_labels=("east (km)",))


def test_a_caption_goes_with_its_frame_and_can_be_removed():
    with figure() as viewer:
        viewer.image("red", RED)
        bare = viewer.capture()
        viewer.set_caption("step 1")
        first = viewer.capture()
        assert box_of(is_red(first))[1] >= box_of(first[..., 0] < 100)[3]
        with viewer.frame():
            viewer.image("red", RED)
            viewer.set_caption("step 2")
        assert (viewer.capture() != first).any()
        viewer.set_caption("")
        np.testing.assert_array_equal(viewer.capture(), bare)
        with pytest.raises(transom.Error, match="256"):
            viewer.set_caption("x" * 257)


def test_a_hidden_layer_stays_hidden_through_updates():
    with figure() as viewer:
        layer = viewer.image("field", np.eye(3))
        shown = viewer.capture()
        layer.visible = False
        assert not viewer.image("field", np.eye(3), colormap="viridis").visible
        assert (viewer.capture() == 255).all()
        layer.visible = True
        np.testing.assert_array_equal(viewer.capture(), shown)


def width_of_caption(viewer, text):
    viewer.set_caption(text)
    picture = viewer.capture()
    left, _, right, _ = box_of(picture[..., 0] < 128)
    return right - left, picture.tobytes()


def test_texts_differ_even_where_no_font_has_their_characters():
    with figure() as viewer:
        texts = ["温度", "压力", "∇", "?", "??", "\U0010fffc", "\U0010fffd", "%s##a", "%s##b"]
        assert len({width_of_caption(viewer, text)[1] for text in texts}) == len(texts)


def test_a_system_font_supplies_what_the_built_in_one_lacks():
    if not subprocess.run("fc-list :charset=6e29", shell=True, capture_output=True).stdout:
        pytest.skip("it needs fc-list, and a font with Chinese")
    with figure() as viewer:
        assert width_of_caption(viewer, "温度")[0] < 40


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"background": (255, 255, 255)}, "from 0 to 1"),
        ({"background": "teal"}, "#rrggbb"),
        ({"background": (1, 1)}, "red, green"),
        ({"axes": True, "ui": False}, "ui"),
        ({"axis_labels": ("a", "b", "c", "d")}, "each axis"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises((ValueError, TypeError, transom.Error), match=words):
        figure(**options).capture()
