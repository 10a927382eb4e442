"""Keeps one native layer in step with the arrays and options that it was last given.

The layer has a shared array, its copy, for each framework's array in the call. An update has two
halves. `stage` enqueues the copying in a frame, and has the library check any changed options, so
that a wrong call raises before anything is shown. `commit` runs once that frame is published, and
does the least that it can: nothing if the options are the same, a `set` if only parameters' values
differ, and otherwise a replacement of the native layer.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import _core
from ._device_context import DeviceContext
from ._dtypes import ElementType
from ._layer_call import LayerCall, resolve
from ._options import Options
from ._shaders import value_of
from ._transaction import Transaction
from ._view_spec import SharedArray

# A layer's old copies can outlive it in a viewer. `Viewer.save` writes only the newest generation.
_generations = itertools.count(1)


class LayerConfig(NamedTuple):
    """What a native layer is made from."""

    kind: str
    options: Options
    copies: list[SharedArray]
    #: The `LayerCall.signature` that the copies were made for.
    signature: object


class LayerUpdate(NamedTuple):
    context: DeviceContext
    config: LayerConfig
    #: How many times the layer had been removed when the update was staged.
    removals: int


_NO_CONFIG = LayerConfig("", {}, [], None)


def _without_values(options: Options) -> Options:
    return options | {"parameters": [p | {"value": None} for p in options.get("parameters", [])]}


class LayerState:
    def __init__(self, name: str) -> None:
        self.name = name
        self._native: _core.Layer | None = None
        self._config = _NO_CONFIG
        self._removals = 0
        self._is_visible = True
        # What `set_parameter` has set since the native layer was made, to set again on migration.
        self._parameters: dict[str, Any] = {}

    @property
    def is_shown(self) -> bool:
        return self._native is not None

    @property
    def native(self) -> _core.Layer:
        if self._native is None:
            raise _core.Error(f"layer {self.name!r} has been removed, or its frame is still open")
        return self._native

    def set_parameter(self, parameter: str, value: Any) -> None:
        self.native.set(parameter, value_of(value))
        self._parameters[parameter] = value

    @property
    def is_visible(self) -> bool:
        return self._native.visible() if self._native else self._is_visible and not self._removals

    def set_visible(self, visible: bool) -> None:
        """It may come before the layer's first frame is published."""
        self._is_visible = visible
        if self._native:
            self._native.set_visible(visible)

    def remove(self) -> None:
        self._removals += 1
        if self._native:
            self._native.remove()
        self._native, self._config = None, _NO_CONFIG

    def stage(self, transaction: Transaction, call: LayerCall) -> LayerUpdate:
        if transaction.has_updated(self.name):
            raise _core.Error(f"this frame has updated {self.name!r} already; use another name")
        context = transaction.begin_update(self.name, call.inputs)
        config, signature = self._config, call.signature()
        copies = config.copies
        if signature != config.signature:
            # The layer goes on showing its old copies until the new ones have been published.
            types = [each.type for each in call.inputs]
            copies = self._make_copies(context, call.shapes(), types, call.roles)
        if copies is not config.copies or call.options != config.options:
            try:
                _core.check_layer(call.kind, resolve(call.options, copies))
            except _core.Error as error:
                raise call.with_given_forms(error) from None
            config = LayerConfig(call.kind, call.options, copies, signature)
        for copy, source in zip(copies, call.inputs, strict=True):
            transaction.copy(copy, source)
        return LayerUpdate(context, config, self._removals)

    def commit(self, update: LayerUpdate) -> bool:
        """Does nothing, and returns False, if the layer was removed after `stage`."""
        if update.removals != self._removals:
            return False
        if update.config is not self._config or self._native is None:
            self._apply(update.context, update.config)
        return True

    def migrate(self, cpu: DeviceContext, gpu: DeviceContext, stream: int) -> None:
        """Makes the layer again in the GPU's viewer, with what it last showed."""
        old = self._config.copies
        shapes, types = [each.shape for each in old], [each.type for each in old]
        new = self._make_copies(gpu, shapes, types, [each.role for each in old])
        gpu.upload_from(cpu, list(zip(old, new, strict=True)), stream)
        self._native = None
        self._apply(gpu, self._config._replace(copies=new))
        for parameter, value in self._parameters.items():
            self.set_parameter(parameter, value)

    def _make_copies(
        self,
        context: DeviceContext,
        shapes: Sequence[tuple[int, ...]],
        types: Sequence[ElementType],
        roles: Sequence[str],
    ) -> list[SharedArray]:
        copies = [
            context.make_array(self.name, shape, kind, role if len(shapes) > 1 else "")
            for shape, kind, role in zip(shapes, types, roles, strict=True)
        ]
        generation = next(_generations)
        for copy in copies:
            copy.native.set_generation(generation)
        return copies

    def _apply(self, context: DeviceContext, config: LayerConfig) -> None:
        new, old = config.options, self._config.options
        has_new_copies = config.copies is not self._config.copies
        if self._native is None:
            self._native = _core.add_layer(context.viewer, config.kind, resolve(new, config.copies))
            self._native.set_visible(self._is_visible)
        elif has_new_copies or _without_values(new) != _without_values(old):
            self._native.replace(config.kind, resolve(new, config.copies))
            self._parameters.clear()
        else:
            for now, then in zip(new.get("parameters", []), old.get("parameters", []), strict=True):
                if now != then:
                    self._native.set(now["name"], now["value"])
        self._config = config
