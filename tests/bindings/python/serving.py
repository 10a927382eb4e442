"""What the tests of the page share."""

import importlib
import os
import struct
import time

import pytest

import transom

MOVE, PRESS, RELEASE, SCROLL, KEY_PRESS, KEY_RELEASE, SIZE, SHOWN, END = 0, 2, 3, 4, 5, 6, 7, 8, 10
SPACE = 48


def report(kind, code=0, x=0, y=0):
    """What a page sends."""
    return struct.pack("<IIdd", kind, code, x, y)


def needs(name):
    """CI installs it, so there its absence is a failure."""
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def served(**options):
    return transom.Viewer(**{"serve": 0, "width": 64, "height": 48} | options)


def eventually(holds, pause=time.sleep, limit=60):
    """The limit only turns a hang into a failure."""
    deadline = time.monotonic() + limit
    while not holds():
        assert time.monotonic() < deadline
        pause(0.02)
