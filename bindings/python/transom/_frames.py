"""Frames, and the one copy that brings a framework's array into shared memory."""

import contextlib
import weakref
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array
from ._camera import Camera
from ._devices import HOST
from ._home import Home
from ._link import Link
from ._memory import Memory
from ._tensor import Tensor, describe, packed_strides


def ready_to_copy(source: Tensor, in_order: bool) -> Tensor:
    """Has a device array packed by its framework where its strides will not do."""
    is_awkward = in_order or source.is_sparse or len(source.shape) > 4
    if source.device.backend == HOST or source.is_packed or not is_awkward:
        return source
    packed = source.packed()
    if packed is None and in_order:
        raise ValueError("this needs an array whose elements are in order; make it contiguous")
    return packed or source


class Frame:
    """Updates that appear together. `Viewer.frame` opens one, for a `with` statement.

    It is published at the end of that, and dropped if an exception ends it.
    """

    def __init__(self, home: Home, stream: int | None) -> None:
        self._home = home
        self._stream = stream
        self._ended = False
        self._forget()

    def _forget(self) -> None:
        self._native: _core.Frame | None = None
        self._names: list[str] = []
        self._shapes: dict[Array, tuple[int, ...]] = {}
        self._sources: list[Tensor] = []
        # Streams besides its own that were given its memory through DLPack.
        self._other_streams: set[int] = set()
        # What needs no particular stream waits for the first thing that does.
        self._deferred: list[Callable[[_core.Frame], None]] = []
        self._afterwards: list[Callable[[], None]] = []

    def write(self, array: Array) -> Memory:
        """Memory for the array's next contents. What it holds now is unspecified."""
        return self._memory(array, self._open(array.name).write(array._native), True)

    def previous(self, array: Array) -> Memory:
        """What was last published, to read. Call it before `write`, which it never aliases."""
        return self._memory(array, self._open(array.name).previous(array._native), False)

    def update(self, array: Array) -> Memory:
        """Memory for the next contents that holds the last ones, at the cost of a copy."""
        return self._memory(array, self._open(array.name).update(array._native), True)

    def copy(self, array: Array, source: Any) -> None:
        """Copies any framework's array of the same type, and takes its shape."""
        tensor = ready_to_copy(describe(source, self._stream), in_order=True)
        if tensor.type != array._type:
            raise TypeError(
                f"array {array.name!r} holds {array._type.name} and the source "
                f"{tensor.type.name}, or other fields; convert it first"
            )
        self._enter(array.name, [tensor])
        self._fill(array, tensor, tensor.shape if tensor.count else None)

    def resize(self, array: Array, shape: int | Sequence[int]) -> None:
        """A new shape, with every element live. Call it before writing the array."""
        extents = tuple(np.atleast_1d(shape).tolist())
        self._open(array.name).resize(array._native, extents)
        self._shapes[array] = extents

    def set_count(self, array: Array, count: int) -> None:
        """How many leading elements are live: three for each row of an (n, 3) array."""
        if count < 0:
            raise ValueError(f"the count is {count}; give zero or more")
        self._open(array.name).set_count(array._native, count)

    def set_camera(self, camera: Camera) -> None:
        """Says which camera rendered this frame's images, so that geometry is drawn to match."""
        fields = camera._fields()
        self._check()
        self._later(lambda frame: frame.set_camera(fields))

    def publish(self) -> None:
        """Shows all of the frame's updates together, and ends it."""
        self._check()
        try:
            self._flush()
        finally:
            self._end()

    def __enter__(self) -> "Frame":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None and not self._ended:
            self.publish()
        self._end()

    def __del__(self) -> None:
        with contextlib.suppress(_core.Error):
            self._join_streams()

    def _check(self) -> None:
        if self._ended:
            raise _core.Error("this frame has ended; open another with viewer.frame()")

    def _end(self) -> None:
        if self._ended:
            return
        self._ended = True
        if self._home.frame is self:
            self._home.frame = None
        if self._native:
            link = self._home.link
            with contextlib.suppress(_core.Error):
                self._join_streams()
            self._native.abandon()
            link.hold(link.stats().frames_published + 1, self._sources)
        self._forget()

    def _enter(self, name: str, sources: list[Tensor]) -> Link:
        """Takes the device and the stream from arrays that are about to be copied."""
        self._check()
        for source in sources:
            if source.device.backend == HOST:
                continue
            link = self._home.link_for(source.device, source.stream or 0)
            link.framework = source.framework or link.framework
            if self._stream is None:
                self._stream = source.stream
            if source.stream not in (None, self._stream):
                raise _core.Error(
                    f"{name!r} is on stream {source.stream:#x} and the frame on {self._stream:#x}; "
                    "update arrays of different streams in different frames"
                )
        self._names.append(name)
        return self._home.link

    def _open(self, name: str = "") -> _core.Frame:
        self._check()
        if self._native is None:
            link = self._home.link
            if self._stream is None and link.device.backend != HOST:
                self._stream = link.current_stream()
            is_new = bool(self._names) and self._names[0] not in self._home.layers
            self._native = link.begin_frame(self._stream or 0, (*self._names, name)[0], is_new)
            while self._deferred:
                self._deferred.pop(0)(self._native)
        return self._native

    def _later(self, work: Callable[[_core.Frame], None]) -> None:
        if self._native:
            work(self._native)
        else:
            self._deferred.append(work)

    def _memory(self, array: Array, address: int, writable: bool) -> Memory:
        shape = self._shapes.get(array, array.shape) if writable else array.shape
        strides = packed_strides(shape, array._type.size)
        kept, device = self._open().keep(address), self._home.link.device
        tensor = Tensor(address, shape, strides, array._type, device, kept, self._stream)
        # A frame that is dropped must end, though its memory lives on.
        frame = weakref.ref(self)

        def share_with(stream: int) -> None:
            alive = frame()
            if alive is None or alive._ended:
                raise _core.Error("its frame has ended; wrap the memory inside the frame")
            alive._home.link.order(alive._stream or 0, stream)
            alive._other_streams.add(stream)

        return Memory(tensor, writable, share_with)

    def _join_streams(self) -> None:
        """Makes the frame, shown or dropped, wait for its other streams' work so far."""
        while self._other_streams:
            self._home.link.order(self._other_streams.pop(), self._stream or 0)

    def _fill(self, array: Array, source: Tensor, shape: tuple[int, ...] | None) -> None:
        """Copies now, or keeps a snapshot. With no shape the source is empty."""
        on_host = self._home.link.device.backend == HOST
        if shape and source.device.backend == HOST and not on_host:
            source = self._home.link.snapshot(source)

        def fill(frame: _core.Frame) -> None:
            if shape is None:
                frame.set_count(array._native, 0)
                return
            frame.resize(array._native, shape)
            self._shapes[array] = shape
            self._sources.append(source)
            if source.is_packed:
                frame.copy(array._native, source.address, source.count)
            elif on_host:
                np.copyto(np.asarray(self.write(array)), source.as_numpy())
            else:
                frame.copy_strided(array._native, source.address, (*source.strides, 0, 0, 0)[:4])

        if source.device.backend == HOST and not on_host:
            self._later(fill)
        else:
            fill(self._open())

    def _flush(self) -> None:
        """Publishes what there is so far."""
        self._join_streams()
        if self._native or self._deferred:
            self._home.link.hold(self._open().publish(), self._sources)
        afterwards = self._afterwards
        self._forget()
        errors = []
        for work in afterwards:
            try:
                work()
            except (_core.Error, TypeError) as error:
                errors.append(error)
        if errors:
            raise errors[0]
