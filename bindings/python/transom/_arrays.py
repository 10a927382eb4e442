"""Arrays in shared memory, and views for layers to read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._dtypes import ElementType, member_of
from ._link import Link


class Array:
    """Memory that kernels write and the viewer draws, with no copy. `Viewer.array` makes one."""

    def __init__(self, link: Link, name: str, shape: tuple[int, ...], kind: ElementType) -> None:
        self._native = link.bridge.array(name, shape, kind.element())
        self._type = kind
        self.name = name

    @property
    def shape(self) -> tuple[int, ...]:
        """As last published."""
        return tuple(self._native.shape())

    @property
    def count(self) -> int:
        """How many leading elements are live, as last published."""
        return self._native.count()

    @property
    def dtype(self) -> np.dtype[Any]:
        """As NumPy holds it, which for bfloat16 is uint16."""
        return self._type.storage

    def __getitem__(self, field: str) -> "View":
        """One field of a structured array."""
        if not isinstance(field, str):
            raise TypeError("only a field's name picks from an Array; use frame.write for its data")
        member_of(self._type, field)
        return View("field", (self,), field)

    def __repr__(self) -> str:
        return f"<transom.Array {self.name!r} of {self.shape} {self._type.name}>"


@dataclass(frozen=True)
class View:
    """What a layer reads of its arrays: `array["field"]`, `magnitude(v)` or `components(x, y)`."""

    _kind: str
    _parts: tuple[Any, ...]
    _field: str = ""

    def _native(self, parts: list[_core.View]) -> _core.View:
        if self._kind == "field":
            return parts[0].member(*member_of(self._parts[0]._type, self._field))
        return parts[0].magnitude() if self._kind == "magnitude" else _core.components(parts)


def magnitude(vectors: Any) -> View:
    """Each vector's length, found as it is drawn."""
    return View("magnitude", (vectors,))


def components(x: Any, y: Any, *more: Any) -> View:
    """Vectors from two to four arrays of one shape and type, with no stacking."""
    return View("components", (x, y, *more))
