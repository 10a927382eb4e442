"""Viewers beside PyTorch's captured graphs and compiled functions."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import transom
from pictures import headless, noise

pytestmark = pytest.mark.machines("real-host", "real-cuda", "real-hip")
RGB = noise(12, 16, 3)


@pytest.fixture
def rgb(torch, on_gpu):
    return torch.tensor(RGB, device="cuda" if on_gpu else "cpu")


@pytest.fixture
def graph(torch, on_gpu, rgb):
    if not on_gpu:
        pytest.skip("only a GPU captures graphs")
    # PyTorch wants a kernel to have run before it is captured.
    rgb.add_(0)
    return torch.cuda.CUDAGraph()


def assert_shows(viewer, steps):
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB + np.uint8(steps))


def test_a_graph_is_captured_with_frames_in_flight_and_each_replay_is_shown(torch, rgb, graph):
    viewer = headless()
    viewer.image("picture", rgb)
    with torch.cuda.graph(graph):
        rgb.add_(1)
        assert_shows(viewer, 0)
    for step in range(1, 6):
        graph.replay()
        viewer.image("picture", rgb)
        assert_shows(viewer, step)


def test_a_graph_replays_inside_a_frame(torch, rgb, graph):
    viewer = headless()
    array = viewer.array("picture", rgb.shape, rgb.dtype, rgb.device)
    viewer.image("picture", array)
    with torch.cuda.graph(graph):
        rgb.add_(1)
    for step in range(1, 6):
        with viewer.frame() as frame:
            graph.replay()
            torch.from_dlpack(frame.write(array)).copy_(rgb)
        assert_shows(viewer, step)


def test_an_update_inside_a_capture_is_refused_and_the_capture_survives(torch, rgb, graph):
    viewer = headless()
    viewer.image("picture", rgb)
    with torch.cuda.graph(graph):
        rgb.add_(1)
        with pytest.raises(transom.Error, match="capturing a graph"):
            viewer.image("picture", rgb)
    graph.replay()
    viewer.image("picture", rgb)
    assert_shows(viewer, 1)


def test_a_viewers_whole_life_on_another_thread_leaves_a_capture_valid(torch, rgb, graph):
    def use_a_viewer():
        with headless(device=rgb.device) as viewer:
            viewer.image("picture", RGB)
            assert_shows(viewer, 0)

    with ThreadPoolExecutor(1) as pool, torch.cuda.graph(graph):
        rgb.add_(1)
        pool.submit(use_a_viewer).result()
    graph.replay()
    np.testing.assert_array_equal(rgb.cpu().numpy(), RGB + np.uint8(1))


def test_a_compiled_functions_output_is_shown_though_the_next_call_reuses_it(torch, rgb):
    if not hasattr(torch, "compile"):
        pytest.skip(f"PyTorch {torch.__version__} has no torch.compile")
    advance = torch.compile(lambda picture, by: picture + by, mode="reduce-overhead")
    amounts = torch.arange(7, dtype=rgb.dtype, device=rgb.device)
    viewer = headless()
    # On a GPU the first call warms up, the second is captured, and the rest are replays.
    for step in range(1, 6):
        viewer.image("picture", advance(rgb, amounts[step].clone()))
        advance(rgb, amounts[step + 1].clone())
        assert_shows(viewer, step)
