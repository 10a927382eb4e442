"""Which device a viewer is on, and everything that must follow it to another.

A viewer need not be told its device. It opens at its first use, on the CPU if that use has no GPU
array, and migrates when the first GPU array comes: it opens a new `DeviceContext` on that GPU, and
makes its layers, widgets, cameras and plots again there. From then on its device is fixed. The
device is also fixed by what cannot be made again: a shared array, a texture, or a recording with
frames.
"""

import contextlib
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, Final
from urllib.parse import urlsplit

from . import _core, _log
from ._device_context import DeviceContext
from ._devices import CPU, HOST, Device, current_stream
from ._enums import Transport, number_of
from ._layer_call import LayerCall, Readings
from ._layers import Layer, LayerList
from ._options import Options
from ._plots import PlotValues
from ._tensor import Tensor
from ._transaction import Transaction
from ._widgets import WidgetList

_NO_TRANSPORT = number_of("transport", "none", Transport)


class ViewerState:
    def __init__(self, options: Options, device: Device | None) -> None:
        self.widgets: Final = WidgetList()
        self._layers = LayerList()
        self._readings: dict[str, Readings] = {}
        self._options = options
        self.spans_ranks: Final = options["comm"] is not None
        self._context: DeviceContext | None = None
        # Held while the context is opened or replaced.
        self._lock = threading.RLock()
        self._is_closed = False
        self._is_paused_by_program = False
        self._caption = ""
        # Why the device is fixed, as the end of an error's sentence. Empty while it is not.
        self._fixed_because = ""
        self._per_thread = threading.local()
        # Calls to repeat after a migration.
        self._panel_calls: dict[str, Callable[[_core.Viewer], None]] = {}
        self._camera_calls: deque[Callable[[_core.Viewer], None]] = deque(maxlen=64)
        self._plot_calls: deque[tuple[str, PlotValues, float]] = deque(maxlen=1 << 16)
        if device is not None:
            reason = "it spans ranks" if self.spans_ranks else "it was made with that device"
            self.fix_device(device, reason)
            self._fixed_because = reason if self.spans_ranks else self._fixed_because

    @property
    def context(self) -> DeviceContext:
        """The current context. If there is none yet, this opens one on the CPU."""
        return self._context or self.context_for(CPU)

    def context_for(self, device: Device, stream: int = 0) -> DeviceContext:
        """A context that takes the device's arrays, migrating if need be. Any takes the CPU's."""
        with self._lock:
            old = self._context
            if old and (device.backend == HOST or device.suits(old.device)):
                return old
            if old and self._fixed_because:
                raise _core.Error(
                    f"the array is on {device} and the viewer on {old.device}, since "
                    f'{self._fixed_because}; make it with Viewer(device="{device}"), '
                    "or move the array"
                )
            context = self._migrate(old, device, stream) if old else self._open(device, stream)
            if device.backend != HOST:
                self._fixed_because = "its first GPU array was"
            return context

    def fix_device(self, device: Device | None, reason: str) -> DeviceContext:
        """Keeps the viewer on that device for good, or with None on its current one."""
        with self._lock:
            context = self.context_for(device, current_stream(device)) if device else self.context
            if device and not device.suits(context.device):
                raise _core.Error(f"the viewer is on {context.device}; leave out device={device}")
            self._fixed_because = self._fixed_because or reason
            return context

    def begin_transaction(self, stream: int | None) -> Transaction:
        """Opens the transaction that this thread's updates join until it ends or is dropped."""
        transaction = Transaction(self, stream)
        self._per_thread.transaction = weakref.ref(transaction)
        return transaction

    def open_transaction(self) -> Transaction | None:
        """The transaction that this thread has open, if any."""
        reference = getattr(self._per_thread, "transaction", None)
        transaction: Transaction | None = reference and reference()
        return None if transaction is None or transaction.has_ended else transaction

    def has_layer(self, name: str) -> bool:
        return name in self._layers

    def update_layer(self, call: LayerCall) -> Layer:
        """In this thread's open transaction, or else in one of its own."""
        if transaction := self.open_transaction():
            return self._update_layer(transaction, call)
        with self._prevent_migration(), Transaction(self, None) as transaction:
            return self._update_layer(transaction, call)

    def readings_of(self, name: str) -> Readings:
        """How the layer of that name read the arrays that it shows."""
        return self._readings.get(name, {}) if name in self._layers else {}

    def wants_frame(self) -> bool:
        # Asking must not open the viewer on the CPU, unless only opening tells if viewing is off.
        if self._context is None and not self._may_be_off():
            return self.is_open()
        return self.context.wants_frame()

    def set_panels(self, what: str, call: Callable[[_core.Viewer], None]) -> None:
        """Makes a native call now. The last one for each `what` is repeated after a migration."""
        with self._prevent_migration():
            call(self.context.viewer)
            self._panel_calls[what] = call

    def set_camera(self, call: Callable[[_core.Viewer], None]) -> None:
        """Makes a native call that sets a camera, now and again after a migration."""
        call(self.context.viewer)
        if not self._fixed_because:
            self._camera_calls.append(call)

    def plot(self, name: str, values: PlotValues, step: float | None) -> None:
        for _, value in values:
            if isinstance(value, Tensor):
                self.context_for(value.device, value.stream or 0)
        step = self.context.plot(name, values, step)
        if not self._fixed_because:
            # With the step that it got, as the oldest calls may be gone before these are repeated.
            self._plot_calls.append((name, values, step))

    def set_caption(self, text: str) -> None:
        """Inside a frame it is that frame's, and so waits until that is about to be published."""

        def apply() -> None:
            self.context.viewer.set_caption(text)
            self._caption = text

        if transaction := self.open_transaction():
            transaction.before_publish(apply)
        else:
            apply()

    def pause(self, paused: bool) -> None:
        self.context.viewer.pause(paused)
        self._is_paused_by_program = paused

    def open_channel(self) -> _core.Channel | None:
        """None once the viewer has closed. A migration closes the channel, but not the viewer."""
        return None if self.has_closed() else _core.open_channel(self.context.viewer)

    def has_closed(self) -> bool:
        """Unlike `is_open`, it waits for another thread's migration."""
        if self.is_open():
            return False
        # A paused update may hold the lock, but closing has ended any pause.
        with self._lock:
            return not self.is_open()

    def is_open(self) -> bool:
        return self._context.viewer.is_open() if self._context else not self._is_closed

    def close(self) -> None:
        self._is_closed = True
        if self._context:
            self._context.close()

    def _update_layer(self, transaction: Transaction, call: LayerCall) -> Layer:
        layer = self._layers.update(transaction, call)
        if call.readings != self._readings.get(call.name, {}):
            transaction.after_publish(lambda: self._keep_readings(call))
        return layer

    def _keep_readings(self, call: LayerCall) -> None:
        """Also forgets those of layers that have been removed."""
        self._readings[call.name] = call.readings
        for name in list(self._readings):
            if name not in self._layers:
                self._readings.pop(name, None)

    def _may_be_off(self) -> bool:
        options = self._options
        is_asked_for = options["optional"] or options["transport"] == _NO_TRANSPORT
        return bool(is_asked_for or os.environ.get("TRANSOM_VIEW"))

    def _prevent_migration(self) -> contextlib.AbstractContextManager[Any]:
        """Keeps other threads from migrating the viewer during a `with` statement."""
        return contextlib.nullcontext() if self._fixed_because else self._lock

    def _open(self, device: Device, stream: int) -> DeviceContext:
        """Opens a context, and closes the one that it replaces."""
        options = self._options | {"device": device.ordinal}
        old = self._context
        off_transport = old.transport if old and old.is_off else None
        if off_transport:
            # Viewing stays off, for the same reason, without a second search for Vulkan.
            options["transport"] = _NO_TRANSPORT
        _log.start()
        bridge = _core.open_bridge((device.backend, stream), options)
        if old:
            # The new viewer takes over the page's port, and the page reconnects.
            if options["serve"] == 0:
                options["serve"] = urlsplit(old.viewer.url()).port
            old.close()
        if self._is_closed:
            options |= {"headless": True, "serve": None}
        self._context = DeviceContext(device.backend, bridge, options, off_transport)
        _log.flush()
        if self._is_closed:
            self._context.close()
        return self._context

    def _migrate(self, old: DeviceContext, device: Device, stream: int) -> DeviceContext:
        if transaction := self.open_transaction():
            transaction.flush()
        self._is_closed = not old.viewer.is_open()
        # Only the program's pause is carried over. One from the control panel ends when nobody
        # watches, and repeating it here would make it the program's, which never ends.
        was_paused = self._is_paused_by_program and old.viewer.is_paused()
        context = self._open(device, stream)
        self._layers.migrate(old, context, stream)
        self.widgets.migrate(context.viewer)
        for call in self._panel_calls.values():
            call(context.viewer)
        while self._camera_calls:
            self._camera_calls.popleft()(context.viewer)
        while self._plot_calls:
            context.plot(*self._plot_calls.popleft())
        context.viewer.set_caption(self._caption)
        context.viewer.pause(was_paused)
        return context
