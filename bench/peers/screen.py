"""What the X server got: a library's own word is not taken for a picture or a count of them."""

import ctypes
import select
import time
from ctypes import byref, c_int, c_uint, c_ulong, c_void_p

import numpy as np
from numpy.typing import NDArray
from PIL import ImageGrab
from work import HEIGHT, WIDTH

_RAW_RECTANGLES = 0  # XDamageReportRawRectangles: an event for every drawing.


class _DamageEvent(ctypes.Structure):
    """The start of an XDamageNotifyEvent, padded to hold any XEvent."""

    _fields_ = (
        ("type", c_int),
        ("serial_to_damage", c_ulong * 5),
        ("level_and_more", c_int * 2),
        ("timestamp", c_ulong),
        ("corner", ctypes.c_short * 2),
        ("width", ctypes.c_ushort),
        ("height", ctypes.c_ushort),
        ("padding", c_ulong * 24),
    )


class Screen:
    """Make it before the window is opened, and call `adopt_window` afterwards."""

    def __init__(self) -> None:
        self._x = ctypes.CDLL("libX11.so.6")
        self._x.XOpenDisplay.restype = c_void_p
        self._x.XDefaultRootWindow.restype = c_ulong
        self._display = c_void_p(self._x.XOpenDisplay(None))
        if not self._display:
            raise RuntimeError("cannot open the X display")
        self._others = self._windows()
        self._window = c_ulong()
        self._pixels = 0
        self.last_drawn = 0.0  # When drawing was last noticed, by `time.perf_counter`.

    def adopt_window(self) -> None:
        """Starts to watch the new window."""
        deadline = time.perf_counter() + 10
        while not (new := self._windows() - self._others):
            if time.perf_counter() > deadline:
                raise RuntimeError(f"it opened no window of {WIDTH} x {HEIGHT}")
            time.sleep(0.05)
        self._window = c_ulong(max(new))
        damage = ctypes.CDLL("libXdamage.so.1")
        if not damage.XDamageQueryExtension(self._display, byref(c_int()), byref(c_int())):
            raise RuntimeError("the X server has no DAMAGE extension")
        damage.XDamageCreate(self._display, self._window, _RAW_RECTANGLES)

    def raise_window(self) -> None:
        self._x.XMoveWindow(self._display, self._window, 0, 0)
        self._x.XRaiseWindow(self._display, self._window)
        self._x.XSync(self._display, False)

    def pictures(self) -> int:
        """How many times the whole window has been drawn to."""
        event = _DamageEvent()
        while self._x.XPending(self._display):
            self._x.XNextEvent(self._display, byref(event))
            self._pixels += event.width * event.height
            self.last_drawn = time.perf_counter()
        return self._pixels // (WIDTH * HEIGHT)

    def wait_for(self, pictures: int, patience: float = 60) -> bool:
        """Waits for that count. False if nothing is drawn for `patience` seconds before it."""
        connection = self._x.XConnectionNumber(self._display)
        while self.pictures() < pictures:
            if not select.select([connection], [], [], patience)[0]:
                return False
        return True

    def settle(self, quiet: float) -> None:
        """Waits until nothing has been drawn for `quiet` seconds."""
        deadline = time.perf_counter() + 20
        while self.wait_for(self.pictures() + 1, quiet):
            if time.perf_counter() > deadline:
                raise RuntimeError("it keeps drawing with nothing new to show")

    def grab(self) -> NDArray[np.uint8]:
        """The raised window, as (height, width, 3)."""
        return np.asarray(ImageGrab.grab((0, 0, WIDTH, HEIGHT)).convert("RGB"))

    def _windows(self) -> set[int]:
        """The top-level windows that have the right size."""
        root = c_ulong(self._x.XDefaultRootWindow(self._display))
        children, count, unused = ctypes.POINTER(c_ulong)(), c_uint(), byref(c_ulong())
        found = set()
        self._x.XGrabServer(self._display)  # Libraries make and destroy windows as they start.
        self._x.XQueryTree(self._display, root, unused, unused, byref(children), byref(count))
        for child in children[: count.value]:
            width, height = c_uint(), c_uint()
            results = (unused, unused, unused, byref(width), byref(height), unused, unused)
            self._x.XGetGeometry(self._display, c_ulong(child), *results)
            if (width.value, height.value) == (WIDTH, HEIGHT):
                found.add(child)
        self._x.XFree(children)
        self._x.XUngrabServer(self._display)
        self._x.XSync(self._display, False)
        return found
