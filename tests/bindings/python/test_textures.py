"""Textures: their memory, what layers and shaders show of them, and what is refused."""

import ctypes
import gc

import numpy as np
import pytest

import transom
from pictures import drawn_share, headless, noise
from stand_in import Gpu, consume

WIDTH, HEIGHT = 16, 12
#: The whole mip chain of a picture whose rows are no multiple of any alignment.
SIDES = [(6, 13), (3, 6), (1, 3), (1, 1)]
LEVELS = [noise(*sides, 4, seed=seed) for seed, sides in enumerate(SIDES)]
RGBA = np.dstack([noise(HEIGHT, WIDTH, 3), np.full((HEIGHT, WIDTH), 255, np.uint8)])
HEAD = """
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
uniform sampler2D picture;
"""
#: Draws each level's texels from row 0, 6, 9 and 10, with alpha and red mixed.
ATLAS = f"""{HEAD}
void main() {{
    ivec2 at = ivec2(gl_FragCoord.xy);
    int level = int(at.y >= 6) + int(at.y >= 9) + int(at.y >= 10);
    at.y -= int[](0, 6, 9, 10)[level];
    vec4 texel = texelFetch(picture, min(at, textureSize(picture, level) - 1), level);
    color = vec4(mix(texel.r, texel.a, float(at.x & 1)), texel.gb, 1);
}}"""


def assert_shows_levels(viewer, levels):
    picture = viewer.capture()
    for top, level in zip((0, 6, 9, 10), levels, strict=True):
        expected = level[..., :3].copy()
        expected[:, 1::2, 0] = level[:, 1::2, 3]
        np.testing.assert_array_equal(picture[top:][: len(level), : level.shape[1], :3], expected)


def filled(viewer, pixels, name="picture"):
    texture = viewer.texture(name, pixels.shape, pixels.dtype)
    with viewer.frame() as frame:
        frame.copy(texture, pixels)
    return texture


@pytest.fixture
def show(viewer):
    """Draws one layer, and gives its picture."""

    def show(kind, *arrays, **options):
        layer = getattr(viewer, kind)(kind, *arrays, **options)
        try:
            picture = viewer.capture()
            assert not layer.error
            return picture
        finally:
            layer.remove()

    return show


@pytest.mark.parametrize("options", [{}, {"transport": "staged", "pacing": "lockstep"}], ids=str)
def test_every_level_is_written_or_copied_and_sampled(options, tmp_path):
    with headless(**options) as viewer:
        texture = viewer.texture("picture", LEVELS[0].shape, "uint8", levels=0)
        assert (texture.shape, texture.dtype, texture.levels) == ((6, 13, 4), np.uint8, 4)
        viewer.shader("atlas", ATLAS, {"picture": texture})
        assert_shows_levels(viewer, [0 * level for level in LEVELS])

        with viewer.frame() as frame:
            wrapped = [np.asarray(frame.write(texture, level)) for level in range(4)]
            for memory, level in zip(wrapped, LEVELS, strict=True):
                assert memory.shape == level.shape and memory.flags.c_contiguous
                memory[...] = level
        assert_shows_levels(viewer, LEVELS)

        with viewer.frame() as frame:
            for level in (3, 0, 2, 1):
                source = ~LEVELS[level]
                frame.copy(texture, np.asfortranarray(source) if level == 1 else source, level)
                source[...] = 0
        assert_shows_levels(viewer, [~level for level in LEVELS])
        viewer.save(tmp_path)
        np.testing.assert_array_equal(np.load(tmp_path / "picture.npy"), ~LEVELS[0])


def test_a_levels_memory_outlives_a_viewer_that_is_off():
    viewer = headless(transport="none")
    texture = viewer.texture("large", (1024, 1024, 4), levels=2)
    with viewer.frame() as frame:
        frame.write(texture)
        memory = np.asarray(frame.write(texture, 1))
    before = viewer.stats().bytes_allocated
    del texture, frame
    gc.collect()
    assert viewer.stats().bytes_allocated == before > memory.nbytes
    del viewer
    memory[...] = 2
    assert memory.min() == 2


def test_pytorch_writes_a_level(viewer, show, torch):
    texture = viewer.texture("picture", RGBA.shape, torch.uint8, levels=2)
    with viewer.frame() as frame:
        torch.from_dlpack(frame.write(texture)).view(-1).copy_(torch.tensor(RGBA).view(-1))
        frame.copy(texture, torch.tensor(RGBA)[::2, ::2], 1)
    np.testing.assert_array_equal(show("image", texture), RGBA)


@pytest.mark.parametrize(
    ("dtype", "full", "channels"),
    [("u1", 255, ()), ("u2", 65535, (2,)), ("f2", 1, (4,)), ("f4", 1, (1,))],
)
def test_each_type_is_sampled_and_saved(viewer, show, tmp_path, dtype, full, channels):
    numbers = noise(HEIGHT, WIDTH, *channels)
    pixels = (numbers.astype(float) * full / 255).astype(dtype)
    texture = filled(viewer, pixels, dtype)
    code = HEAD + "void main() { color = vec4(texture(picture, uv).rgb, 1); }"
    picture = show("shader", code, {"picture": transom.Binding(texture, filter="nearest")})
    expected = np.dstack([numbers, np.zeros((HEIGHT, WIDTH, 2))])[..., :3]
    np.testing.assert_array_equal(picture[..., :3], expected)
    viewer.save(tmp_path)
    np.testing.assert_array_equal(np.load(tmp_path / f"{dtype}.npy"), pixels, strict=True)


@pytest.mark.parametrize(
    ("wrap", "padding"), [("clamp", "edge"), ("repeat", "wrap"), ("mirror", "symmetric")]
)
def test_filters_and_wraps(viewer, show, wrap, padding):
    row = np.uint8([0, 240, 80, 160])
    texture = filled(viewer, row[None])
    # Each texel is two pixels wide, and two texels show past each edge.
    code = HEAD + "void main() { color = vec4(texture(picture, 2 * uv - 0.5).rrr, 1); }"
    padded = np.pad(row, 3, padding)
    blended = np.interp(np.arange(WIDTH) / 2 + 0.75, range(10), padded)
    for options, expected in (({"filter": "nearest"}, padded[1:-1].repeat(2)), ({}, blended)):
        picture = show("shader", code, {"picture": transom.Binding(texture, wrap=wrap, **options)})
        np.testing.assert_allclose(picture[0, :, 0], expected, atol=1)


def test_an_image_shows_colours_a_magnitude_and_a_smaller_level(viewer, show):
    np.testing.assert_array_equal(show("image", filled(viewer, RGBA)), RGBA)

    vectors = filled(viewer, RGBA[..., :1] * np.float32([0.6, 0.8]))
    picture = show("image", transom.magnitude(vectors), range=(0, 255), colormap="grey")
    np.testing.assert_array_equal(picture[..., 0], RGBA[..., 0])

    texture = viewer.texture("twice", (2 * HEIGHT, 2 * WIDTH, 4), "uint8", levels=2)
    with viewer.frame() as frame:
        np.asarray(frame.write(texture))[...] = 255
        frame.copy(texture, RGBA, level=1)
    np.testing.assert_array_equal(show("image", texture), RGBA)


def test_a_mesh_shows_a_texture_as_it_does_an_array(viewer, show):
    corners = np.float32([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    pixels = RGBA[:3, :5]
    plain, textured = (
        show("mesh", corners, [(0, 1, 2, 3)], texture=each, uvs=corners[:, :2])
        for each in (pixels, filled(viewer, pixels))
    )
    assert drawn_share(plain) > 0.1
    np.testing.assert_allclose(textured, plain, atol=1)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (((6, 8, 3),), ValueError, r"1, 2 or 4 channels; use \(6, 8, 4\)"),
        (((4, 6, 8),), ValueError, "a last axis of 1, 2 or 4 channels"),
        ((8,), ValueError, r"shape is \(8,\); give \(height, width\)"),
        (((0, 8),), ValueError, "from 1 to the device's limit"),
        (((1 << 70, 8),), ValueError, "from 1 to the device's limit"),
        (((6.5, 8),), TypeError, "give integers"),
        (((6, 8), float), TypeError, "is float64; give uint8, uint16, float16 or float32"),
        (((6, 8), "bool"), TypeError, "is bool; give uint8"),
        (((6, 8), "complex64"), TypeError, "is complex64; give uint8"),
        (((6, 8), "f4", 5), ValueError, "`levels` is 5.*from 1 to 4, or 0"),
        (((6, 8), "f4", -1), ValueError, "`levels` is -1"),
        (((6, 8), "f4", "all"), TypeError, "`levels` is 'all'; give an integer"),
        (((1, 65536),), transom.Error, r"\(1, 65536\), and this device's limit for each is \d+"),
    ],
)
def test_a_texture_that_cannot_be_is_refused(viewer, arguments, kind, message):
    with pytest.raises(kind, match=f'^texture "bad": .*{message}'):
        viewer.texture("bad", *arguments)


def test_a_refused_call_leaves_the_frame_and_the_picture(viewer):
    texture = viewer.texture("picture", LEVELS[0].shape, "uint8", levels=4)
    array = viewer.array("array", 4)
    layer = viewer.shader("atlas", ATLAS, {"picture": texture})
    points, cubic = np.zeros((5, 3)), transom.Binding(texture, filter="cubic")
    refusals = [
        (lambda: frame.write(texture, 4), ValueError, "no level 4.*from 0 to 3"),
        (lambda: frame.write(texture, 1.0), TypeError, "`level` is 1.0; give an integer"),
        (lambda: frame.copy(texture, LEVELS[3], -1), ValueError, "no level -1"),
        (lambda: frame.copy(texture, LEVELS[0], 1), ValueError, r"\(3, 6, 4\) and the source \(6,"),
        (lambda: frame.copy(texture, LEVELS[0][..., :3]), ValueError, r"source \(6, 13, 3\)"),
        (lambda: frame.copy(texture, LEVELS[0] / 2), TypeError, "uint8 and the source float64"),
        (lambda: frame.write(array, 1), ValueError, r"no levels.*viewer.texture\(\)"),
        (lambda: frame.copy(array, np.zeros(4, "f4"), 1), ValueError, "no levels"),
        (lambda: frame.previous(texture), TypeError, "has no `previous`.*frame.write"),
        (lambda: frame.update(texture), TypeError, "has no `update`"),
        (lambda: frame.resize(texture, (2, 2)), TypeError, "has no `resize`"),
        (lambda: frame.set_count(texture, 1), TypeError, "has no `set_count`"),
        (lambda: texture[1:], TypeError, "cannot be sliced.*region"),
        (lambda: viewer.surface("atlas", texture), TypeError, "`height` is a Texture"),
        (lambda: viewer.points("atlas", points, texture), TypeError, "`color` is a Texture"),
        (lambda: viewer.points("atlas", points, transform=texture), TypeError, "is a Texture"),
        (lambda: viewer.shader("atlas", ATLAS, {"picture": cubic}), ValueError, "'nearest'"),
    ]
    try:
        with viewer.frame() as frame:
            for level, pixels in enumerate(LEVELS):
                frame.copy(texture, pixels, level)
            for call, kind, message in refusals:
                with pytest.raises(kind, match=message):
                    call()
        assert_shows_levels(viewer, LEVELS)

        unwritten = pytest.raises(transom.Error, match=r"not written levels 1, 3.*all 4")
        with unwritten, viewer.frame() as frame:
            frame.copy(texture, ~LEVELS[0])
            np.asarray(frame.write(texture, 2))[...] = 0
        with viewer.frame() as frame:
            frame.write(array)
        assert_shows_levels(viewer, LEVELS)
    finally:
        layer.remove()


@pytest.fixture
def gpu(request):
    gpu = Gpu(request.config.driver, request.config.getoption("machine") == "cuda")
    yield gpu
    gc.collect()
    gpu.close()


@pytest.mark.machines("cuda", "hip5", "hip6")
@pytest.mark.parametrize("transport", [None, "relayed", "staged"])
def test_a_gpu_writes_plain_memory_on_the_frames_stream(gpu, transport, tmp_path):
    stream, other = gpu.stream(), gpu.stream()
    sources = [gpu.upload(level) for level in LEVELS]
    with headless(transport=transport) as viewer:
        texture = viewer.texture("picture", LEVELS[0].shape, "uint8", 0, device=gpu.name)
        viewer.shader("atlas", ATLAS, {"picture": texture})
        with viewer.frame() as frame:
            for level, pixels in enumerate(LEVELS):
                frame.copy(texture, np.asfortranarray(~pixels), level)
        assert_shows_levels(viewer, [~level for level in LEVELS])

        with viewer.frame(stream) as frame:
            frame.copy(texture, sources[0])
            tensor = consume(frame.write(texture, 1).__dlpack__(stream=other))
            assert (tensor.shape[:3], tensor.strides[:3]) == ([3, 6, 4], [24, 4, 1])
            gpu.copy(tensor.data, sources[1].memory, LEVELS[1].size, other)
            interface = frame.write(texture, 2).__cuda_array_interface__
            assert (interface["shape"], interface["stream"]) == ((1, 3, 4), stream)
            gpu.copy(interface["data"][0], sources[2].memory, LEVELS[2].size, stream)
            frame.copy(texture, LEVELS[3], 3)
            assert (sources[0].streams, sources[0].released) == ([stream], 0)
        assert_shows_levels(viewer, LEVELS)
        tensor.deleter(ctypes.addressof(tensor))
        viewer.save(tmp_path)
        np.testing.assert_array_equal(np.load(tmp_path / "picture.npy"), LEVELS[0])
