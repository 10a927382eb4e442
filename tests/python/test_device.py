"""The GPU paths, on the stand-in drivers."""

import ctypes
import gc

import numpy as np
import pytest

import transom
from pictures import headless, noise
from stand_in import Gpu, consume

pytestmark = pytest.mark.machines("cuda", "hip5", "hip6")
RGB = noise(12, 16, 3).copy()


@pytest.fixture
def gpu(request):
    gpu = Gpu(request.config.driver, request.config.getoption("machine") == "cuda")
    yield gpu
    gc.collect()
    gpu.close()


@pytest.mark.parametrize("transport", [None, "staged"])
def test_any_strides_take_one_copy(gpu, transport):
    with headless(transport=transport) as viewer:
        for view in (
            RGB,
            RGB[None],
            np.asfortranarray(RGB),
            RGB.transpose(2, 0, 1).copy().transpose(1, 2, 0),
            RGB[::-1, ::-1, ::-1].astype(np.int64, order="C")[::-1, ::-1, ::-1],
            (np.repeat(RGB, 2, 1) / 255).astype(np.float16)[:, 1::2],
            np.broadcast_to(RGB[0].copy(), RGB.shape),
        ):
            viewer.image("picture", gpu.upload(RGB * 0))
            before = viewer.stats().bytes_copied
            viewer.image("picture", gpu.upload(view))
            assert transport or 0 < viewer.stats().bytes_copied - before <= 2 * view.nbytes
            expected = np.round(view * (255.0 if view.dtype == np.float16 else 1)).reshape(
                RGB.shape
            )
            np.testing.assert_array_equal(viewer.capture()[..., :3], expected)
        assert viewer.device == gpu.name


def test_bfloat16_and_bool(gpu):
    with headless() as viewer:
        halves = gpu.upload((RGB.astype("f4").view("u4") >> 16).astype("u2"))
        halves.code = 4
        viewer.image("picture", halves, range=(0, 255))
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
        viewer.image("picture", gpu.upload(RGB > 99))
        np.testing.assert_array_equal(viewer.capture()[..., :3], 255 * (RGB > 99))


def test_a_step_does_not_wait_for_its_stream_and_keeps_its_arrays_until_they_are_read(gpu):
    arrays = [gpu.upload(RGB * 0), gpu.upload(RGB * 0), gpu.upload(RGB)]
    loss = gpu.upload(np.array(2.5, "f4"))

    def step():
        for index, array in enumerate(arrays):
            viewer.image(str(index), array)
        viewer.plot("loss", loss)

    with headless() as viewer:
        step()
        viewer.capture()
        with gpu.held():
            step()
            assert viewer.stats().values_fetched == 1
            assert [array.released for array in (*arrays, loss)] == [1, 1, 1, 1]
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
        assert viewer.stats().values_fetched == 2
    assert [array.released for array in (*arrays, loss)] == [2, 2, 2, 2]
    assert loss.streams == [1 if gpu.is_cuda else 0] * 2


@pytest.mark.machines("cuda")
def test_the_copy_is_on_the_arrays_own_stream(gpu):
    stream, other = gpu.stream(), gpu.stream()
    array, filled, zeros = gpu.upload(RGB * 0), gpu.upload(RGB), gpu.upload(RGB * 0)
    with headless() as viewer:
        viewer.image("behind", RGB[::-1])
        viewer.image("picture", array.on_stream(stream))
        viewer.capture()
        with gpu.held(stream):
            gpu.copy(array.memory, filled.memory, RGB.size, stream)
            with viewer.frame():
                viewer.image("behind", RGB[::-1])
                viewer.image("picture", array.on_stream(stream))
                with pytest.raises(transom.Error, match="different frames"):
                    viewer.image("elsewhere", array.on_stream(other))
            gpu.copy(array.memory, zeros.memory, RGB.size, stream)
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)


def test_a_viewer_follows_its_first_gpu_array_with_all_that_it_had(gpu):
    def picture(move):
        with headless(400, 200, ui=True) as viewer:
            slider = viewer.slider("rate", 1.0, 0, 4)
            slider.value = 3
            viewer.set_camera(target=(4, 4, 0), span=30)
            viewer.image("target", RGB[::-1])
            viewer.plot("loss", 4)
            with viewer.frame():
                viewer.image("error", RGB[..., 0], panel=2)
                viewer.image("render", move(RGB), panel=1)
            viewer.plot("loss", move(np.array(1.0)))
            assert viewer.slider("rate", 1.0, 0, 4) is slider
            assert slider.value == 3
            return viewer.device, viewer.capture()

    device, moved = picture(gpu.upload)
    assert device == gpu.name
    np.testing.assert_array_equal(moved, picture(lambda array: array)[1])


def test_the_page_keeps_its_address_when_the_viewer_moves(gpu):
    with headless(serve=0) as viewer:
        url = viewer.url
        viewer.image("picture", gpu.upload(RGB))
        assert (viewer.device, viewer.url) == (gpu.name, url)


def test_a_cpu_array_on_a_gpu_is_taken_as_it_is_at_the_call(gpu):
    with headless(device=gpu.name) as viewer:
        array = RGB.copy()
        with viewer.frame():
            viewer.image("picture", array)
            array[:] = 0
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)


def test_a_viewer_that_cannot_move_says_how_to_make_one(gpu):
    with headless() as viewer:
        viewer.array("field", (2, 2))
        with pytest.raises(transom.Error, match=f'Viewer\\(device="{gpu.name}"\\)'):
            viewer.image("picture", gpu.upload(RGB))
    with pytest.raises(transom.Error, match="device 7"):
        headless(device=gpu.name.replace("0", "7"))


def test_shared_memory_is_exported_on_the_frames_stream_and_outlives_the_viewer(gpu):
    stream, source = gpu.stream(), gpu.upload(RGB)
    viewer = headless(device=gpu.name)
    array = viewer.array("picture", RGB.shape, "uint8")
    viewer.image("picture", array)
    with viewer.frame(stream) as frame:
        memory = frame.write(array)
        with pytest.raises(BufferError, match="another stream"):
            memory.__dlpack__(stream=None)
        tensor = consume(memory.__dlpack__(stream=stream))
        assert tuple(tensor.device) == source.__dlpack_device__()
        assert (tensor.shape[:3], tensor.strides[:3]) == ([12, 16, 3], [48, 3, 1])
        interface = memory.__cuda_array_interface__
        assert (interface["data"][0], interface["stream"]) == (tensor.data, stream)
        gpu.copy(tensor.data, source.memory, RGB.size, stream)
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
    assert viewer.stats().bytes_copied == 0

    del viewer, array, frame, memory
    gc.collect()
    again = np.zeros_like(RGB)
    gpu.copy(again.ctypes.data, tensor.data, RGB.size)
    gpu.wait()
    np.testing.assert_array_equal(again, RGB)
    tensor.deleter(ctypes.addressof(tensor))


def test_a_shader_refuses_strides_that_no_framework_can_undo(gpu):
    with headless() as viewer, pytest.raises(ValueError, match="contiguous"):
        viewer.shader("own", "void main() {}", {"data": gpu.upload(RGB[::2])})
