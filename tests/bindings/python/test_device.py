"""The GPU paths, on the stand-in drivers."""

import ctypes
import faulthandler
import gc
import time
from contextlib import nullcontext, suppress

import numpy as np
import pytest

import transom
from pictures import drawn_share, headless, noise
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


def test_strided_poses_cells_and_coordinates(gpu):
    def turned(array):
        return gpu.upload(np.asfortranarray(array))

    poses = np.tile(np.eye(4, dtype="f4"), (5, 1, 1))
    poses[:, :3, 3] = noise(5, 3) / 99
    square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], "f4")
    nodes = np.concatenate([square + np.float32([0, 0, z]) for z in range(3)])
    cells, edges = np.arange(8) + np.array([[0], [4]]), np.arange(34.0) ** 2
    pictures = []
    for give, x in ((np.array, edges[::2]), (turned, gpu.upload(edges[::2]))):
        with headless(96, 32, device=gpu.name) as viewer:
            layers = [
                viewer.mesh("mesh", square[:3], instances=give(poses), color=give(noise(5, 3))),
                viewer.cells("cells", nodes, give(cells), transform=give(poses[1]), panel=1),
                viewer.image("image", RGB, coordinates=(x, 64 * np.arange(13)), panel=2),
            ]
            pictures.append(viewer.capture())
            assert [layer.error for layer in layers] == [""] * 3
    assert all(drawn_share(panel) > 0 for panel in np.split(pictures[0], 3, axis=1))
    np.testing.assert_array_equal(*pictures)


def test_bfloat16_and_bool(gpu):
    with headless() as viewer:
        halves = gpu.upload((RGB.astype("f4").view("u4") >> 16).astype("u2"))
        halves.code = 4
        viewer.image("picture", halves, range=(0, 255))
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
        viewer.image("picture", gpu.upload(RGB > 99))
        np.testing.assert_array_equal(viewer.capture()[..., :3], 255 * (RGB > 99))


@pytest.mark.machines("cuda")
def test_complex_numbers_are_read_where_they_lie(gpu):
    numbers = (RGB[..., 0] * (0.6 + 0.8j)).astype("c8")
    for view in (numbers, np.asfortranarray(numbers)):
        array = gpu.upload(view)
        for given in (array, array.on_stream(1)):
            with headless() as viewer:
                viewer.image("picture", transom.magnitude(given), range=(0, 255), colormap="grey")
                np.testing.assert_array_equal(viewer.capture()[..., 0], RGB[..., 0])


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


def test_numbers_on_a_gpu_keep_their_steps_among_those_from_the_host(gpu):
    def picture(move, hold):
        numbers = [move(np.array(value, "f4")) for value in (5, 9, 7)]
        with headless(400, 400, ui=True, device=gpu.name) as viewer:
            viewer.plot("loss", {"a": numbers[0], "b": 1}, step=0)
            viewer.capture()
            with hold():
                viewer.plot("loss", {"a": numbers[2], "b": numbers[0]}, step=10)
                viewer.plot("loss", {"a": numbers[1]}, step=40)
                viewer.plot("loss", {"a": 2, "b": numbers[2]}, step=30)
            return viewer.capture()

    np.testing.assert_array_equal(
        picture(gpu.upload, gpu.held), picture(lambda array: array, nullcontext)
    )


def test_a_batch_takes_one_copy_on_the_device(gpu):
    batch = noise(4, 3, 8, 6)
    with headless() as on_cpu, headless(device=gpu.name) as viewer:
        on_cpu.image("batch", batch[::2])
        viewer.image("batch", gpu.upload(batch[::2]))
        assert 0 < viewer.stats().bytes_copied <= batch.nbytes
        np.testing.assert_array_equal(viewer.capture(), on_cpu.capture())


def test_a_viewer_follows_its_first_gpu_array_with_all_that_it_had(gpu):
    def picture(move):
        with headless(400, 200, ui=True) as viewer:
            slider = viewer.slider("rate", 1.0, 0, 4)
            slider.value = 3
            viewer.set_camera(target=(4, 4, 0), span=30)
            viewer.link_panels(0, 1)
            viewer.arrange_panels(rows=2, titles=["truth"])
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


def test_widgets_move_to_the_gpu_as_they_were_last_defined(gpu):
    with headless() as viewer:
        viewer.checkbox("mode")
        with viewer.group("all"):
            mode, note = viewer.choice("mode", ["a", "b"]), viewer.entry("note")
            viewer.text("state", "starting")
            mode.value, note.value = "b", "typed"
            viewer.image("picture", gpu.upload(RGB))
        assert (viewer.device, mode.value, note.value) == (gpu.name, "b", "typed")
        viewer.choice("mode", ["c"])
        assert mode.value == "c"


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


def test_cpu_arrays_are_uploaded_without_waiting_for_the_stream(gpu, monkeypatch):
    # With room for 16 pictures, later steps must use the memory of earlier ones.
    monkeypatch.setattr("transom._device_context.PINNED_LIMIT", 16 * 768)
    with headless(device=gpu.name) as viewer:
        viewer.image("picture", RGB)
        for step in range(20):
            viewer.capture()
            with gpu.held():
                viewer.image("picture", RGB[::-1])
                viewer.image("picture", RGB + step)
            np.testing.assert_array_equal(viewer.capture()[..., :3], RGB + step)


def test_a_viewer_moves_to_a_gpu_without_waiting_for_its_stream(gpu):
    array = gpu.upload(RGB)
    with headless() as viewer:
        viewer.image("behind", RGB[::-1])
        with gpu.held():
            viewer.image("picture", array)
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)


@pytest.mark.parametrize("limit", [0, 4096, 1 << 20])
def test_uploads_in_flight_stay_apart_whatever_can_be_pinned(gpu, monkeypatch, limit):
    monkeypatch.setattr("transom._device_context.PINNED_LIMIT", limit)
    sources = [noise(50, 8, seed=seed).T for seed in range(20)]
    with headless(device=gpu.name) as viewer:
        arrays = [viewer.array(str(index), (8, 50), "uint8") for index in range(20)]
        gpu.call_back(lambda: time.sleep(0.2), 0)
        for first in (0, 10):
            with viewer.frame() as frame:
                for index in range(first, first + 10):
                    frame.copy(arrays[index], sources[index])
        found = np.zeros((8, 50), "uint8")
        with viewer.frame() as frame:
            for array, source in zip(arrays, sources, strict=True):
                gpu.copy(found.ctypes.data, frame.previous(array).address, found.size)
                np.testing.assert_array_equal(found, source)


def test_freeing_a_viewer_lets_another_streams_python_callback_run(gpu):
    viewer = headless(device=gpu.name)
    viewer.image("picture", RGB)
    viewer.close()
    finished = []
    gpu.call_back(lambda: (time.sleep(0.5), finished.append(True))[0], gpu.stream())
    # A deadlock would hold the GIL, so no Python thread could end it.
    faulthandler.dump_traceback_later(30, exit=True, file=2)
    del viewer
    gc.collect()
    faulthandler.cancel_dump_traceback_later()
    assert finished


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


def export(memory, stream):
    """The address that a framework on that stream would get."""
    tensor = consume(memory.__dlpack__(stream=stream or None))
    address = tensor.data
    tensor.deleter(ctypes.addressof(tensor))
    return address


@pytest.mark.parametrize("default", ["neither", "frame", "consumer"])
@pytest.mark.parametrize("slow", ["frame", "consumer"])
def test_a_consumers_other_stream_is_ordered_within_the_frame(gpu, default, slow):
    streams = {name: 0 if name == default else gpu.stream() for name in ("frame", "consumer")}
    early, late = gpu.upload(RGB // 2), gpu.upload(RGB)
    with headless(device=gpu.name) as viewer:
        array = viewer.array("picture", RGB.shape, "uint8")
        viewer.image("picture", array)
        with gpu.held(streams[slow]):
            with viewer.frame(streams["frame"]) as frame:
                memory = frame.write(array)
                gpu.copy(memory.address, early.memory, RGB.size, streams["frame"])
                address = export(memory, streams["consumer"])
                gpu.copy(address, late.memory, RGB.size, streams["consumer"])
            time.sleep(0.1)
            stats = viewer.stats()
            assert stats.last_frame_finished < stats.frames_published
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
        with pytest.raises(BufferError, match="frame has ended"):
            export(memory, streams["consumer"])


@pytest.mark.parametrize("by_exception", [True, False])
def test_a_dropped_frames_other_stream_cannot_overwrite_the_next_frame(gpu, by_exception):
    own, other = gpu.stream(), gpu.stream()
    stale, fresh = gpu.upload(RGB // 2), gpu.upload(RGB)
    with headless(device=gpu.name) as viewer:
        array = viewer.array("picture", RGB.shape, "uint8")
        viewer.image("picture", array)
        with gpu.held(other):
            frame = viewer.frame(own)
            memory = frame.write(array)
            gpu.copy(export(memory, other), stale.memory, RGB.size, other)
            if by_exception:
                with suppress(KeyError), frame:
                    raise KeyError
            else:
                del frame
            with viewer.frame(own) as following:
                assert following.write(array).address == memory.address
                gpu.copy(memory.address, fresh.memory, RGB.size, own)
            time.sleep(0.1)
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)


def test_a_capturing_consumer_is_refused_and_its_capture_survives(gpu):
    stream, graph = gpu.stream(), ctypes.c_void_p()
    with headless(device=gpu.name) as viewer:
        array = viewer.array("picture", RGB.shape, "uint8")
        with viewer.frame() as frame:
            memory = frame.write(array)
            gpu.call("cuStreamBeginCapture_v2", "hipStreamBeginCapture", stream, 0)
            with pytest.raises(BufferError, match="capturing a graph"):
                export(memory, stream)
            gpu.call("cuStreamEndCapture", "hipStreamEndCapture", stream, ctypes.byref(graph))


def test_a_shader_refuses_strides_that_no_framework_can_undo(gpu):
    with headless() as viewer, pytest.raises(ValueError, match="contiguous"):
        viewer.shader("own", "void main() {}", {"data": gpu.upload(RGB[::2])})


def test_a_dropped_frame_with_an_upload_in_it_ends_at_once(gpu):
    with headless(device=gpu.name) as viewer:
        gc.disable()
        try:
            frame = viewer.frame()
            viewer.image("dropped", RGB * 0)
            del frame
            viewer.image("picture", RGB)
        finally:
            gc.enable()
        np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
