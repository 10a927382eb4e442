"""Where a viewer lives. That is the CPU until its first GPU array, unless it was told."""

import contextlib
import threading
import weakref
from collections import deque
from typing import TYPE_CHECKING, Any, TypeVar, cast
from urllib.parse import urlsplit

from . import _core
from ._devices import CPU, HOST, Device, current_stream
from ._link import Link

if TYPE_CHECKING:
    from ._frames import Frame
    from ._layers import Layer
    from ._widgets import Control

    AnyControl = TypeVar("AnyControl", bound=Control)


class Home:
    def __init__(self, options: dict[str, Any], device: Device | None) -> None:
        self._options = options
        self._link: Link | None = None
        self._lock = threading.RLock()
        self._closed = False
        #: Why it can no longer move; empty while it can.
        self._anchor = ""
        self._local = threading.local()
        self.layers: dict[str, Layer] = {}
        self.controls: dict[str, Control] = {}
        # What to say again after a move.
        self._cameras: deque[dict[str, Any]] = deque(maxlen=64)
        self._plots: deque[tuple[str, float]] = deque(maxlen=1 << 16)
        if device is not None:
            self.settle(device, "it was made with that device")

    @property
    def frame(self) -> "Frame | None":
        """The one that this thread has open."""
        frame: weakref.ref[Frame] | None = getattr(self._local, "frame", None)
        return frame() if frame else None

    @frame.setter
    def frame(self, frame: "Frame | None") -> None:
        self._local.frame = frame and weakref.ref(frame)

    @property
    def has_link(self) -> bool:
        return self._link is not None

    @property
    def link(self) -> Link:
        return self._link or self.link_for(CPU)

    def steady(self) -> contextlib.AbstractContextManager[Any]:
        """Keeps other threads from moving it meanwhile."""
        return contextlib.nullcontext() if self._anchor else self._lock

    def link_for(self, device: Device, stream: int = 0) -> Link:
        """Moves to a GPU if need be. Any link takes the CPU's arrays."""
        with self._lock:
            old = self._link
            if old and (device.backend == HOST or device.suits(old.device)):
                return old
            if old and self._anchor:
                raise _core.Error(
                    f"the array is on {device} and the viewer on {old.device}, since "
                    f'{self._anchor}; make it with Viewer(device="{device}"), or move the array'
                )
            link = self._move(old, device, stream) if old else self._open(device, stream)
            if device.backend != HOST:
                self._anchor = "its first GPU array was"
            return link

    def settle(self, device: Device | None, why: str) -> Link:
        """Stays on that device, or the present one, for good."""
        with self._lock:
            link = self.link_for(device, current_stream(device)) if device else self.link
            if device and not device.suits(link.device):
                raise _core.Error(f"the viewer is on {link.device}; leave out device={device}")
            self._anchor = self._anchor or why
            return link

    def _open(self, device: Device, stream: int) -> Link:
        options = self._options | {"device": device.ordinal}
        bridge = _core.open_bridge((device.backend, stream), options)
        if old := self._link:
            # The new viewer takes over the page's port, and the page reconnects.
            if options["serve"] == 0:
                options["serve"] = urlsplit(old.viewer.url()).port
            old.close()
        if self._closed:
            options |= {"headless": True, "serve": None}
        self._link = Link(device, bridge, options)
        if self._closed:
            self._link.close()
        return self._link

    def _move(self, old: Link, device: Device, stream: int) -> Link:
        if frame := self.frame:
            frame._flush()
        self._closed = not old.viewer.is_open()
        was_paused = old.viewer.is_paused()
        link = self._open(device, stream)
        for layer in self.layers.values():
            layer._move(old, link, stream)
        for control in self.controls.values():
            control._attach(link.viewer)
        while self._cameras:
            link.viewer.set_camera(self._cameras.popleft())
        while self._plots:
            link.viewer.plot(*self._plots.popleft())
        link.viewer.pause(was_paused)
        return link

    def set_camera(self, options: dict[str, Any]) -> None:
        self.link.viewer.set_camera(options)
        if not self._anchor:
            self._cameras.append(options)

    def plot(self, name: str, value: float) -> None:
        self.link.viewer.plot(name, value)
        if not self._anchor:
            self._plots.append((name, value))

    def keep(self, name: str, made: "AnyControl") -> "AnyControl":
        """The first widget of this name, which the library has found to be of the same kind."""
        return cast("AnyControl", self.controls.setdefault(name, made))

    def is_open(self) -> bool:
        return self._link.viewer.is_open() if self._link else not self._closed

    def close(self) -> None:
        self._closed = True
        if self._link:
            self._link.close()
