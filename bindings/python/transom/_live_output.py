"""A viewer that is live in a notebook's output. Its other half is cell.js, in the library.

A thread passes a channel's pictures on to the widget's views, and their messages go back. The
viewer draws only as fast as a view acknowledges. Some front ends are not heard while a cell runs,
and the kernel cannot tell that from a notebook that has been closed, whose messages Jupyter's
server would pile up. So there the thread acknowledges in the views' place, ever more rarely.
"""

import base64
import contextlib
import struct
import sys
import threading
import time
import uuid
import weakref
from collections import deque
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from . import _control_channel, _core
from ._viewer_state import ViewerState

_SHOWN = 8
#: The kinds of a client's message that a view may send: all but its size, `_SHOWN` and closing.
_INPUT = {0, 1, 2, 3, 4, 5, 6, 9, 11, 12, 13}
_FIRST_PIECE, _NEXT_PIECE, _LAST_PIECE = 1, 2, 3
#: In seconds. While no view is heard, a pause is also a hundredth of the silence so far.
_SHORTEST_PAUSE = 0.2
_PATIENCE = 1.0
_BETWEEN_STILLS = 5.0
#: A view that is in sight sends something every four seconds.
_LONGEST_SILENCE = 15.0


def _encode(kind: int, code: int = 0, x: float = 0, y: float = 0) -> bytes:
    return struct.pack("<IIdd", kind, code, x, y)


class _Widget(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = _core.channel_script()
    size = traitlets.Tuple().tag(sync=True)
    still_class = traitlets.Unicode().tag(sync=True)
    #: The widget's id, if the kernel takes input for it on the control channel.
    control_id = traitlets.Unicode().tag(sync=True)
    is_live = traitlets.Bool(True).tag(sync=True)


class LiveOutput:
    """Displays a widget, and a still picture for the saved file. It holds the viewer weakly."""

    def __init__(self, kernel: Any, state: ViewerState, still: bytes) -> None:
        self._state = weakref.ref(state)
        # The lock guards all of the following.
        self._lock = threading.Lock()
        self._channel = state.open_channel()
        self._has_ended = False
        self._has_title = False
        self._last_number = 0
        self._unshown: deque[int] = deque()
        self._is_always_heard = False
        self._heard_at = self._acknowledged_at = self._still_at = time.monotonic()
        self._stills = 0
        self._pieces: list[bytes] = []
        #: The newest picture, if the still one is older.
        self._newest: bytes | None = None

        self._still_class = f"transom-{uuid.uuid4().hex}"
        size = struct.unpack(">II", still[16:24])
        self._widget = _Widget(size=size, still_class=self._still_class)
        self._widget.on_msg(self._answer)
        if _control_channel.listen(kernel, self._widget.model_id, self._hear):
            self._widget.control_id = self._widget.model_id
        view = {"model_id": self._widget.model_id, "version_major": 2, "version_minor": 1}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        self._still = DisplayHandle()
        self._still.display(self._bundle_of(still), raw=True)
        threading.Thread(target=self._run, name="transom-cell", daemon=False).start()

    def has_ended(self) -> bool:
        return self._has_ended

    def has_changed(self) -> bool:
        """Whether a picture has come since the still one was made."""
        return self._newest is not None

    def set_still(self, picture: bytes) -> None:
        with self._lock:
            self._newest = None
            self._show_still(picture)

    def end(self) -> None:
        with self._lock:
            if self._has_ended:
                return
            self._has_ended = True
            if self._channel:
                self._channel.close()
            if self._newest:
                self._show_still(self._newest)
            self._newest = None
            self._widget.is_live = False

    def close(self) -> None:
        """Also removes the widget, which leaves the still picture."""
        self.end()
        self._widget.on_msg(self._answer, remove=True)
        self._widget.layout.close()
        self._widget.close()

    def _bundle_of(self, picture: bytes) -> dict[str, str]:
        """Only HTML can have the class by which a live view hides it."""
        kind = "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"
        data = base64.b64encode(picture).decode()
        classes = f"{self._still_class} transom-number-{self._stills}"
        tag = f'<img class="{classes}" alt="The viewer" src="data:{kind};base64,{data}">'
        return {"text/html": tag, kind: data, "text/plain": "<transom.Viewer>"}

    def _show_still(self, picture: bytes) -> None:
        self._stills += 1
        self._still.update(self._bundle_of(picture), raw=True)
        self._widget.send({"still": self._stills})
        self._still_at = time.monotonic()

    def _reconnect(self) -> None:
        """A new channel gets the whole of the newest picture, and measures the link anew."""
        state, old = self._state(), self._channel
        self._channel = state.open_channel() if state else None
        if old:
            old.close()
        self._has_title = False
        self._unshown.clear()

    def _acknowledge(self, number: int, seconds: float | None) -> None:
        while self._channel and self._unshown and self._unshown[0] <= number:
            is_timed = self._unshown.popleft() == number and seconds is not None
            self._channel.send(_encode(_SHOWN, not is_timed, seconds or 0))
        self._acknowledged_at = time.monotonic()

    def _answer(self, _widget: Any, batch: dict[str, Any], _buffers: Any) -> None:
        self._hear(batch["items"])
        self._widget.send({"answer": batch["view"]})

    def _hear(self, items: list[Any]) -> None:
        with self._lock:
            self._is_always_heard = threading.current_thread() is not threading.main_thread()
            self._heard_at = time.monotonic()
            for item in () if self._has_ended else items:
                if "hello" in item or not self._channel:
                    self._reconnect()
                if "shown" in item:
                    self._acknowledge(item["shown"], item["seconds"])
                elif self._channel and (given := item.get("input")) and given[0] in _INPUT:
                    self._channel.send(_encode(*(number or 0 for number in given)))

    def _pass_on(self, message: bytes) -> None:
        if not self._has_title:
            self._has_title = True
            self._widget.send({"greeting": True})
            return
        self._last_number += 1
        self._unshown.append(self._last_number)
        self._widget.send({"number": self._last_number}, [message])
        if message[0] > _LAST_PIECE:
            self._newest = message
        elif message[0] == _FIRST_PIECE:
            self._pieces = [message[1:]]
        else:
            self._pieces.append(message[1:])
            if message[0] == _LAST_PIECE:
                self._newest = b"".join(self._pieces)

    def _keep_going(self, is_paused: bool) -> None:
        now = time.monotonic()
        silence = now - self._heard_at
        # With no channel the viewer has no user, so a pause from its panel comes to an end.
        is_left = silence > _LONGEST_SILENCE and (self._is_always_heard or is_paused)
        if is_left and self._channel:
            self._channel.close()
            self._channel = None
        elif not is_left and not self._channel:
            self._reconnect()
        is_due = now - self._acknowledged_at >= max(_SHORTEST_PAUSE, silence / 100)
        if self._unshown and not self._is_always_heard and silence > _PATIENCE and is_due:
            self._acknowledge(self._last_number, None)
        if self._newest and now - self._still_at > _BETWEEN_STILLS:
            self._show_still(self._newest)
            self._newest = None

    def _take_turn(self) -> bool:
        """False once the viewer has closed."""
        channel = self._channel
        message = channel.receive(_SHORTEST_PAUSE / 2) if channel else None
        if not channel:
            time.sleep(_SHORTEST_PAUSE)
        with self._lock:
            if self._has_ended or not (state := self._state()):
                return False
            if channel and channel is self._channel and message:
                self._pass_on(message)
            elif channel and channel is self._channel and not channel.is_open():
                # The viewer has closed, or has moved to a GPU.
                self._reconnect()
            if not self._channel and state.has_closed():
                return False
            self._keep_going(state.context.viewer.is_paused())
        return True

    def _run(self) -> None:
        """Python waits for this thread before its exit handlers, which take ZeroMQ apart.

        A large message that is sent after those is cut short, and spoils the next one too.
        """
        with contextlib.suppress(_core.Error):
            while threading.main_thread().is_alive() and self._take_turn():
                pass
        self.end()
        # In a kernel this returns once all earlier messages have gone.
        sys.stdout.flush()
