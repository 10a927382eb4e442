"""Lifetimes, signals, forks and windows. Most need an interpreter of their own."""

import ctypes
import gc
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from pictures import headless, python
from stand_in import consume, libc

pytestmark = pytest.mark.machines("real-host", "real-cuda", "real-hip", "cuda")
on_real_drivers = pytest.mark.machines("real-host", "real-cuda", "real-hip")
PRELUDE = """
        import os, signal, subprocess, sys, threading, time
        import numpy as np, transom
        device = os.environ.get("TEST_DEVICE")
"""


@pytest.fixture(autouse=True)
def device(request, monkeypatch, on_gpu):
    """The machine's GPU, or None. PRELUDE gives it to the scripts."""
    if not on_gpu:
        return None
    name = request.config.getoption("machine").removeprefix("real-")
    monkeypatch.setenv("TEST_DEVICE", name)
    return name


def threads_named(name):
    """Each bridge has one "transom-free"."""
    found = subprocess.run(f"cat /proc/{os.getpid()}/task/*/comm", shell=True, capture_output=True)
    return found.stdout.split().count(name)


def test_memory_outlives_its_viewer_and_is_freed_by_a_thread_with_no_gil():
    gc.collect()
    before = threads_named(b"transom-free")
    viewer = headless()
    array = viewer.array("field", 1000, "uint8")
    with viewer.frame() as frame:
        view = np.asarray(frame.write(array))
        tensor = consume(frame.write(array).__dlpack__())
        frame.write(array).__dlpack__(max_version=(1, 0))
    with viewer.frame() as frame:
        frame.resize(array, 100_000)
        frame.write(array)
    del viewer, array, frame
    view[:] = 7
    del view
    assert ctypes.string_at(tensor.data, 1000) == b"\7" * 1000
    assert threads_named(b"transom-free") == before + 1

    thread = ctypes.c_ulong()
    libc.pthread_create(ctypes.byref(thread), None, tensor.deleter, ctypes.byref(tensor))
    # This call keeps the GIL.
    ctypes.PyDLL(None).pthread_join(thread, None)
    assert threads_named(b"transom-free") == before


def test_things_may_live_until_the_interpreter_exits(torch):
    script = """
        import ctypes, torch
        viewer = transom.Viewer(headless=True, width=8, height=8, device=device)
        array = viewer.array("field", (8, 8))
        layer, slider = viewer.image("field", array), viewer.slider("a", 1, 0, 2)
        frame = viewer.frame()
        tensor, leaked = torch.from_dlpack(frame.write(array)), frame.write(array).__dlpack__()
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(leaked))
        print(tensor.fill_(2).sum().item())
    """
    assert python(PRELUDE + script) == "128.0\n"


def test_a_daemon_thread_may_be_updating_at_exit():
    script = """
        viewer = transom.Viewer(headless=True, width=8, height=8, device=device)
        def update(name):
            while True:
                viewer.image(name, np.zeros((300, 300)))
                started.set()
        started = threading.Event()
        for name in "abc":
            threading.Thread(target=update, args=name, daemon=True).start()
        print(started.wait())
    """
    assert python(PRELUDE + script) == "True\n"


def test_a_paused_update_lets_other_threads_run_and_ctrl_c_end_it(device):
    viewer = headless(1, 1, device=device)
    viewer.image("level", np.uint8([[1]]))
    viewer.pause()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    two = np.uint8([[2]])
    for wait in (
        viewer.wants_frame,
        lambda: viewer.image("level", two),
        lambda: viewer.image("new", two),
    ):
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            wait()
    signal.signal(signal.SIGINT, handler)
    assert viewer.capture()[0, 0, 0] == 1
    viewer.step()
    viewer.image("level", np.uint8([[3]]))
    assert viewer.capture()[0, 0, 0] == 3


def test_a_forked_child_exits_cleanly_and_the_parent_goes_on():
    pytest.importorskip("torch")
    script = """
        import torch
        viewer = transom.Viewer(headless=True, width=1, height=1, ui=False, device=device)
        viewer.image("level", np.uint8([[1]]))
        viewer.capture()
        other = transom.Viewer(headless=True, width=1, height=1, device=device).capture()
        if os.fork() == 0:
            try:
                viewer.capture()
            except transom.Error as error:
                sys.exit(0 if "spawn" in str(error) else 3)
            sys.exit(4)
        print(os.wait()[1])
        for batch in torch.utils.data.DataLoader(np.uint8([[5], [9]]), num_workers=2):
            viewer.image("level", batch)
            print(viewer.capture()[0, 0, 0])
    """
    assert python(PRELUDE + script).split() == ["0", "5", "9"]


def test_a_data_loader_forks_in_each_epoch_with_frames_in_flight(torch):
    script = """
        import torch
        where = "cuda" if device else "cpu"
        viewer = transom.Viewer(headless=True, width=1, height=1, ui=False)
        loader = torch.utils.data.DataLoader(
            np.uint8([[5], [9], [13]]),
            num_workers=2,
            multiprocessing_context="fork",
            pin_memory=bool(device),
        )
        for epoch in range(3):
            viewer.image("level", torch.zeros(1, 1, dtype=torch.uint8, device=where))
            for batch in loader:
                level = batch.to(where, non_blocking=True) + epoch
                viewer.image("level", level)
                viewer.plot("loss", level.float().sum())
                print(viewer.capture()[0, 0, 0])
    """
    expected = [str(level + epoch) for epoch in range(3) for level in (5, 9, 13)]
    assert python(PRELUDE + script).split() == expected


# Its limit is fitted to what lavapipe allocates.
@pytest.mark.machines("real-host")
def test_a_screenshot_that_runs_out_of_memory_half_way_fails_alone(tmp_path):
    script = f"""
        import resource
        viewer = transom.Viewer(width=64, height=64, headless=True, ui=False)
        viewer.image("noise", np.random.default_rng(0).integers(0, 255, (2000, 2000, 3), "uint8"))
        viewer.capture(2000, 2000)
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        # Enough for the picture, and not for all of its compressed form.
        usual = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (used + 28 * 2**20, usual[1]))
        try:
            viewer.screenshot("{tmp_path}/large.png", 2000, 2000)
        except transom.Error as error:
            print(error)
        resource.setrlimit(resource.RLIMIT_AS, usual)
        viewer.screenshot("{tmp_path}/small.png")
    """
    exact = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "131072"}
    assert "no memory for a PNG of 2000 x 2000" in python(PRELUDE + script, env=os.environ | exact)
    assert os.listdir(tmp_path) == ["small.png"]


@pytest.fixture
def desktop():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("there is no Xvfb, or no xdotool")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "320x240x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {"DISPLAY": ":" + server.stdout.readline().strip()}
        server.terminate()


@on_real_drivers
def test_show_waits_in_a_script_until_ctrl_c(desktop):
    script = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt():
            subprocess.getoutput("xdotool search --sync --onlyvisible --name field")
            time.sleep(0.5)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            transom.show(np.eye(8), "field", width=64, height=64, device=device)
            print("returned")
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert python(PRELUDE + script, env=desktop) == "interrupted\n"


@on_real_drivers
@pytest.mark.parametrize("swapchain", ["0", "1"])
def test_a_window_that_another_program_destroys_leaves_its_viewer_headless(desktop, swapchain):
    script = """
        viewer = transom.Viewer("field", width=64, height=64, headless=False, device=device)
        viewer.image("a", np.eye(8))
        # The validation layer blames a program whose window goes while its swapchain is made.
        while viewer.stats().frames_shown < 3:
            viewer.image("a", np.eye(8))
        subprocess.getoutput("xdotool search --sync --onlyvisible --name field windowclose")
        while not viewer.is_headless():
            viewer.image("a", np.eye(8))
        assert viewer.is_open()
        del viewer
        print(transom.Viewer(width=64, height=48, headless=False).capture().shape)
    """
    environment = desktop | {"TRANSOM_SWAPCHAIN": swapchain}
    assert python(PRELUDE + script, env=environment) == "(48, 64, 4)\n"


@on_real_drivers
def test_at_an_idle_prompt_the_window_stays_goes_and_comes_back(desktop):
    def window_is(there):
        search = ["xdotool", "search", "--onlyvisible", "--name", "field"]
        deadline = time.monotonic() + 60
        while (subprocess.run(search, env=desktop, capture_output=True).returncode == 0) != there:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-iq"], env=desktop, text=True, **pipes) as prompt:

        def enter(line):
            print(line, "; print('done')", file=prompt.stdin, flush=True)
            assert prompt.stdout.readline() == "done\n"

        enter("import transom; viewer = transom.show([[1, 2]], 'field', width=64, height=64)")
        window_is(there=True)
        enter("viewer.close()")
        window_is(there=False)
        enter("transom.show([[1, 2]], 'field', width=64, height=64) and None")
        window_is(there=True)
    assert prompt.returncode == 0
