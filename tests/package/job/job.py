"""The main job, for an installed package: show an array, check its pixels, and get an error.

With a display it does so in a window, which must need no GLFW but the package's own.
"""

import ctypes
import os
from pathlib import Path

import numpy as np

import transom


def loaded(name):
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {Path(line.split(maxsplit=5)[-1]) for line in lines if name in line}


assert not loaded("libX11") | loaded("libglfw"), "importing loads a window system"

in_window = bool(os.environ.get("DISPLAY"))
pixels = np.random.default_rng(0).integers(0, 256, (48, 64, 3), dtype=np.uint8)
viewer = transom.Viewer(width=64, height=48, headless=not in_window, ui=False)
viewer.image("pixels", pixels)
assert np.array_equal(viewer.capture()[..., :3], pixels), "the picture is wrong"
if in_window:
    assert loaded("libglfw") == {Path(transom.__file__).resolve().parent / "_lib/libglfw.so.3"}
try:
    viewer.screenshot("/dev/null/picture.png")
except (transom.Error, OSError) as error:
    assert "picture.png" in str(error)
else:
    raise AssertionError("an error in the library raises nothing")
uncaught_exceptions = ctypes.CDLL("libstdc++.so.6")["_ZSt19uncaught_exceptionsv"]
assert uncaught_exceptions() == 0, "an error upsets the other C++ libraries of the process"
viewer.close()
