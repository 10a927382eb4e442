"""What the tests share."""

import os
import signal
import subprocess
import sys
import textwrap

import numpy as np

import transom

BACKGROUND = (24, 26, 31, 255)


def headless(width=16, height=12, **options):
    options = {"headless": True, "ui": False, "max_fps": 0, "antialias": False} | options
    return transom.Viewer(width=width, height=height, **options)


def noise(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def drawn_share(picture):
    return (picture != BACKGROUND).any(-1).mean()


def python(script, *flags, **how):
    """Runs a program that must end well, and gives what it printed.

    If it hangs, it and its forked children are aborted, and print where their threads are.
    """
    command = [sys.executable, "-X", "faulthandler", *flags, "-c", textwrap.dedent(script)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes, **how) as program:
        try:
            output, errors = program.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(program.pid, signal.SIGABRT)
            os.killpg(program.pid, signal.SIGCONT)
            output, errors = program.communicate()
            errors = f"It hung.\n{errors}"
    assert program.returncode == 0, errors
    return output
