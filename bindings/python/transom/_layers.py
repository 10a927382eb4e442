"""Keeps a named layer in step with the arrays and options that it was last given."""

import functools
import math
import weakref
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, View
from ._devices import CPU
from ._dtypes import layout_of
from ._frames import Frame, ready_to_copy
from ._home import Home
from ._link import Link
from ._tensor import Tensor, describe, packed_strides

#: Stands in for an extent of zero. It is no number of channels, and holds whole triangles.
_NONE = 6


@dataclass(frozen=True)
class Slot:
    """In a layer's options, the place of the nth array that is copied."""

    index: int


class Inputs:
    """The frameworks' arrays that one call was given."""

    def __init__(self, home: Home, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a layer's name comes first, and this is a {type(name).__name__}")
        self.name = name
        self.tensors: list[Tensor] = []
        self.roles: list[str] = []
        self._stream = home.frame._stream if home.frame else None

    def add(
        self,
        role: str,
        given: Any,
        arrange: Callable[[Tensor], Tensor] | None = None,
        in_order: bool = False,
    ) -> Any:
        """What stands for `given` in the options. Without `arrange` it is for a shader."""
        if given is None or isinstance(given, Array):
            return given
        if isinstance(given, View):
            alike = in_order or given._kind == "components"
            if arrange and given._kind == "components":
                arrange = functools.partial(Tensor.without_batch, rank=2)
            return replace(
                given, _parts=tuple(self.add(role, p, arrange, alike) for p in given._parts)
            )
        tensor = given if isinstance(given, Tensor) else describe(given, self._stream)
        if arrange and not tensor.type.scalar:
            raise TypeError(
                f"{self.name!r}: `{role}` has fields; pick one, as in array['position']"
            )
        tensor = arrange(tensor) if arrange else tensor
        if not tensor.shape:
            tensor = replace(tensor, shape=(1,), strides=(tensor.type.size,))
        self.tensors.append(ready_to_copy(tensor, in_order or not arrange))
        self.roles.append(role)
        return Slot(len(self.tensors) - 1)

    def shapes(self) -> list[tuple[int, ...]]:
        return [tuple(extent or _NONE for extent in each.shape) for each in self.tensors]

    def structure(self, kind: str, options: dict[str, Any]) -> object:
        """While this stays the same, the library's checks of the layer's shapes still hold."""
        shapes = self.shapes()
        extents = [extent for shape in shapes for extent in shape]
        types = [(each.type, len(each.shape)) for each in self.tensors]
        if options.get("region"):
            return types, extents
        if kind == "shader":
            return types, [min(extent, 5) for extent in extents]
        sizes = [math.prod(shape) for shape in shapes]
        return (
            types,
            kind == "mesh" and options["indices"] is None and [extent % 3 for extent in extents],
            [extent if extent <= 4 else -extents.index(extent) for extent in extents],
            [
                size % _NONE if role == "indices" else Fraction(size, sizes[0])
                for role, size in zip(self.roles, sizes, strict=True)
            ],
        )


def _resolve(option: Any, slots: list[Array]) -> Any:
    """Puts the library's own views in the place of arrays."""
    if isinstance(option, Slot | Array):
        return (slots[option.index] if isinstance(option, Slot) else option)._native
    if isinstance(option, View):
        return option._native([_resolve(part, slots) for part in option._parts])
    if isinstance(option, list):
        return [_resolve(each, slots) for each in option]
    if not isinstance(option, dict):
        return option
    resolved = {key: _resolve(each, slots) for key, each in option.items()}
    if isinstance(bound := option.get("view"), Slot | Array):
        resolved["layout"] = layout_of(
            (slots[bound.index] if isinstance(bound, Slot) else bound)._type
        )
    return resolved


def value_of(given: Any) -> bool | list[float]:
    """A parameter's numbers. Two axes make a matrix, which goes column by column."""
    if isinstance(given, bool | np.bool_):
        return bool(given)
    numbers = np.asarray(given, float)
    return [float(number) for number in numbers.ravel("F" if numbers.ndim == 2 else "C")]


def _without_values(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"parameters": [p | {"value": None} for p in options.get("parameters", [])]}


class Layer:
    """A picture in a viewer. The call that made it updates it, under the same name."""

    def __init__(self, home: Home, name: str) -> None:
        self.name = name
        self._home = weakref.ref(home)
        self._native: _core.Layer | None = None
        self._kind = ""
        self._options: dict[str, Any] = {}
        self._slots: list[Array] = []
        self._structure: object = None
        self._removals = 0
        self._set: dict[str, Any] = {}

    def remove(self) -> None:
        """Takes it out of the viewer, and frees the copies of its arrays."""
        self._removals += 1
        home = self._home()
        if home and home.layers.get(self.name) is self:
            del home.layers[self.name]
        if self._native:
            self._native.remove()
        self._native, self._slots, self._options, self._structure = None, [], {}, None

    def set(self, parameter: str, value: Any) -> None:
        """Sets a parameter of its shader or its coloring, from the next picture on."""
        self._placed().set(parameter, value_of(value))
        self._set[parameter] = value

    def get(self, parameter: str) -> list[float]:
        """A parameter's numbers, as the program or its widget last set them."""
        return self._placed().get(parameter)

    @property
    def error(self) -> str:
        """Why its shader's files do not load as they are now; empty if they do."""
        return self._placed().error()

    @property
    def reloads(self) -> int:
        """How many times a change to those files has taken effect."""
        return self._placed().reloads()

    def _placed(self) -> _core.Layer:
        if self._native is None:
            raise _core.Error(f"layer {self.name!r} has been removed, or its frame is still open")
        return self._native

    def _update(self, frame: Frame, kind: str, inputs: Inputs, options: dict[str, Any]) -> None:
        if self.name in frame._names:
            raise _core.Error(f"this frame has updated {self.name!r} already; use another name")
        link = frame._enter(self.name, inputs.tensors)
        shapes = inputs.shapes()
        structure = (kind, inputs.structure(kind, options))
        slots = self._slots
        # The layer shows its old arrays until the new ones have been published.
        if structure != self._structure:
            slots = [
                Array(link, self.name, shape, each.type)
                for shape, each in zip(shapes, inputs.tensors, strict=True)
            ]
        if slots is not self._slots or options != self._options:
            _core.check_layer(kind, _resolve(options, slots))
        for slot, tensor in zip(slots, inputs.tensors, strict=True):
            frame._fill(slot, tensor, tensor.shape if tensor.count else None)
        layers, removals = frame._home.layers, self._removals

        def place() -> None:
            if self._removals == removals:
                self._place(link, kind, options, slots)
                self._structure = structure
                layers[self.name] = self

        frame._afterwards.append(place)

    def _place(self, link: Link, kind: str, options: dict[str, Any], slots: list[Array]) -> None:
        if self._native is None:
            self._native = link.viewer.add(kind, _resolve(options, slots))
        elif slots is not self._slots or _without_values(options) != _without_values(self._options):
            self._native.replace(kind, _resolve(options, slots))
            self._set.clear()
        else:
            for new, old in zip(
                options.get("parameters", []), self._options.get("parameters", []), strict=True
            ):
                if new != old:
                    self._native.set(new["name"], new["value"])
        self._kind, self._options, self._slots = kind, options, slots

    def _move(self, old: Link, link: Link, stream: int) -> None:
        """From the CPU to a GPU."""
        slots = [Array(link, self.name, each.shape, each._type) for each in self._slots]
        source = old.bridge.begin_frame((CPU.backend, 0), True)
        frame = link.bridge.begin_frame((link.device.backend, stream), True)
        kept = []
        for before, after in zip(self._slots, slots, strict=True):
            address = source.previous(before._native)
            strides = packed_strides(before.shape, before._type.size)
            shown = Tensor(address, before.shape, strides, before._type, CPU, None)
            kept.append(link.snapshot(shown))
            frame.copy(after._native, kept[-1].address, before.count)
        link.hold(frame.publish(), kept)
        source.abandon()
        self._native = None
        self._place(link, self._kind, self._options, slots)
        for parameter, value in self._set.items():
            self.set(parameter, value)


def update_layer(home: Home, kind: str, inputs: Inputs, options: dict[str, Any]) -> Layer:
    layer = home.layers.get(inputs.name) or Layer(home, inputs.name)
    options["name"] = inputs.name
    if home.frame:
        layer._update(home.frame, kind, inputs, options)
    else:
        with home.steady(), Frame(home, None) as frame:
            layer._update(frame, kind, inputs, options)
    return layer
