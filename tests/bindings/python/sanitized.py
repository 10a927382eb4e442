"""Runs pytest, with the same arguments, against a package that was built with a sanitizer.

The interpreter was built without one, so the sanitizer's runtime must be in LD_PRELOAD.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import re
import sys
from pathlib import Path

import pytest


def mapped_libraries():
    maps = Path("/proc/self/maps").read_text()
    return set(re.findall(r" (/\S+\.so[.\d]*)$", maps, re.MULTILINE))


def send_reports_past_pytest():
    """pytest captures descriptor 2, and what it has captured is lost if a report is fatal."""
    paths = [path for path in mapped_libraries() if re.search(r"/lib(a|t|ub)san\.", path)]
    for path in paths:
        ctypes.CDLL(path)["__sanitizer_set_report_fd"](ctypes.c_void_p(os.dup(2)))


class KeepDriversLoaded:
    """The globals of a driver that Vulkan's loader has unloaded look like leaks."""

    def pytest_sessionstart(self):
        # It imports NumPy, which must wait for import_numpy_random.
        import transom

        with transom.Viewer(headless=True, device="cpu"):
            for path in mapped_libraries():
                # A file can be mapped without being loaded.
                with contextlib.suppress(OSError):
                    ctypes.CDLL(path, os.RTLD_NOLOAD | os.RTLD_NODELETE)


def leak_sanitizer(function):
    """Calls it, or gives zero under ThreadSanitizer."""
    return getattr(ctypes.CDLL(None), f"__lsan_{function}", int)()


def import_numpy_random():
    """Its extension modules leak a few of Python's objects as they start."""
    # This empties Python's free lists, whose blocks would still count as leaks.
    gc.collect()
    leak_sanitizer("disable")
    importlib.import_module("numpy.random")
    leak_sanitizer("enable")


def has_leaks():
    """Python drops its last pointers to much of its memory as it exits, so this looks earlier."""
    gc.collect()
    return leak_sanitizer("do_recoverable_leak_check") != 0


if __name__ == "__main__":
    send_reports_past_pytest()
    import_numpy_random()
    status = pytest.main(sys.argv[1:], plugins=[KeepDriversLoaded()])
    sys.exit(1 if has_leaks() else status)
