"""Real frameworks, on the CPU and on a GPU where there is one."""

import numpy as np
import pytest

from pictures import headless, noise

pytestmark = pytest.mark.machines("real-host", "real-cuda", "real-hip")
RGB = noise(12, 16, 3)


@pytest.fixture
def rgb(torch, on_gpu):
    return torch.tensor(RGB, device="cuda" if on_gpu else "cpu")


def test_tensors_of_any_strides_and_type(torch, rgb):
    viewer = headless()
    for tensor in (
        rgb,
        rgb.permute(2, 0, 1),
        rgb.permute(2, 0, 1).contiguous()[None],
        rgb.permute(2, 0, 1).contiguous().permute(1, 2, 0),
        rgb.transpose(0, 1).contiguous().transpose(0, 1),
        rgb.repeat_interleave(2, 1)[:, 1::2],
        rgb.long(),
        rgb.half() / 255,
        rgb.double() / 255,
        torch.complex(rgb * 0.0, rgb / -255).conj().imag,
    ):
        viewer.image("picture", rgb * 0)
        viewer.image("picture", tensor)
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
    viewer.image("picture", rgb.bfloat16(), range=(0, 255))
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
    viewer.image("picture", (rgb[0, :, 0] > 99).expand(12, 16))
    assert (viewer.capture()[..., 0] == 255 * (RGB[0, :, 0] > 99)).all()
    with pytest.raises(TypeError, match="dense"):
        viewer.image("picture", rgb.to_sparse())
    with pytest.raises(TypeError, match="meta"):
        viewer.image("picture", rgb.to("meta"))


def test_the_graph_is_left_alone(torch, rgb):
    weights = torch.nn.Parameter(rgb / 510)
    image = 2 * weights
    loss = image.sum()
    viewer = headless()
    viewer.image("render", image)
    viewer.plot("loss", loss)
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
    loss.backward()
    assert (weights.grad == 2).all()


def test_a_tensor_is_plotted_as_its_number_is(torch, rgb):
    def curve(make):
        viewer = headless(320, 200, ui=True)
        for value in (3, -1, 2.5):
            viewer.plot("loss", make(value))
        return viewer.capture()

    expected = curve(float)
    for dtype in (torch.float32, torch.bfloat16):
        plotted = curve(lambda v, dtype=dtype: torch.tensor([v], dtype=dtype, device=rgb.device))
        np.testing.assert_array_equal(plotted, expected)
    assert (curve(abs) != expected).any()


def test_a_kernel_writes_shared_memory_with_no_copy(torch, rgb):
    viewer = headless()
    array = viewer.array("picture", rgb.shape, torch.float32, rgb.device)
    viewer.image("picture", array)
    with viewer.frame() as frame:
        torch.div(rgb, 255, out=torch.from_dlpack(frame.write(array)))
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
    assert viewer.transport[0] == "staged" or viewer.stats().bytes_copied == 0


@pytest.mark.machines("real-cuda", "real-hip")
def test_a_side_stream_and_a_sparse_slice(torch, rgb):
    viewer = headless()
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        wide = torch.zeros(12, 1 << 20, 3, dtype=torch.uint8, device=rgb.device)
        wide[:, :16] = rgb
        viewer.image("picture", wide[:, :16])
        wide.zero_()
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)


@pytest.mark.machines("real-cuda", "real-hip")
def test_cupy():
    cupy = pytest.importorskip("cupy")
    viewer = headless()
    with cupy.cuda.Stream(non_blocking=True):
        viewer.image("picture", cupy.asarray(RGB[::-1] / 255)[::-1])
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
        array = viewer.array("shared", RGB.shape, "uint8")
        viewer.image("picture", array)
        with viewer.frame() as frame:
            cupy.invert(cupy.asarray(RGB), out=cupy.from_dlpack(frame.write(array)))
        np.testing.assert_array_equal(viewer.capture()[..., :3], ~RGB)


def test_jax(on_gpu):
    jax = pytest.importorskip("jax")
    if on_gpu != (jax.default_backend() == "gpu"):
        pytest.skip(f"JAX is on the {jax.default_backend()} here")
    viewer = headless()
    for dtype in ("bfloat16", "float32", "int32"):
        viewer.image("picture", jax.numpy.asarray(RGB, dtype), range=(0, 255))
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
    viewer.plot("loss", jax.numpy.ones(3).sum())
    assert (viewer.device != "cpu") == on_gpu
