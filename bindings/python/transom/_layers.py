"""A viewer's layers by name, and the handles that users hold."""

import math
import weakref
from typing import Any, NamedTuple

from ._device_context import DeviceContext
from ._layer_call import LayerCall
from ._layer_state import LayerState
from ._transaction import Transaction


class LayerStats(NamedTuple):
    """What a layer's data was like in a picture."""

    #: The picture's frame, as `Stats.last_frame_shown` counts them. 0 if there has been none.
    frame: int = 0
    #: Of the finite values that give the colours. NaN if there are none.
    min: float = math.nan
    max: float = math.nan
    #: The elements with a NaN or a mask in their value, position, vector or radius.
    nans: int = 0
    #: The other elements with an infinity there, of either sign.
    infinities: int = 0
    #: The index of the first element of either kind, along each axis but the one for channels.
    first_non_finite: tuple[int, ...] | None = None
    #: The elements with a finite value past an end of the range that is not fitted to the data.
    below: int = 0
    above: int = 0
    #: The few elements that the camera leaves out, because they lie so far from the rest.
    outside: int = 0
    #: The segments, faces, cells or instances that are not drawn, because an index is out of range,
    #: they are degenerate, or their pose is no affine map.
    left_out: int = 0
    #: In a viewer that spans ranks all of these are of the whole, and this rank has the element
    #: `first_non_finite`.
    first_non_finite_rank: int = 0


class Layer:
    """A picture in a viewer. The call that made it updates it, under the same name."""

    def __init__(self, layers: "LayerList", state: LayerState) -> None:
        self.name = state.name
        # The list holds the layer, and a cycle would keep a dropped viewer's memory allocated.
        self._layers = weakref.ref(layers)
        self._state = state

    def remove(self) -> None:
        """Takes it out of the viewer, and frees the copies of its arrays."""
        if layers := self._layers():
            layers.discard(self._state)
        self._state.remove()

    def set(self, parameter: str, value: Any) -> None:
        """Sets a parameter of its shader or its coloring, from the next picture on."""
        self._state.set_parameter(parameter, value)

    def get(self, parameter: str) -> list[float]:
        """A parameter's numbers, as the program or its widget last set them."""
        return self._state.native.get(parameter)

    def stats(self) -> LayerStats:
        """What its data was like in the last picture that showed it. It does not wait."""
        if not self._state.is_shown:
            return LayerStats()
        frame, low, high, nans, infinities, first, *past = self._state.native.stats()
        return LayerStats(frame, low, high, nans, infinities, tuple(first) or None, *past)

    @property
    def visible(self) -> bool:
        """Whether it is drawn. A user's choice in the control panel counts until they reset it."""
        return self._state.is_visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._state.set_visible(bool(visible))

    @property
    def error(self) -> str:
        """Why it cannot be drawn, or its shader's files do not load; empty if all is well."""
        return self._state.native.error()

    @property
    def reloads(self) -> int:
        """How many times a change to those files has taken effect."""
        return self._state.native.reloads()


class LayerList:
    """A layer enters the list when its first frame is published."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Layer, LayerState]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def update(self, transaction: Transaction, call: LayerCall) -> Layer:
        """Makes or updates the layer of the call's name, as part of the transaction."""
        layer, state = self._entries.get(call.name) or self._make(call.name)
        update = state.stage(transaction, call)

        def commit() -> None:
            if state.commit(update):
                self._entries[state.name] = layer, state

        transaction.after_publish(commit)
        return layer

    def discard(self, state: LayerState) -> None:
        """Forgets a layer, unless another has taken its name since."""
        entry = self._entries.get(state.name)
        if entry and entry[1] is state:
            del self._entries[state.name]

    def migrate(self, cpu: DeviceContext, gpu: DeviceContext, stream: int) -> None:
        for _, state in self._entries.values():
            state.migrate(cpu, gpu, stream)

    def _make(self, name: str) -> tuple[Layer, LayerState]:
        state = LayerState(name)
        return Layer(self, state), state
