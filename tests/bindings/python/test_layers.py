"""Each kind of picture, shared memory, widgets and the camera."""

import os
import shutil

import numpy as np
import pytest

import transom
from pictures import BACKGROUND, drawn_share, headless, noise
from serving import eventually

RNG = np.random.default_rng(3)
CLOUD = RNG.normal(size=(30, 3)).astype("f4")
SQUARE = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], "f4")
FIELD = RNG.normal(size=(6, 7, 2))
CELLS = RNG.random((5, 6, 7))
RED = (255, 0, 0, 255)


def picture(draw, **options):
    viewer = headless(64, 48, **options)
    draw(viewer)
    return viewer.capture()


# Each: a picture, another way to ask for it, and options that must each change it.
CASES = {
    "image": (
        (CELLS[0],),
        (CELLS[0][None, None],),
        {
            "colormap": "magma",
            "range": (None, 3),
            "scale": "log",
            "panel": 1,
            "region": (1, 1, 3, 3),
            "exposure": 1,
            "tone_map": "aces",
            "gamma": 2,
            "box": ((0, 0), (5, 1)),
            "coloring": "vec4 color(Cell cell) { return vec4(1); }",
        },
    ),
    "surface": ((CELLS[0],), (CELLS[0].T.copy().T[None],), {"box": ((0, 0, 0), (1, 3, 1))}),
    "points": (
        (CLOUD,),
        (transom.components(*CLOUD.T),),
        {"color": (1, 0, 0), "radius": abs(CLOUD[:, 0]), "style": "density", "pixels": 1},
    ),
    "lines": (
        (CLOUD,),
        (CLOUD.T.copy(),),
        {"color": transom.magnitude(CLOUD), "width": 6, "pairs": True, "indices": [[0, 1], [4, 9]]},
    ),
    "mesh": (
        (CLOUD,),
        (CLOUD[None], np.arange(30).reshape(10, 3)),
        {"color": abs(CLOUD), "wireframe": "only", "indices": [[0, 1, 2]]},
    ),
    "arrows": (
        (FIELD,),
        (FIELD.transpose(2, 0, 1).copy(),),
        {"color": (1, 0, 0), "length": 0.2, "spacing": 0, "box": ((0, 0), (5, 1))},
    ),
    "volume": (
        (CELLS,),
        (CELLS[None, ..., None],),
        {"mode": "maximum", "opacity": (1, 0), "density": 1},
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_each_layer_draws_and_heeds_its_options(kind):
    arrays, others, options = CASES[kind]
    viewer = headless(64, 48)
    draw = getattr(viewer, kind)
    draw("layer", *arrays)
    plain = viewer.capture()
    assert drawn_share(plain) > 0.01
    draw("layer", *others)
    np.testing.assert_array_equal(viewer.capture(), plain)
    for name, value in options.items():
        draw("layer", *arrays)
        before = viewer.capture()
        draw("layer", *arrays, **{name: value})
        assert (viewer.capture() != before).any(), name


@pytest.mark.parametrize(
    ("shape", "kind"),
    [
        ((9, 8), "image"),
        ((1, 3, 9, 8), "image"),
        ((9, 8, 4), "image"),
        ((2, 3, 9, 8), "image"),
        ((9, 3), "points"),
        ((9, 8, 2), "arrows"),
        ((5, 9, 8), "volume"),
    ],
)
def test_show_picks_the_picture_from_the_shape(shape, kind):
    array = RNG.random(shape)
    shown = transom.show(array, width=64, height=48, headless=True, ui=False, antialias=False)
    np.testing.assert_array_equal(shown.capture(), picture(lambda v: getattr(v, kind)("x", array)))


def test_show_takes_a_row_and_refuses_many_channels_and_a_notebook_gets_a_png():
    viewer = transom.show(np.arange(64, dtype="u1"), width=64, height=48, headless=True, ui=False)
    np.testing.assert_array_equal(viewer.capture()[24, :, 0], np.arange(64))
    png = viewer._repr_png_()
    assert png[:4] == b"\x89PNG"
    assert np.frombuffer(png[16:24], ">u4").tolist() == [64, 48]
    with pytest.raises(ValueError, match=r"\(2, 5, 9, 8\)"):
        transom.show(np.zeros((2, 5, 9, 8)))


def test_a_frame_shows_all_of_its_updates_or_none():
    viewer = headless(2, 1)

    def update(level):
        for panel in (0, 1):
            viewer.image(str(panel), np.full((1, 1), level, "u1"), panel=panel)

    update(1)
    published = viewer.stats().frames_published
    with viewer.frame():
        update(2)
        assert viewer.capture()[0, :, 0].tolist() == [1, 1]
        with pytest.raises(transom.Error, match="already"):
            update(3)
    assert viewer.capture()[0, :, 0].tolist() == [2, 2]
    assert viewer.stats().frames_published == published + 1
    with pytest.raises(ZeroDivisionError), viewer.frame() as frame:
        update(4)
        raise ZeroDivisionError
    assert viewer.capture()[0, :, 0].tolist() == [2, 2]
    with pytest.raises(transom.Error, match="ended"):
        frame.publish()


@pytest.mark.parametrize("pacing", ["latest", "lockstep"])
def test_a_simulation_keeps_its_state_in_shared_memory(pacing):
    viewer = headless(4, 3, pacing=pacing)
    state = viewer.array("state", (3, 4), np.uint8)
    viewer.image("state", state)
    for _ in range(7):
        with viewer.frame() as frame:
            before = np.asarray(frame.previous(state))
            np.add(before, 2, out=np.asarray(frame.write(state)))
    assert not before.flags.writeable
    assert (viewer.capture()[..., 0] == 14).all()
    assert viewer.stats().bytes_copied == 0
    with viewer.frame() as frame:
        np.asarray(frame.update(state))[0] += 1
        frame.set_count(state, 8)
    assert viewer.capture()[:, 0, 0].tolist() == [15, 14, BACKGROUND[0]]
    with viewer.frame() as frame:
        frame.copy(state, noise(6, 8))
        with pytest.raises(TypeError, match="float64"):
            frame.copy(state, np.zeros(3))
    assert (state.shape, state.count) == ((6, 8), 48)


PARTICLE = np.dtype([("position", "f4", 3), ("mass", "f4"), ("velocity", "f4", 3)])
READER = """
    struct Particle { vec3 position; float mass; vec3 velocity; };
    layout(%s) readonly buffer Particles { Particle particles[]; };
    uniform Look { float gain; };
    layout(location = 0) out vec4 color;
    void main() { color = vec4(gain * particles[particles.length() - 1].velocity, 1); }
"""


def test_a_structured_dtype_is_checked_against_the_shaders_struct():
    viewer = headless(2, 2)
    particles = np.zeros(5, PARTICLE)
    particles["velocity"][-1] = (1, 0, 0)
    with pytest.raises(transom.Error, match=r"28.* 32"):
        viewer.shader("own", READER % "std430", {"particles": particles})
    gain = {"gain": transom.Parameter(1, 0, 2)}
    layer = viewer.shader("own", READER % "scalar", {"particles": particles}, gain)
    assert (viewer.capture() == RED).all()

    layer.set("gain", 0.2)
    viewer.shader("own", READER % "scalar", {"particles": np.tile(particles, 3)}, gain)
    assert layer.get("gain") == [pytest.approx(0.2)]
    assert viewer.capture()[0, 0, 0] == 51
    viewer.shader(
        "own", READER % "scalar", {"particles": particles}, {"gain": transom.Parameter(0.4, 0, 2)}
    )
    assert viewer.capture()[0, 0, 0] == 102
    with pytest.raises(transom.Error, match="loudness"):
        layer.set("loudness", 1)


def test_a_shader_gets_no_element_of_an_empty_array():
    rows = """
    layout(location = 0) out vec4 color;
    readonly buffer Dots { vec2 dots[]; };
    uniform Look { uvec2 dots_shape; };
    void main() { color = vec4(dots_shape, dots.length(), 255) / 255; }"""
    viewer = headless(1, 1)
    for count in (0, 9, 0, 7, 1, 0):
        viewer.shader("own", rows, {"dots": np.ones((count, 2), "f4")})
        assert viewer.capture()[0, 0, :3].tolist() == [count, 2, count]


def test_layers_read_the_fields_of_shared_structs():
    def shared(viewer):
        particles = viewer.array("particles", 30, PARTICLE)
        viewer.points("p", particles["position"], transom.magnitude(particles["velocity"]))
        with viewer.frame() as frame:
            data = np.asarray(frame.write(particles))
            data["position"], data["velocity"] = CLOUD, CLOUD[::-1]

    expected = picture(lambda v: v.points("p", CLOUD, transom.magnitude(CLOUD[::-1])))
    np.testing.assert_array_equal(picture(shared), expected)


def test_a_shader_draws_vertices_from_a_file(tmp_path):
    (tmp_path / "flat.frag").write_text("layout(location = 0) out vec4 c; void main() { c = INK; }")
    vertex = "layout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0, 1); }"
    viewer = headless(4, 4)
    layer = viewer.shader(
        "own",
        tmp_path / "flat.frag",
        {0: SQUARE},
        vertex=vertex,
        indices=np.array([[0, 1, 2], [1, 3, 2]], "u2"),
        definitions=["INK=vec4(1, 0, 0, 1)"],
    )
    assert (viewer.capture() == RED).all(-1).tolist() == [[False] * 4] * 2 + [
        [False, False, True, True]
    ] * 2
    assert (layer.error, layer.reloads) == ("", 0)


def test_a_shaders_paths_and_text_need_not_be_utf8(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    (folder / "more").mkdir(parents=True)
    (folder / "more" / "ink.glsl").write_text("#define INK vec4(1, 0, 0, 1)")
    path = folder / os.fsdecode(b"\xff.frag")
    path.write_text(
        '#include "ink.glsl"\nlayout(location = 0) out vec4 c; void main() { c = INK; }'
    )
    viewer = headless(1, 1)
    for source in (path, str(path)):
        layer = viewer.shader("own", source, include_folders=[folder / "more"])
        assert (viewer.capture() == RED).all()
    with pytest.raises(transom.Error, match=r"caf\\xe9/none.frag: there is no such file"):
        viewer.shader("other", folder / "none.frag")
    path.write_bytes(b"wrong // \xe9")
    eventually(lambda: "wrong // \\xe9" in layer.error)


def test_widgets_keep_their_values_and_types():
    viewer = headless()
    whole, rate = viewer.slider("count", 3, 0, 9), viewer.slider("rate", 1, 0, 2.5)
    whole.value, rate.value = 20, 0.5
    assert (repr(whole.value), viewer.slider("rate", 1, 0, 2.5).value) == ("9", 0.5)
    assert viewer.checkbox("on", True).value is True
    assert viewer.color("tint", (1, 0.5, 0)).value == (1, 0.5, 0)
    assert not (viewer.button("reset").pressed() or viewer.key_down("a") or viewer.mouse().left)
    with pytest.raises(ValueError, match="one number"):
        viewer.plot("loss", np.zeros(2))


def test_the_camera_projects_as_the_picture_does():
    viewer = headless(64, 48)
    point = np.array([0.4, 0.3, -0.2])
    viewer.points("point", point[None], (1, 0, 0), pixels=1, style="flat")
    viewer.set_camera(position=(1, 2, 3), target=np.zeros(3), field_of_view=30)
    camera = viewer.camera("opencv")
    x, y, z = camera.intrinsics @ (camera.view @ [*point, 1])[:3]
    assert tuple(viewer.capture()[round(y / z), round(x / z)]) == RED
    np.testing.assert_allclose(camera.position, (1, 2, 3), atol=1e-5)

    viewer.set_camera(position=(5, 0, 0))
    assert viewer.camera().version > camera.version
    viewer.set_camera(
        transom.Camera(camera.view, camera.fx, camera.fy, 31.5, 23.5, 64, 48, "opencv")
    )
    np.testing.assert_allclose(viewer.camera("opencv").view, camera.view, atol=1e-4)


def test_recording_and_screenshots(tmp_path):
    viewer = headless()
    with viewer.record(tmp_path / "frame%02d.png") as recording:
        for seed in (1, 2):
            viewer.image("picture", noise(12, 16, seed=seed))
            recording.add_frame()
    viewer.screenshot(tmp_path / "last.png")
    first, second, last = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert first != second == last
    assert viewer.capture(32).shape == (24, 32, 4)
    shutil.rmtree(tmp_path)
    with pytest.raises(transom.Error, match=r"last\.png"):
        viewer.screenshot(tmp_path / "last.png")


def test_other_natural_ways_to_ask():
    lines = RNG.normal(size=(2, 3, 50))
    for plain, other in (
        (
            lambda v: v.lines("a", np.stack(lines, -1)),
            lambda v: v.lines("a", transom.components(*lines)),
        ),
        (
            lambda v: v.points("a", CLOUD, (1, 0, 0), 0.25),
            lambda v: v.points("a", CLOUD, np.eye(3)[0], np.array(0.25)),
        ),
        (lambda v: None, lambda v: v.points("a", [], [])),
        (
            lambda v: v.image("a", CELLS[0], depth=CELLS[1], region=(0, 1, 2, 3)),
            lambda v: v.image("a", CELLS[0], depth=CELLS[1][..., None], region=np.arange(4)),
        ),
    ):
        np.testing.assert_array_equal(picture(other), picture(plain))


def test_a_frame_that_is_refused_dropped_or_undone_changes_nothing():
    viewer = headless(1, 1)
    viewer.image("a", np.uint8([[1]]))
    with pytest.raises(transom.Error, match="height, width"), viewer.frame():
        viewer.image("a", np.uint8([[2]]))
        viewer.image("b", np.zeros(7))
    with viewer.frame():
        viewer.image("b", np.uint8([[3]])).remove()
    assert viewer.capture()[0, 0, 0] == 1
    viewer.frame()
    viewer.image("a", np.uint8([[4]]))
    assert viewer.capture()[0, 0, 0] == 4
    viewer.mesh("mesh", CLOUD[:9])
    with pytest.raises(transom.Error):
        viewer.mesh("mesh", CLOUD[:10])
