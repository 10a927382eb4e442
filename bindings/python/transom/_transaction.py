"""One frame's work: the copies that bring frameworks' arrays into shared memory.

A transaction opens its native frame as late as it can, because its device and stream come from its
first GPU array, and a CPU array or a camera may be given before that. Such work needs no particular
stream, so it is deferred until the native frame opens. A CPU array is snapshotted at once, since
the program may change it as soon as the call returns.

Layers change their options only after the frame has been published (`after_publish`), so that a
frame that is dropped changes nothing.
"""

import contextlib
import weakref
from collections.abc import Callable
from types import TracebackType
from typing import Literal, Protocol

import numpy as np

from . import _core
from ._arrays import checked_shape
from ._device_context import DeviceContext
from ._devices import HOST, Device
from ._memory import Memory
from ._options import Options
from ._tensor import Tensor, packed_strides
from ._view_spec import SharedArray, SharedTexture


class ContextProvider(Protocol):
    """What a transaction needs of its viewer, whose context changes if it migrates to a GPU."""

    @property
    def context(self) -> DeviceContext: ...

    def context_for(self, device: Device, stream: int) -> DeviceContext: ...

    def has_layer(self, name: str) -> bool: ...


class Transaction:
    """As a context manager it publishes at the end, or is dropped if an exception ends it."""

    def __init__(self, provider: ContextProvider, stream: int | None) -> None:
        self._provider = provider
        self._stream = stream
        self._has_ended = False
        self._reset()

    def _reset(self) -> None:
        self._native: _core.Frame | None = None
        # Of the layers and arrays that it has copied to, in order.
        self._names: list[str] = []
        self._new_shapes: dict[SharedArray, tuple[int, ...]] = {}
        self._levels_written: dict[SharedTexture, set[int]] = {}
        self._sources: list[Tensor] = []
        # Streams besides its own that were given its memory through DLPack.
        self._other_streams: set[int] = set()
        self._deferred: list[Callable[[Transaction], None]] = []
        self._before_publish: list[Callable[[], None]] = []
        self._after_publish: list[Callable[[], None]] = []

    @property
    def stream(self) -> int | None:
        """None until the caller or an array has named one."""
        return self._stream

    @property
    def has_ended(self) -> bool:
        return self._has_ended

    def has_updated(self, name: str) -> bool:
        return name in self._names

    def begin_update(self, name: str, sources: list[Tensor]) -> DeviceContext:
        """Call it before `copy`. It takes the device and the stream from the sources."""
        self._check_open()
        for source in sources:
            if source.device.backend == HOST:
                continue
            context = self._provider.context_for(source.device, source.stream or 0)
            if source.framework:
                context.use_framework(source.framework)
            if self._stream is None:
                self._stream = source.stream
            if source.stream not in (None, self._stream):
                raise _core.Error(
                    f"{name!r} is on stream {source.stream:#x} and the frame on {self._stream:#x}; "
                    "update arrays of different streams in different frames"
                )
        self._names.append(name)
        return self._provider.context

    def copy(self, array: SharedArray, source: Tensor, level: int = 0) -> None:
        """Gives the array the source's elements and shape, or a count of zero if it is empty.

        For a texture, the source has the shape of that level.
        """
        context = self._provider.context
        if source.device.backend != HOST or context.device.backend == HOST:
            self._enqueue_copy(array, source, level)
        else:
            snapshot = context.snapshot(source) if source.count else source
            self._defer(lambda transaction: transaction._enqueue_copy(array, snapshot, level))

    def memory(self, array: SharedArray, access: Literal["write", "previous", "update"]) -> Memory:
        """The array's memory, from the native frame's method of that name."""
        frame = self._native_frame(array.name)
        address = getattr(frame, access)(array.native)
        writable = access != "previous"
        shape = self._new_shapes.get(array, array.shape) if writable else array.shape
        return self._lend(array, address, shape, frame.keep(address), writable)

    def level_memory(self, texture: SharedTexture, level: int) -> Memory:
        """One level's memory, to write."""
        address, owner = self._native_frame(texture.name).write_level(texture.native, level)
        self._levels_written.setdefault(texture, set()).add(level)
        return self._lend(texture, address, texture.shape_of_level(level), owner, writable=True)

    def _lend(
        self,
        array: SharedArray,
        address: int,
        shape: tuple[int, ...],
        owner: _core.KeepAlive,
        writable: bool,
    ) -> Memory:
        strides, device = packed_strides(shape, array.type.size), self._provider.context.device
        tensor = Tensor(address, shape, strides, array.type, device, owner, self._stream)
        # Weak, because a frame that is dropped must end even if its memory is still wrapped.
        weak_self = weakref.ref(self)

        def share_with(stream: int) -> None:
            transaction = weak_self()
            if transaction is None or transaction.has_ended:
                raise _core.Error("its frame has ended; wrap the memory inside the frame")
            transaction._share_with(stream)

        return Memory(tensor, writable, share_with)

    def resize(self, array: SharedArray, shape: tuple[int, ...]) -> None:
        self._native_frame(array.name).resize(array.native, checked_shape(array.name, shape))
        self._new_shapes[array] = shape

    def set_count(self, array: SharedArray, count: int) -> None:
        self._native_frame(array.name).set_count(array.native, count)

    def set_camera(self, camera: Options) -> None:
        self._check_open()
        self._defer(lambda transaction: transaction._native_frame().set_camera(camera))

    def before_publish(self, work: Callable[[], None]) -> None:
        """The work runs inside the native frame, unless that is dropped."""
        self._before_publish.append(work)

    def after_publish(self, work: Callable[[], None]) -> None:
        self._after_publish.append(work)

    def flush(self) -> None:
        """Publishes the updates so far, and stays open for more."""
        self._join_streams()
        frame = self._native_frame() if self._native or self._deferred else None
        self._check_levels()
        for work in self._before_publish:
            work()
        if frame:
            self._provider.context.retain(frame.publish(), self._sources)
        callbacks = self._after_publish
        self._reset()
        # One layer's failure must not keep the others from following their published arrays.
        errors = []
        for callback in callbacks:
            try:
                callback()
            except (_core.Error, TypeError) as error:
                errors.append(error)
        if errors:
            raise errors[0]

    def publish(self) -> None:
        self._check_open()
        try:
            self.flush()
        finally:
            self._end()

    def __enter__(self) -> "Transaction":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None and not self._has_ended:
            self.publish()
        self._end()

    def __del__(self) -> None:
        with contextlib.suppress(_core.Error):
            self._join_streams()

    def _check_open(self) -> None:
        if self._has_ended:
            raise _core.Error("this frame has ended; open another with viewer.frame()")

    def _check_levels(self) -> None:
        for texture, written in self._levels_written.items():
            if missing := [str(each) for each in range(texture.levels) if each not in written]:
                raise _core.Error(
                    f'texture "{texture.name}": this frame has not written '
                    f"level{'s' * (len(missing) > 1)} {', '.join(missing)}, so it is dropped; "
                    f"write or copy all {texture.levels} in one frame, or make the texture with "
                    "fewer levels"
                )

    def _end(self) -> None:
        if self._has_ended:
            return
        self._has_ended = True
        if self._native:
            context = self._provider.context
            with contextlib.suppress(_core.Error):
                self._join_streams()
            self._native.abandon()
            # A dropped frame gets no number, but its copies are enqueued. Wait for the next frame.
            context.retain(context.stats().frames_published + 1, self._sources)
        self._reset()

    def _native_frame(self, name: str = "") -> _core.Frame:
        """Opens it if need be. `name` is the array that the caller is about to use."""
        self._check_open()
        if self._native is None:
            context = self._provider.context
            if self._stream is None and context.device.backend != HOST:
                self._stream = context.current_stream()
            is_new = bool(self._names) and not self._provider.has_layer(self._names[0])
            self._native = context.begin_frame(self._stream or 0, (*self._names, name)[0], is_new)
            while self._deferred:
                self._deferred.pop(0)(self)
        return self._native

    def _defer(self, work: Callable[["Transaction"], None]) -> None:
        """Runs the work once the native frame is open, which may be now.

        The work gets the transaction as an argument. If it held on to it, that cycle would keep a
        frame open after the program has dropped it.
        """
        if self._native:
            work(self)
        else:
            self._deferred.append(work)

    def _enqueue_copy(self, array: SharedArray, source: Tensor, level: int) -> None:
        if isinstance(array, SharedTexture):
            self._enqueue_level_copy(array, source, level)
            return
        frame, count = self._native_frame(), source.count
        if count == 0:
            frame.set_count(array.native, 0)
            return
        frame.resize(array.native, source.shape)
        self._new_shapes[array] = source.shape
        self._sources.append(source)
        if source.is_packed:
            frame.copy(array.native, source.address, count)
        elif self._provider.context.device.backend == HOST:
            np.copyto(np.asarray(self.memory(array, "write")), source.as_numpy())
        else:
            frame.copy_strided(array.native, source.address, (*source.strides, 0, 0, 0)[:4])

    def _enqueue_level_copy(self, texture: SharedTexture, source: Tensor, level: int) -> None:
        """Only a source for a viewer on the CPU can be strided."""
        memory = self.level_memory(texture, level)
        # If the copy fails, the level must not be shown.
        self._levels_written[texture].remove(level)
        self._sources.append(source)
        if source.is_packed:
            stream = self._provider.context.device.backend, self._stream or 0
            self._native_frame().copy_level(stream, texture.native, level, source.address)
        else:
            np.copyto(np.asarray(memory), source.as_numpy())
        self._levels_written[texture].add(level)

    def _share_with(self, stream: int) -> None:
        self._provider.context.order_streams(self._stream or 0, stream)
        self._other_streams.add(stream)

    def _join_streams(self) -> None:
        """Makes the frame, published or dropped, wait for its other streams' work so far."""
        while self._other_streams:
            self._provider.context.order_streams(self._other_streams.pop(), self._stream or 0)
