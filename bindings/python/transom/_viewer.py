"""The viewer."""

import os
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _choices as choices
from . import _core
from ._arrays import Array
from ._camera import Camera, camera_from
from ._choices import number_of
from ._devices import HOST, parse_device, stream_handle
from ._dtypes import type_of
from ._frames import Frame
from ._home import Home
from ._link import Stats
from ._pictures import Pictures
from ._recording import Recording
from ._tensor import describe
from ._widgets import Button, Mouse, Widget, mouse_from

Vector = Sequence[float] | NDArray[Any]


class Viewer(Pictures):
    """A window, or a headless picture, that a thread of its own keeps drawn.

    It opens at its first use, on the device of its first GPU array, and closes when it is dropped.
    """

    def __init__(
        self,
        title: str = "Transom",
        *,
        width: int = 1280,
        height: int = 720,
        headless: bool | None = None,
        ui: bool = True,
        max_fps: float = 60,
        budget: float | None = None,
        serve: int | None = None,
        pacing: choices.Pacing = "latest",
        device: Any = None,
        transport: choices.Transport | None = None,
        vulkan_device: int | None = None,
        manual_events: bool = False,
        serve_address: str = "",
    ) -> None:
        """`headless=None` opens a window where there is a display. Under "lockstep" every frame is
        drawn, and the program waits for that. `device` is needed only for `array`. `budget` is the
        share of a busy device that watching may take: TRANSOM_BUDGET or 0.1, and 1 for no limit."""
        options = {
            "title": title,
            "width": width,
            "height": height,
            "headless": headless,
            "ui": ui,
            "max_fps": max_fps,
            "budget": budget,
            "serve": serve,
            "serve_address": serve_address,
            "manual_events": manual_events,
            "pacing": number_of("pacing", pacing, choices.Pacing),
            "transport": transport and number_of("transport", transport, choices.Transport),
            "vulkan_device": vulkan_device,
        }
        self._home = Home(options, None if device is None else parse_device(device))
        weakref.finalize(self, self._home.close)

    @property
    def _native(self) -> _core.Viewer:
        return self._home.link.viewer

    def frame(self, stream: Any = None) -> Frame:
        """Groups this thread's updates, until the `with` statement ends, into one frame.

        Its stream is that of its first GPU array, or else the current one of PyTorch or CuPy.
        """
        if self._home.frame:
            raise _core.Error("this thread has a frame open already; publish that first")
        frame = Frame(self._home, None if stream is None else stream_handle(stream))
        self._home.frame = frame
        return frame

    def wants_frame(self) -> bool:
        """Whether there is use for a new frame, so that a loop can skip making one."""
        if not self._home.has_link:
            return self.is_open()
        link = self._home.link
        link.let_go()
        return link.bridge.wants_frame((link.device.backend, link.current_stream()))

    def array(
        self, name: str, shape: int | Sequence[int], dtype: Any = "float32", device: Any = None
    ) -> Array:
        """Zeroed shared memory, on that device or else the viewer's, for `Frame.write`."""
        kind = type_of(dtype)
        where = None if device is None else parse_device(device)
        link = self._home.settle(where, f"array {name!r} was made there")
        return Array(link, name, tuple(np.atleast_1d(shape).tolist()), kind)

    def plot(self, name: str, value: Any) -> None:
        """Appends one number to a live curve. One on a GPU arrives when it has been computed."""
        if isinstance(value, int | float | np.number):
            self._home.plot(name, float(value))
            return
        number = describe(value)
        if number.count != 1 or not number.type.scalar:
            raise ValueError(f"plot {name!r}: give one number, not an array of {number.shape}")
        if number.device.backend != HOST:
            self._home.link_for(number.device, number.stream or 0).plot(name, number)
        elif number.type.name == "bfloat16":
            self._home.plot(name, (number.as_numpy().astype("u4") << 16).view("f4").item())
        else:
            self._home.plot(name, float(number.as_numpy().item()))

    @overload
    def slider(self, name: str, value: int, min: int, max: int) -> Widget[int]: ...
    @overload
    def slider(self, name: str, value: float, min: float, max: float) -> Widget[float]: ...
    def slider(self, name: str, value: Any, min: float, max: float) -> Widget[Any]:
        """Makes a slider, or finds the one of this name. If all three are ints, so is its value."""
        if all(isinstance(each, int | np.integer) for each in (value, min, max)):
            return self._widget(name, lambda viewer: viewer.whole_slider(name, value, min, max))
        return self._widget(name, lambda viewer: viewer.slider(name, value, min, max))

    def checkbox(self, name: str, value: bool = False) -> Widget[bool]:
        """Makes a checkbox, or finds the one of this name."""
        return self._widget(name, lambda viewer: viewer.checkbox(name, bool(value)))

    def color(self, name: str, value: Sequence[float]) -> Widget[tuple[float, float, float]]:
        """Makes a picker of (r, g, b) from 0 to 1, or finds the one of this name."""
        return self._widget(name, lambda viewer: viewer.color(name, value))

    def button(self, name: str) -> Button:
        """Makes a button, or finds the one of this name."""
        return self._home.keep(name, Button(self._native, lambda viewer: viewer.button(name)))

    def _widget(self, name: str, make: Any) -> Widget[Any]:
        return self._home.keep(name, Widget[Any](self._native, make))

    def mouse(self) -> Mouse:
        """The cursor, its buttons, and the element that it rests on."""
        return mouse_from(self._native.mouse())

    def key_down(self, key: str) -> bool:
        """While a key, such as "a", "3", "f1", "space", "left" or "shift", is held."""
        return self._native.key_down(key)

    def key_pressed(self, key: str) -> bool:
        """True once for each press."""
        return self._native.key_pressed(key)

    def camera(self, convention: choices.Convention = "opengl", panel: int = 0) -> Camera:
        """A panel's camera as it is now."""
        number = number_of("convention", convention, choices.Convention)
        return camera_from(self._native.camera(number, panel), convention)

    def set_camera(
        self,
        camera: Camera | None = None,
        *,
        position: Vector | None = None,
        target: Vector | None = None,
        up: Vector | None = None,
        field_of_view: float | None = None,
        mode: choices.CameraMode | None = None,
        span: float | None = None,
        left_drag: bool | None = None,
        panel: int = 0,
    ) -> None:
        """Takes a camera's pose and field of view, and then any options. The rest stays."""
        if camera is not None:
            self._home.set_camera(camera._fields() | {"panel": panel})
        points = {"position": position, "target": target, "up": up}
        options: dict[str, Any] = {
            key: None if point is None else tuple(map(float, point))
            for key, point in points.items()
        }
        options |= {"field_of_view": field_of_view, "span": span, "left_drag": left_drag}
        options["mode"] = mode and number_of("mode", mode, choices.CameraMode)
        if any(option is not None for option in options.values()):
            self._home.set_camera(options | {"panel": panel})

    def capture(self, width: int = 0, height: int = 0) -> NDArray[np.uint8]:
        """The last frame as (height, width, 4) bytes. A side of zero follows the viewer's."""
        rows, columns, rgba = self._native.capture(width, height)
        return np.frombuffer(rgba, np.uint8).reshape(rows, columns, 4)

    def screenshot(self, path: str | os.PathLike[str], width: int = 0, height: int = 0) -> None:
        """Saves the last frame, without the panel, as a PNG."""
        self._native.screenshot(os.fspath(path), width, height)

    def record(
        self,
        path: str | os.PathLike[str],
        *,
        width: int = 0,
        height: int = 0,
        fps: float = 60,
        quality: int = 80,
    ) -> Recording:
        """To an ".mp4" or a ".gif" through ffmpeg, or to numbered PNGs: "frame%04d.png"."""
        return Recording(self._home, os.fspath(path), (width, height), fps, quality)

    def pause(self, paused: bool = True) -> None:
        """As the panel's button does. While paused, updates and `wants_frame` wait."""
        self._native.pause(bool(paused))

    def step(self) -> None:
        """Lets one round of updates through a pause."""
        self._native.step()

    def is_paused(self) -> bool:
        return self._native.is_paused()

    def is_open(self) -> bool:
        """False once the user, `close` or an error has closed it."""
        return self._home.is_open()

    def is_headless(self) -> bool:
        return self._native.is_headless()

    def wait(self) -> None:
        """Blocks until the viewer is closed, unless nobody can close it."""
        self._native.wait()

    def poll(self) -> None:
        """With `manual_events`, handles the window's events."""
        self._native.poll()

    def close(self) -> None:
        """Takes the window away. Later updates succeed, and `capture` still works."""
        self._home.close()

    @property
    def url(self) -> str:
        """The address of its page, with the token; empty if it has none."""
        return self._native.url()

    @property
    def device(self) -> str:
        """Where it is now: "cpu", "cuda:0", "rocm:1" or such."""
        return str(self._home.link.device)

    @property
    def transport(self) -> tuple[str, str]:
        """How frames reach Vulkan, and why in no better way."""
        return self._home.link.bridge.transport()

    def stats(self) -> Stats:
        return self._home.link.stats()

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "viewer.png")
            self.screenshot(path)
            return path.read_bytes()
