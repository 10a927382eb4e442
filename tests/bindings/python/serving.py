"""What the tests of the page share."""

import importlib
import os
import time

import pytest

import transom


def needs(name):
    """CI installs it, so there its absence is a failure."""
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def served(**options):
    return transom.Viewer(**{"serve": 0, "width": 64, "height": 48} | options)


def eventually(holds, pause=time.sleep):
    """The limit only turns a hang into a failure."""
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        pause(0.02)
