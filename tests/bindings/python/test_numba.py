"""Numba's kernels, on the CPU and on an NVIDIA GPU where there is one."""

import numpy as np
import pytest

from pictures import headless, noise

pytestmark = pytest.mark.machines("real-host", "real-cuda")
RGB = noise(12, 16, 3)
GRID = (1, RGB.shape[:2])


@pytest.fixture
def cuda(on_gpu):
    if not on_gpu:
        pytest.skip("it needs an NVIDIA GPU")
    cuda = pytest.importorskip("numba.cuda")
    if not cuda.is_available():
        pytest.skip("this Numba has no GPU")
    return cuda


@pytest.fixture
def add(cuda):
    @cuda.jit
    def add(source, amount, result):
        row, column = cuda.grid(2)
        for channel in range(3):
            result[row, column, channel] = (source[row, column, channel] + amount) & 255

    return add


def test_a_compiled_loop_writes_shared_memory():
    numba = pytest.importorskip("numba")

    @numba.njit
    def invert(source, result):
        for index in np.ndindex(source.shape):
            result[index] = 255 - source[index]

    viewer = headless()
    array = viewer.array("picture", RGB.shape, "uint8", "cpu")
    viewer.image("picture", array)
    with viewer.frame() as frame:
        invert(RGB, np.asarray(frame.write(array)))
    np.testing.assert_array_equal(viewer.capture()[..., :3], ~RGB)


def test_a_device_array_is_shown_after_its_streams_work(cuda, add):
    viewer, stream = headless(), cuda.stream()
    source = cuda.to_device(RGB, stream)
    result = cuda.device_array_like(source, stream)
    for step in range(1, 6):
        add[(*GRID, stream)](source, step, result)
        viewer.image("picture", result)
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB + np.uint8(step))


@pytest.mark.parametrize("sync", [False, True])
def test_a_kernel_writes_shared_memory_with_no_copy(cuda, add, sync):
    viewer, stream = headless(), cuda.stream()
    source = cuda.to_device(RGB, stream)
    array = viewer.array("picture", RGB.shape, "uint8", "cuda")
    viewer.image("picture", array)
    for step in range(1, 6):
        with viewer.frame(stream=stream) as frame:
            add[(*GRID, stream)](source, step, cuda.as_cuda_array(frame.write(array), sync=sync))
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB + np.uint8(step))
    assert viewer.transport[0] == "staged" or viewer.stats().bytes_copied == 0
