"""The ranges that the vendors' profilers get, as a stand-in for both prints them."""

import os
from collections import Counter
from pathlib import Path

import pytest

from pictures import python

JOB = """
    import ctypes, os, numpy as np, transom
    if path := os.environ.get("LOAD"):
        ctypes.CDLL(None).dlopen(path.encode(), os.RTLD_LAZY)
    viewer = transom.Viewer(headless=True, width=8, height=8, device="cpu")
    field = viewer.array("field", (2, 2), "float32")
    for _ in range(3):
        with viewer.frame() as frame:
            frame.write(field)
    try:
        with viewer.frame() as frame:
            frame.write(field)
            raise KeyError
    except KeyError:
        pass
    viewer.capture()
    del frame, field, viewer
"""


@pytest.fixture
def profiler(request):
    drivers = request.config.getoption("drivers")
    path = drivers and drivers / "profiler" / "librocprofiler-sdk-roctx.so.1"
    if not (path and path.exists()):
        pytest.skip("it needs the stand-in drivers")
    return str(path)


def ranges(api, **variables):
    """How many of each name there were. Each must have ended once."""
    lines = [
        line.split(maxsplit=3) for line in python(JOB, env=os.environ | variables).splitlines()
    ]
    started = {line[2]: line[3] for line in lines if line[:2] == [api, "start"]}
    assert sorted(line[2] for line in lines if line[:2] == [api, "stop"]) == sorted(started)
    return Counter(started.values())


def check(counts):
    assert counts.pop("transom: picture") >= 1
    assert counts == {"transom: open bridge": 1, "transom: begin_frame": 4, "transom: frame": 4}


def test_rocprof_sees_frames_and_pictures(profiler):
    check(ranges("roctx", LOAD=profiler))


def test_nsight_sees_frames_and_pictures(profiler):
    if b"InitializeInjectionNvtx2" not in Path(profiler).read_bytes():
        pytest.skip("the stand-in was built without NVTX's headers")
    check(ranges("nvtx", NVTX_INJECTION64_PATH=profiler))


def test_a_library_that_is_only_installed_is_not_loaded(profiler):
    assert not ranges("roctx", LD_LIBRARY_PATH=os.path.dirname(profiler))


def test_a_profiler_that_is_missing_does_no_harm():
    assert not ranges("nvtx", NVTX_INJECTION64_PATH="/no/such/library.so")
