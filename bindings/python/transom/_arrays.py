"""Arrays in shared memory, and views for layers to read.

`Array` and `View` are what users hold. The rest of the package works with the `SharedArray` and the
`ViewSpec` inside them.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _core
from ._dtypes import ElementType, member_of


@dataclass(frozen=True, eq=False)
class SharedArray:
    native: _core.View
    name: str
    type: ElementType
    #: Where a layer has several arrays, the option that this one is for. It ends the file's name
    #: when the array is saved.
    role: str

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.native.shape())


class Array:
    """Memory that kernels write and the viewer draws, with no copy. `Viewer.array` makes one."""

    def __init__(self, shared: SharedArray) -> None:
        self._shared = shared
        self.name = shared.name

    @property
    def shape(self) -> tuple[int, ...]:
        """As last published."""
        return self._shared.shape

    @property
    def count(self) -> int:
        """How many leading elements are live, as last published."""
        return self._shared.native.count()

    @property
    def dtype(self) -> np.dtype[Any]:
        """As NumPy holds it, which for bfloat16 is uint16."""
        return self._shared.type.storage

    def __getitem__(self, field: str) -> "View":
        """One field of a structured array."""
        if not isinstance(field, str):
            raise TypeError("only a field's name picks from an Array; use frame.write for its data")
        return View(ViewSpec("field", (self._shared,), member_of(self._shared.type, field)))

    def __repr__(self) -> str:
        return f"<transom.Array {self.name!r} of {self.shape} {self._shared.type.name}>"


def shared_array_of(array: Array) -> SharedArray:
    if not isinstance(array, Array):
        raise TypeError(
            f"a frame's array is of type {type(array).__name__}; give a whole one from "
            "viewer.array(), or pass yours to a layer"
        )
    return array._shared


def checked_shape(name: str, shape: tuple[Any, ...]) -> tuple[int, ...]:
    """Raises unless the array of that name can have the shape."""
    start = f'array "{name}": its shape is {shape}'
    if not all(isinstance(extent, int) for extent in shape):
        raise TypeError(f"{start}; give integers")
    if not 1 <= len(shape) <= 6:
        raise _core.Error(f"{start}; give from 1 to 6 axes")
    if min(shape) < 1:
        raise _core.Error(
            f"{start}; make every extent at least 1, and use frame.set_count(array, 0) to show "
            "nothing"
        )
    if math.prod(shape) >= 1 << 48:
        raise _core.Error(f"{start}, which no device has the memory for; use a smaller one")
    return shape


@dataclass(frozen=True)
class ViewSpec:
    kind: Literal["field", "magnitude", "components", "axis"]
    #: The arrays or views that it reads.
    parts: tuple[Any, ...]
    #: A field's offset and element.
    member: tuple[int, tuple[int, int, int]] | None = None
    #: The axis that has the components.
    axis: int = -1

    def to_native(self, parts: list[_core.View]) -> _core.View:
        """`parts` are the native views of its own parts."""
        if self.member:
            return parts[0].member(*self.member)
        if self.kind == "axis":
            return parts[0].along(self.axis)
        return parts[0].magnitude() if self.kind == "magnitude" else _core.components(parts)


@dataclass(frozen=True)
class View:
    """What a layer reads of its arrays: `array["field"]`, `magnitude(v)` or `components(x, y)`."""

    _spec: ViewSpec

    def __repr__(self) -> str:
        return f"<transom.View ({self._spec.kind})>"


def spec_of(view: View) -> ViewSpec:
    return view._spec


def magnitude(vectors: Any) -> View:
    """Each vector's length, found as it is drawn."""
    return View(ViewSpec("magnitude", (vectors,)))


def components(x: Any, y: Any = None, *more: Any, axis: int | None = None) -> View:
    """Vectors from two to four arrays of one shape and type, with no stacking.

    With `axis`, the vectors lie along that axis of one array: 0 for an array of shape (3, n).
    """
    if isinstance(axis, int | np.integer) and y is None and not more:
        return View(ViewSpec("axis", (x,), axis=int(axis)))
    is_missing = any(part is None for part in (x, y, *more))
    if axis is not None or len(more) > 2 or is_missing or isinstance(y, int | np.integer):
        raise TypeError(
            "give two to four arrays, as in transom.components(xs, ys), or one and an integer "
            "axis, as in transom.components(array, axis=0)"
        )
    return View(ViewSpec("components", (x, y, *more)))
