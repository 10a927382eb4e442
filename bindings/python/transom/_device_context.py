"""A bridge and a viewer on one device, and the arrays that the device's streams still read.

A copy into shared memory, or a plot's read of a number, is only enqueued on a stream, so its source
must outlive the call. The context keeps each source with the number of its frame or readback, and
releases it once the bridge's counters show that the streams have passed that number.
"""

import contextlib
import math
import threading
from collections import deque
from collections.abc import Sequence
from typing import Final, NamedTuple

from . import _core, _log
from ._arrays import checked_shape
from ._devices import CPU, HOST, Device, current_stream
from ._dtypes import ElementType, layout_of, saved_layout_of
from ._options import Options
from ._plots import PlotValues
from ._tensor import Tensor, packed_strides
from ._view_spec import SharedArray, SharedTexture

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


class DeviceContext:
    def __init__(
        self,
        backend: int,
        bridge: _core.Bridge,
        options: Options,
        transport: tuple[str, str] | None = None,
    ) -> None:
        """`transport`, a name and a reason, is reported in place of the bridge's own."""
        self.viewer: Final = _core.open_viewer(bridge, options)
        self.device: Final = Device(backend, bridge.device())
        self.transport: Final = transport or bridge.transport()
        self.is_off: Final = self.transport[0] == "none"
        self._bridge = bridge
        self._framework: str | None = None
        self._names_in_step: set[str] = set()
        self._pinned = _core.pinned_pool(bridge, PINNED_LIMIT)
        self._streams = _core.stream_order(bridge)
        # The lock guards the three below.
        self._lock = threading.RLock()
        self._frame_sources: deque[tuple[int, list[Tensor]]] = deque()
        self._plot_sources: deque[tuple[int, Tensor]] = deque()
        self._readbacks = 0

    def stats(self) -> Stats:
        return Stats(*self._bridge.stats())

    def make_array(
        self, name: str, shape: tuple[int, ...], kind: ElementType, role: str = ""
    ) -> SharedArray:
        if not isinstance(name, str):
            raise TypeError(f"an array's name comes first, and this is a {type(name).__name__}")
        layout = saved_layout_of(kind) | {"name": role}
        native = self._bridge.array(name, checked_shape(name, shape), kind.element(), layout)
        return SharedArray(native, name, kind, role)

    def make_texture(
        self, name: str, shape: tuple[int, ...], kind: ElementType, levels: int
    ) -> SharedTexture:
        """Takes what `checked_texture` gives."""
        sides, texel = shape[:2], shape[2:]
        element, layout = kind.element(math.prod(texel)), layout_of(kind, texel)
        native = self._bridge.texture(name, sides, element, levels, layout)
        return SharedTexture(native, name, kind, "", texel, levels)

    def use_framework(self, framework: str) -> None:
        """Says whose current stream `current_stream` should return: "torch" or "cupy"."""
        self._framework = framework

    def current_stream(self) -> int:
        return current_stream(self.device, self._framework)

    def wants_frame(self) -> bool:
        self.release_finished()
        return self._bridge.wants_frame((self.device.backend, self.current_stream()))

    def begin_frame(self, stream: int, name: str, is_new_layer: bool) -> _core.Frame:
        """Opens a frame whose first update is of the layer or array `name`.

        One step of the user's loop may publish several frames, and only the first should wait for
        the stream or for a pause. A step is taken to end when a name comes again. A new layer's
        frame waits too, since a loop might never repeat a name.
        """
        starts_step = not self._names_in_step or name in self._names_in_step
        continues_step = not (starts_step or is_new_layer)
        frame = self._bridge.begin_frame((self.device.backend, stream), continues_step)
        if starts_step:
            self._names_in_step.clear()
        self._names_in_step.add(name)
        return frame

    def order_streams(self, first: int, second: int) -> None:
        """Makes the second stream wait for the work that the first has now. The host goes on."""
        self._streams.order((self.device.backend, first), (self.device.backend, second))

    def snapshot(self, source: Tensor) -> Tensor:
        """A packed copy of a CPU array, for the caller to upload and then to `retain`.

        An upload from pageable memory waits for all of the stream's work, so the copy is in pinned
        memory while there is room. When there is none, that wait is what slows the program down.
        """
        self.release_finished()
        address, block = self._pinned.take(source.count * source.type.size)
        return source.snapshot_at(address, block) if address else source.snapshot()

    def upload_from(
        self, cpu: "DeviceContext", pairs: Sequence[tuple[SharedArray, SharedArray]], stream: int
    ) -> None:
        """Publishes one frame that copies each pair's first array, of `cpu`, to its second."""
        reading = cpu._bridge.begin_frame((CPU.backend, 0), True)
        writing = self._bridge.begin_frame((self.device.backend, stream), True)
        snapshots = []
        for source, target in pairs:
            address = reading.previous(source.native)
            strides = packed_strides(source.shape, source.type.size)
            snapshot = self.snapshot(Tensor(address, source.shape, strides, source.type, CPU, None))
            snapshots.append(snapshot)
            writing.copy(target.native, snapshot.address, source.native.count())
        self.retain(writing.publish(), snapshots)
        reading.abandon()

    def retain(self, frame: int, sources: list[Tensor]) -> None:
        """Keeps arrays alive until the streams have finished the frame of that number."""
        if self.device.backend != HOST:
            with self._lock:
                self._frame_sources.append((frame, sources))
                self.release_finished()

    def plot(self, name: str, values: PlotValues, step: float | None) -> float:
        """Keeps numbers in device memory alive until they have been read. Returns the step."""
        sources = [value for _, value in values if isinstance(value, Tensor)]
        native = [
            (curve, value.address, value.type.scalar, (self.device.backend, value.stream or 0))
            if isinstance(value, Tensor)
            else (curve, value)
            for curve, value in values
        ]
        if not sources:
            return self.viewer.plot(name, native, step)
        with self._lock:
            try:
                return self.viewer.plot(name, native, step)
            except _core.Error:
                sources = []
                raise
            finally:
                # After an interrupt, any of them may be being read.
                self._readbacks += len(sources)
                self._plot_sources.extend((self._readbacks, source) for source in sources)
                self.release_finished()

    def release_finished(self) -> None:
        """Releases the arrays that the streams have finished reading."""
        with self._lock:
            stats = self.stats()
            while self._frame_sources and self._frame_sources[0][0] <= stats.last_frame_finished:
                self._frame_sources.popleft()
            while self._plot_sources and self._plot_sources[0][0] <= stats.values_fetched:
                self._plot_sources.popleft()

    def close(self) -> None:
        # These calls raise in a forked child or after a device error, where no stream reads on.
        with contextlib.suppress(_core.Error), self._lock:
            self.viewer.close()
            if self._frame_sources or self._plot_sources:
                self._bridge.await_streams()
        self._frame_sources.clear()
        self._plot_sources.clear()
        _log.flush()
