"""The viewer that users hold. Its state is in _viewer_state.py, and its layers' methods in
_layer_methods.py."""

import os
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from types import TracebackType
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _log, _notebook
from . import _enums as enums
from ._arrays import Array
from ._camera import Camera, camera_from_native, camera_to_native, coordinates_of
from ._colormaps import Color, color_of
from ._device_context import Stats
from ._devices import current_device, parse_device, stream_handle
from ._dtypes import type_of
from ._enums import number_of
from ._frames import Frame
from ._layer_methods import LayerMethods
from ._options import OptionForwarder
from ._panels import groups_of, titles_of
from ._plots import step_of, values_of
from ._ranks import opener_of
from ._recording import AnyPath, Recording
from ._textures import Texture, checked_texture
from ._viewer_state import ViewerState
from ._widgets import Button, Mouse, Widget, mouse_from_native, options_of, text_of

Vector = Sequence[float] | NDArray[Any]


def _axis_labels_of(given: Sequence[str]) -> tuple[str, ...]:
    if isinstance(given, str) or len(given) > 3:
        raise ValueError('give a text for each axis, such as ("x (m)", "y (m)")')
    return (*given, "", "", "")[:3]


_OPTIONS = OptionForwarder({Color: color_of, Sequence[str]: _axis_labels_of})


class Viewer(LayerMethods):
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
        pacing: enums.Pacing = "latest",
        device: Any = None,
        transport: enums.Transport | None = None,
        vulkan_device: int | None = None,
        manual_events: bool = False,
        serve_address: str = "",
        optional: bool = False,
        antialias: bool = True,
        background: Color = "#181a1f",
        axes: bool = False,
        axis_labels: Sequence[str] = (),
        serve_hosts: str = "",
        serve_frame_origins: str = "",
        comm: Any = None,
    ) -> None:
        """`headless=None` opens a window where there is a display. Under "lockstep" every frame is
        drawn, and the program waits for that. `device` is needed only for `array` and `texture`.
        `budget` is the share of a busy device that watching may take: TRANSOM_BUDGET or 0.1, and 1
        for no limit. With `optional`, a lack of Vulkan turns viewing off, as TRANSOM_VIEW=off does.

        `comm` is a communicator of mpi4py's, or a group of torch.distributed. Its ranks then have
        one viewer, to which each gives its own part of the data. They all make the same calls.
        """
        options = _OPTIONS.options(Viewer.__init__, locals())
        options["optional"] = bool(optional)
        # The state sets this key to the device's ordinal whenever it opens a context.
        del options["device"]
        if comm is not None:
            options["comm"] = opener_of(comm)
            # One rank cannot move to another device by itself later.
            device = str(current_device()) if device is None else device
        self._made_in_cell = _notebook.running_cell()
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if self._made_in_cell and headless is None and serve is None and not has_display:
            # The notebook shows it, so the lack of a window needs no remark.
            options["headless"] = True
        if self._made_in_cell and serve:
            _notebook.take_port(self, self._made_in_cell, serve)
        self._viewer_state = ViewerState(options, None if device is None else parse_device(device))
        weakref.finalize(self, self._viewer_state.close)

    @property
    def _native(self) -> _core.Viewer:
        return self._viewer_state.context.viewer

    def frame(self, stream: Any = None) -> Frame:
        """Groups this thread's updates, until the `with` statement ends, into one frame.

        Its stream is that of its first GPU array, or else the current one of PyTorch or CuPy.
        """
        if self._viewer_state.open_transaction():
            raise _core.Error("this thread has a frame open already; publish that first")
        return Frame(
            self._viewer_state.begin_transaction(None if stream is None else stream_handle(stream))
        )

    def wants_frame(self) -> bool:
        """Whether there is use for a new frame, so that a loop can skip making one."""
        return self._viewer_state.wants_frame()

    def array(
        self, name: str, shape: int | Sequence[int], dtype: Any = "float32", device: Any = None
    ) -> Array:
        """Zeroed shared memory, on that device or else the viewer's, for `Frame.write`."""
        kind = type_of(dtype)
        where = None if device is None else parse_device(device)
        context = self._viewer_state.fix_device(where, f"array {name!r} was made there")
        return Array(context.make_array(name, tuple(np.atleast_1d(shape).tolist()), kind))

    def texture(
        self,
        name: str,
        shape: Sequence[int],
        dtype: Any = "float32",
        levels: int = 1,
        device: Any = None,
    ) -> Texture:
        """A zeroed texture, on that device or else the viewer's, for `Frame.write`.

        `shape` is (height, width), with or without a last axis of 1, 2 or 4 channels. `dtype` is
        uint8 or uint16, which shaders read as 0 to 1, or float16 or float32. `levels=0` asks for
        the whole mip chain.
        """
        checked = checked_texture(name, shape, dtype, levels)
        where = None if device is None else parse_device(device)
        context = self._viewer_state.fix_device(where, f"texture {name!r} was made there")
        return Texture(context.make_texture(name, *checked))

    def plot(self, name: str, value: Any, step: float | None = None) -> None:
        """Appends a number to a live curve, or with {"train": a, "test": b} one to each of several.

        A number on a GPU arrives when it has been computed. Without a `step`, calls are counted. A
        curve whose step goes back forgets its values from there on.
        """
        self._viewer_state.plot(name, values_of(name, value), step_of(name, step))

    def set_caption(self, text: str) -> None:
        """A line above the picture. Set it inside its `frame`, or after its updates."""
        if not isinstance(text, str):
            raise TypeError(f"the caption is a {type(text).__name__}; give a str")
        if (size := len(text.encode())) > 256:
            raise _core.Error(f"the caption has {size} bytes; shorten it to 256")
        self._viewer_state.set_caption(text)

    @overload
    def slider(
        self, name: str, value: int, min: int, max: int, *, log: bool = False
    ) -> Widget[int]: ...
    @overload
    def slider(
        self, name: str, value: float, min: float, max: float, *, log: bool = False
    ) -> Widget[float]: ...
    def slider(
        self, name: str, value: Any, min: float, max: float, *, log: bool = False
    ) -> Widget[Any]:
        """Makes a slider. If all three numbers are ints, so is its value.

        Like the other widgets' methods, it defines a widget of this name again, and keeps its value
        if that is still valid.
        """
        if all(isinstance(each, int | np.integer) for each in (value, min, max)):
            return self._widget(name, "integer_slider", int(value), int(min), int(max), bool(log))
        return self._widget(name, "slider", float(value), float(min), float(max), bool(log))

    def checkbox(self, name: str, value: bool = False) -> Widget[bool]:
        """Makes a checkbox."""
        return self._widget(name, "checkbox", bool(value))

    def color(self, name: str, value: Sequence[float]) -> Widget[tuple[float, float, float]]:
        """Makes a picker of (r, g, b) from 0 to 1."""
        return self._widget(name, "color", tuple(map(float, value)))

    def button(self, name: str) -> Button:
        """Makes a button."""
        return self._viewer_state.widgets.define_button(self._native, name)

    def choice(self, name: str, options: Iterable[str]) -> Widget[str]:
        """Makes a list to choose from. Its value is the chosen option, and at first the first."""
        return self._widget(name, "choice", options_of(name, options))

    def entry(self, name: str, value: str = "") -> Widget[str]:
        """Makes a line for the user to type. Its value changes when they confirm it."""
        return self._widget(name, "entry", text_of(f"entry {name!r}: the value", value))

    def text(self, name: str, string: str) -> None:
        """Shows a status among the widgets. Call it again to change it."""
        self._widget(name, "text", text_of(f"text {name!r}: the status", string))

    def group(self, name: str, *, open: bool = True) -> AbstractContextManager[None]:
        """Puts this thread's widgets, until the `with` statement ends, under a heading that folds.

        `open` is how the heading starts. An empty name takes the widgets out of their groups.
        """
        return self._viewer_state.widgets.group(self._native, name, bool(open))

    def _widget(self, name: str, method: str, *arguments: Any) -> Widget[Any]:
        return self._viewer_state.widgets.define(self._native, name, method, *arguments)

    def mouse(self) -> Mouse:
        """The cursor, its buttons, and the element that it rests on."""
        return mouse_from_native(self._native.mouse())

    def clicked(self) -> Mouse | None:
        """The oldest click that has not been taken, with what was under it as `hovered`."""
        fields = self._native.clicked()
        return mouse_from_native(fields) if fields else None

    def key_down(self, key: str) -> bool:
        """While a key, such as "a", "3", "f1", "space", "left" or "shift", is held."""
        return self._native.key_down(key)

    def key_pressed(self, key: str) -> bool:
        """True once for each press."""
        return self._native.key_pressed(key)

    def camera(self, convention: enums.Convention = "opengl", panel: int = 0) -> Camera:
        """A panel's camera as it is now."""
        number = number_of("convention", convention, enums.Convention)
        return camera_from_native(self._native.camera(number, panel), convention)

    def set_camera(
        self,
        camera: Camera | None = None,
        *,
        position: Vector | None = None,
        target: Vector | None = None,
        up: Vector | None = None,
        field_of_view: float | None = None,
        mode: enums.CameraMode | None = None,
        span: float | None = None,
        left_drag: bool | None = None,
        panel: int = 0,
    ) -> None:
        """Takes a camera's pose and intrinsics, and then any options. The rest stays."""
        if camera is not None:
            pose = {"camera": camera_to_native(camera), "panel": panel}
            self._viewer_state.set_camera(lambda viewer: viewer.adopt_camera(pose))
        options = _OPTIONS.options(Viewer.set_camera, locals())
        del options["camera"]
        for key in ("position", "target", "up"):
            if options[key] is not None:
                options[key] = coordinates_of(key, options[key])
        if any(option is not None for key, option in options.items() if key != "panel"):
            self._viewer_state.set_camera(lambda viewer: viewer.set_camera(options))

    def link_panels(self, *groups: int | Sequence[int]) -> None:
        """Gives panels one camera: `link_panels(0, 1)`, or `link_panels([0, 1], [2, 3])`.

        In 2D, images with no box are matched by their outlines, whatever their resolutions. Each
        call replaces all earlier links, so one with no panels unlinks.
        """
        checked = groups_of(groups)
        self._viewer_state.set_panels("links", lambda viewer: viewer.link_panels(checked))

    def arrange_panels(
        self, *, rows: int = 0, columns: int = 0, titles: Sequence[str] = ()
    ) -> None:
        """Lays the panels out row by row. Zero is as many rows or columns as they need.

        A title stands for the name of the panel's first layer. Each call replaces all three.
        """
        options = {"rows": rows, "columns": columns, "titles": titles_of(titles)}
        self._viewer_state.set_panels("arrangement", lambda viewer: viewer.arrange_panels(options))

    def capture(self, width: int = 0, height: int = 0) -> NDArray[np.uint8]:
        """The last frame as (height, width, 4) bytes. A side of zero follows the viewer's.

        With a `comm`, it is empty on the other ranks than 0.
        """
        rows, columns, rgba = self._native.capture(width, height)
        return np.frombuffer(rgba, np.uint8).reshape(rows, columns, 4)

    def screenshot(
        self, path: AnyPath, width: int = 0, height: int = 0, *, transparent: bool = False
    ) -> None:
        """Saves the last frame as a PNG, without the control panel.

        With `transparent`, it has alpha in place of the background.
        """
        self._native.screenshot(path, width, height, bool(transparent))
        _log.flush()

    def save(self, folder: AnyPath) -> None:
        """Writes the last frame's arrays to that folder as ".npy" files, all or none."""
        self._native.save(folder)
        _log.flush()

    def record(
        self,
        path: AnyPath,
        *,
        width: int = 0,
        height: int = 0,
        fps: float = 60,
        quality: int = 80,
    ) -> Recording:
        """To an ".mp4" or a ".gif" through ffmpeg, or to numbered PNGs: "frame%04d.png"."""
        options = _OPTIONS.options(Viewer.record, locals())
        recording = Recording(self._viewer_state, options.pop("path"), options)
        _log.flush()
        return recording

    def pause(self, paused: bool = True) -> None:
        """As the control panel's button does. While paused, updates and `wants_frame` wait."""
        self._viewer_state.pause(bool(paused))

    def step(self) -> None:
        """Lets one round of updates through a pause."""
        self._native.step()

    def is_paused(self) -> bool:
        return self._native.is_paused()

    def is_open(self) -> bool:
        """False once the user, `close` or an error has closed it."""
        return self._viewer_state.is_open()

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
        self._viewer_state.close()

    @property
    def url(self) -> str:
        """The address of its page, with the token; empty if it has none."""
        return self._native.url()

    @property
    def device(self) -> str:
        """Where it is now: "cpu", "cuda:0", "rocm:1" or such."""
        return str(self._viewer_state.context.device)

    @property
    def transport(self) -> tuple[str, str]:
        """How frames reach Vulkan, and why in no better way."""
        return self._viewer_state.context.transport

    def stats(self) -> Stats:
        return self._viewer_state.context.stats()

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def _ipython_display_(self) -> None:
        if self._viewer_state.spans_ranks or not _notebook.show_live(
            self, self._viewer_state, self._made_in_cell
        ):
            # IPython then goes on to `_repr_png_`.
            raise NotImplementedError

    def _repr_png_(self) -> bytes | None:
        """How a notebook shows it where it cannot be live."""
        # Looking at one rank's viewer must not make a collective call.
        if self._viewer_state.spans_ranks or self._viewer_state.context.is_off:
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "viewer.png")
            self.screenshot(path)
            return path.read_bytes()
