"""Arrays in shared memory, and views for layers to read.

`Array` and `View` are what users hold. The rest of the package works with the `SharedArray` and the
`ViewSpec` inside them.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._slicing import Shared, axes_of, indexed, transposed
from ._textures import Texture, shared_texture_of
from ._view_spec import SharedArray, ViewSpec


class _Sliceable:
    # Python would otherwise iterate by `__getitem__`, as if that gave numbers.
    __iter__ = None

    def __getitem__(self, key: Any) -> "View":
        """A structured array's field, or a part by NumPy's integers, slices and `...`.

        It copies nothing, and follows the array through resizes.
        """
        return View(indexed(unwrap(self), key))

    def transpose(self, *axes: Any) -> "View":
        """Its axes in that order, or else in reverse. Those of a field or a vector stay last."""
        return View(transposed(unwrap(self), axes))

    @property
    def T(self) -> "View":
        """As `transpose()`, for column-major data."""
        return self.transpose()


class Array(_Sliceable):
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

    def __repr__(self) -> str:
        return f"<transom.Array {self.name!r} of {self.shape} {self._shared.type.name}>"


def shared_array_of(array: Array, method: str) -> SharedArray:
    """`method` is the frame's method that was given it."""
    if isinstance(array, Texture):
        raise TypeError(
            f'texture "{array.name}" has no `{method}`, as it has one size and is always written '
            "whole; fill it with frame.write or frame.copy, or use viewer.array()"
        )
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
class View(_Sliceable):
    """What a layer reads: `array["field"]`, `array[2:-2]`, `magnitude(v)` or `components(x, y)`."""

    _spec: Shared

    @property
    def shape(self) -> tuple[int, ...]:
        """Of a view of shared arrays: as last published, with any components last."""
        try:
            grid, element = axes_of(self._spec)
        except TypeError:
            raise AttributeError("only a view of a transom.Array has a shape") from None
        return grid + element

    def __repr__(self) -> str:
        kind = self._spec.kind if isinstance(self._spec, ViewSpec) else "whole"
        return f"<transom.View ({kind})>"


def unwrap(given: Any) -> Any:
    """What is inside an `Array`, a `Texture` or a `View`. Anything else stays as it is."""
    if isinstance(given, View):
        return given._spec
    if isinstance(given, Texture):
        return shared_texture_of(given)
    return given._shared if isinstance(given, Array) else given


def magnitude(vectors: Any) -> View:
    """Each vector's length, found as it is drawn."""
    return View(ViewSpec("magnitude", (unwrap(vectors),)))


def components(x: Any, y: Any = None, *more: Any, axis: int | None = None) -> View:
    """Vectors from two to four arrays of one shape and type, with no stacking.

    With `axis`, the vectors lie along that axis of one array: 0 for an array of shape (3, n).
    """
    if isinstance(axis, int | np.integer) and y is None and not more:
        return View(ViewSpec("axis", (unwrap(x),), axis=int(axis)))
    is_missing = any(part is None for part in (x, y, *more))
    if axis is not None or len(more) > 2 or is_missing or isinstance(y, int | np.integer):
        raise TypeError(
            "give two to four arrays, as in transom.components(xs, ys), or one and an integer "
            "axis, as in transom.components(array, axis=0)"
        )
    return View(ViewSpec("components", tuple(map(unwrap, (x, y, *more)))))
