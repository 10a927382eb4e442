"""What the tests share."""

import subprocess
import sys
import textwrap

import numpy as np

import transom

BACKGROUND = (24, 26, 31, 255)


def headless(width=16, height=12, **options):
    options = {"headless": True, "ui": False, "max_fps": 0} | options
    return transom.Viewer(width=width, height=height, **options)


def noise(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def drawn_share(picture):
    return (picture != BACKGROUND).any(-1).mean()


def python(script, *flags, **how):
    """Runs a program that must end well, and gives what it printed."""
    command = [sys.executable, *flags, "-c", textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **how)
    assert done.returncode == 0, done.stderr
    return done.stdout
