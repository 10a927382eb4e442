"""Which of several layers is seen, where they lie on or close to each other."""

import numpy as np
import pytest

from pictures import BACKGROUND
from ray_casting import HEIGHT, WIDTH, Eye, assert_shows

RED, GREEN = (1, 0, 0), (0, 1, 0)
SQUARE = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1], [-1, 1], [1, -1]])


@pytest.fixture
def viewer(viewer):
    yield viewer
    for name in ("sheet", "other"):
        viewer.mesh(name, np.zeros((3, 3), "f4")).remove()


def draw_sheet(viewer, name, corners, color):
    viewer.mesh(name, corners.astype("f4"), color=color, smooth=False)


def wall(eye, depth, tilt=0):
    """Fills the picture. The inverse of its depth rises by `tilt` of itself at the right edge."""
    x, y = (SQUARE * (WIDTH, HEIGHT) + (WIDTH / 2, HEIGHT / 2)).T
    return eye.unproject(x, y, depth / (1 + tilt * 2 * SQUARE[:, 0]))


def is_green(picture):
    return picture[..., 1] > picture[..., 0].astype(int) + 40


@pytest.mark.parametrize("width", [1, 2])
def test_lines_on_a_mesh_are_unbroken_and_those_under_it_hidden(viewer, width):
    for seed, elevation in enumerate((80, 45, 20, 10)):
        rng = np.random.default_rng(seed)
        angle = np.radians(elevation)
        eye = Eye(4 * np.array([0.3, np.sin(angle), np.cos(angle)]))
        ends = rng.uniform(-1.5, 1.5, (24, 3)).astype("f4") * np.array([1, 0, 1], "f4")
        floor = np.insert(30.0 * SQUARE, 1, 0, axis=1)
        viewer.lines("other", ends, GREEN, pairs=True, width=width)
        eye.place(viewer)
        draw_sheet(viewer, "sheet", floor - (0, 9, 0), RED)
        alone = is_green(viewer.capture())
        assert alone.sum() > 50
        draw_sheet(viewer, "sheet", floor, RED)
        np.testing.assert_array_equal(is_green(viewer.capture()), alone)
        draw_sheet(viewer, "sheet", floor + np.array([0, 0.5, 0]), RED)
        assert not is_green(viewer.capture()).any()


@pytest.mark.parametrize("to_target", [1e-4, 0.1, 100])
def test_depth_is_as_fine_wherever_the_target_is(viewer, to_target):
    eye = Eye((0, 0, 0), to_target * np.array([0.3, -0.2, -1]))
    eye.place(viewer)
    for gap in (1e-5, -1e-5):
        draw_sheet(viewer, "sheet", wall(eye, 100, 0.1), RED)
        draw_sheet(viewer, "other", wall(eye, 100 * (1 + gap), 0.1), GREEN)
        assert (is_green(viewer.capture()) == (gap < 0)).all()


HEAD = """
    #include <transom/view.glsl>
    layout(location = 0) out vec4 color;
    float depth_at(float away) {
        vec4 clip = transom.projection * vec4(0, 0, -away, 1);
        return clip.z / clip.w;
    }
"""
PLACED = """
    #include <transom/view.glsl>
    layout(location = 0) in vec3 at;
    void main() { gl_Position = transom.view_projection * vec4(at, 1); }
"""
EYE = Eye((1, 2, 3))
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH] + 0.5
#: The depths of a `wall` with a tilt of 0.3.
SLOPE = 4 / (1 + 0.3 * (2 * COLUMNS / WIDTH - 1))


def assert_cuts_the_wall(viewer, depths):
    draw_sheet(viewer, "sheet", wall(EYE, 4, 0.3), RED)
    EYE.place(viewer)
    picture, is_sure = viewer.capture(), abs(depths / SLOPE - 1) > 1e-3
    assert (picture != BACKGROUND).any(-1).all() and 0.2 < (depths < SLOPE).mean() < 0.8
    np.testing.assert_array_equal(is_green(picture)[is_sure], (depths < SLOPE)[is_sure])
    return picture


def test_a_shader_writes_the_depth_that_its_projection_gives(viewer):
    body = "color = vec4(0, 1, 0, 1); gl_FragDepth = depth_at(3 + gl_FragCoord.y / 20);"
    viewer.shader("other", f"{HEAD} void main() {{ {body} }}", depth=True)
    assert_cuts_the_wall(viewer, 3 + ROWS / 20)


def test_a_shader_reads_the_depth_that_its_projection_gives(viewer):
    body = "color = vec4(0, 1, (gl_FragCoord.z - depth_at(3)) / (depth_at(6) - depth_at(3)), 1);"
    corners = wall(EYE, 4, -0.2).astype("f4")
    viewer.shader("other", f"{HEAD} void main() {{ {body} }}", {0: corners}, vertex=PLACED)
    depths = 4 / (1 - 0.2 * (2 * COLUMNS / WIDTH - 1))
    picture = assert_cuts_the_wall(viewer, depths)
    blue = 255 * (1 / 3 - 1 / depths) / (1 / 3 - 1 / 6)
    expected = np.stack([0 * blue, 0 * blue + 255, blue], -1)
    assert_shows(picture, np.where((depths < SLOPE)[..., None], expected, picture[..., :3]))


def test_a_shader_may_promise_to_write_a_greater_depth(viewer):
    promise = "layout(depth_greater) out float gl_FragDepth;"
    body = """
        color = vec4(0, 1, 0, 1);
        vec4 place = gl_FragCoord;
        gl_FragDepth = place.z;
        gl_FragDepth += (depth_at(5) - depth_at(3)) * place.y / transom.viewport.y;
    """
    fragment = f"{HEAD} {promise} void main() {{ {body} }}"
    viewer.shader("other", fragment, {0: wall(EYE, 3).astype("f4")}, vertex=PLACED)
    assert_cuts_the_wall(viewer, 1 / (1 / 3 - (1 / 3 - 1 / 5) * ROWS / HEIGHT))
