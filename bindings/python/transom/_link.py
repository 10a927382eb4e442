"""A bridge and a viewer on one device."""

import contextlib
import threading
from collections import deque
from typing import Any, NamedTuple

from . import _core
from ._devices import HOST, Device, current_stream
from ._tensor import Tensor

#: The most host memory that one viewer page-locks for uploads, in bytes.
PINNED_LIMIT = 128 << 20


class Stats(NamedTuple):
    """Totals since the viewer came to its device, except `bytes_allocated` and `watching_share`."""

    frames_published: int
    frames_shown: int
    last_frame_shown: int
    bytes_copied: int
    bytes_allocated: int
    stream_wait_seconds: float
    display_wait_seconds: float
    last_frame_finished: int
    values_fetched: int
    watching_seconds: float
    watching_share: float


class Link:
    def __init__(self, device: Device, bridge: _core.Bridge, options: dict[str, Any]) -> None:
        self.bridge = bridge
        self.viewer = _core.open_viewer(bridge, options)
        self.device = Device(device.backend, self.bridge.device())
        #: Whose current stream the last device array was on.
        self.framework: str | None = None
        self._step: set[str] = set()
        self._pinned = _core.pinned_pool(bridge, PINNED_LIMIT)
        self._streams = _core.stream_order(bridge)
        # What the streams may still read, by the number of its frame or of its fetch.
        self._lock = threading.RLock()
        self._copied: deque[tuple[int, list[Tensor]]] = deque()
        self._plotted: deque[tuple[int, Tensor]] = deque()
        self._fetches = 0

    def stats(self) -> Stats:
        return Stats(*self.bridge.stats())

    def current_stream(self) -> int:
        return current_stream(self.device, self.framework)

    def begin_frame(self, stream: int, name: str, is_new: bool) -> _core.Frame:
        """A step of the user's loop lasts until a name comes again. Only its first frame waits,
        and that of a new layer, as a loop might never repeat a name."""
        starts = not self._step or name in self._step
        frame = self.bridge.begin_frame((self.device.backend, stream), not (starts or is_new))
        if starts:
            self._step.clear()
        self._step.add(name)
        return frame

    def order(self, first: int, second: int) -> None:
        """Makes the second stream wait for the work that the first has now. The host goes on."""
        self._streams.order((self.device.backend, first), (self.device.backend, second))

    def snapshot(self, source: Tensor) -> Tensor:
        """A packed copy of a CPU array, to upload and then to `hold`.

        An upload from pageable memory waits for all of the stream's work, so the copy is in pinned
        memory while there is room. When there is none, that wait is what slows the program down.
        """
        self.let_go()
        address, block = self._pinned.take(source.count * source.type.size)
        return source.snapshot_at(address, block) if address else source.snapshot()

    def hold(self, frame: int, sources: list[Tensor]) -> None:
        """Keeps arrays alive until a frame has copied them."""
        if self.device.backend != HOST:
            with self._lock:
                self._copied.append((frame, sources))
                self.let_go()

    def plot(self, name: str, number: Tensor) -> None:
        stream = (self.device.backend, number.stream or 0)
        with self._lock:
            self.viewer.plot_from(name, number.address, number.type.scalar, stream)
            self._fetches += 1
            self._plotted.append((self._fetches, number))
            self.let_go()

    def let_go(self) -> None:
        """Of the arrays that have been read."""
        with self._lock:
            stats = self.stats()
            while self._copied and self._copied[0][0] <= stats.last_frame_finished:
                self._copied.popleft()
            while self._plotted and self._plotted[0][0] <= stats.values_fetched:
                self._plotted.popleft()

    def close(self) -> None:
        # A forked child and a failed device have nothing to wait for.
        with contextlib.suppress(_core.Error), self._lock:
            self.viewer.close()
            self.let_go()
            if self._copied or self._plotted:
                self.viewer.capture(1, 1)
        self._copied.clear()
        self._plotted.clear()
