"""The frame that users hold. _transaction.py does its work."""

import operator
from collections.abc import Sequence
from types import TracebackType
from typing import Any, SupportsIndex

import numpy as np

from ._arrays import Array, checked_shape, shared_array_of
from ._camera import Camera, camera_to_native
from ._lookalikes import check_concrete
from ._memory import Memory
from ._tensor import Tensor, describe, ready_to_copy
from ._textures import Texture, check_source, checked_level, shared_texture_of
from ._transaction import Transaction
from ._view_spec import SharedArray


def _without_levels(array: Array, method: str, level: SupportsIndex) -> SharedArray:
    shared = shared_array_of(array, method)
    if level != 0:
        raise ValueError(
            f'array "{array.name}" has no levels, and `level` is {level!r}; leave that out, or '
            "use viewer.texture()"
        )
    return shared


class Frame:
    """Updates that appear together. `Viewer.frame` opens one, for a `with` statement.

    It is published at the end of that, and dropped if an exception ends it.
    """

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction

    def write(self, array: Array | Texture, level: SupportsIndex = 0) -> Memory:
        """Memory for the next contents of an array, or of one level of a texture.

        What it holds now is unspecified. A frame that writes a texture must fill every level.
        """
        if isinstance(array, Texture):
            texture = shared_texture_of(array)
            return self._transaction.level_memory(texture, checked_level(texture, level))
        return self._transaction.memory(_without_levels(array, "write", level), "write")

    def previous(self, array: Array) -> Memory:
        """What was last published, to read. Call it before `write`, which it never aliases."""
        return self._transaction.memory(shared_array_of(array, "previous"), "previous")

    def update(self, array: Array) -> Memory:
        """Memory for the next contents that holds the last ones, at the cost of a copy."""
        return self._transaction.memory(shared_array_of(array, "update"), "update")

    def copy(self, array: Array | Texture, source: Any, level: SupportsIndex = 0) -> None:
        """Copies any framework's array of the same type.

        An array takes the source's shape. For a texture, the source must have the level's.
        """
        if isinstance(array, Texture):
            self._copy_level(array, source, level)
            return
        shared, tensor = _without_levels(array, "copy", level), self._describe(source)
        checked_shape(array.name, tuple(extent or 1 for extent in tensor.shape))
        if tensor.type != shared.type:
            raise TypeError(
                f"array {array.name!r} holds {shared.type.name} and the source "
                f"{tensor.type.name}, or other fields; convert it first"
            )
        self._transaction.begin_update(array.name, [tensor])
        self._transaction.copy(shared, tensor)

    def resize(self, array: Array, shape: int | Sequence[int]) -> None:
        """A new shape, with every element live. Call it before writing the array."""
        shared = shared_array_of(array, "resize")
        self._transaction.resize(shared, tuple(np.atleast_1d(shape).tolist()))

    def set_count(self, array: Array, count: SupportsIndex) -> None:
        """How many leading elements are live: three for each row of an (n, 3) array."""
        check_concrete(count, "the count")
        try:
            count = operator.index(count)
        except TypeError:
            raise TypeError(f"the count is {count!r}; give an integer") from None
        if not 0 <= count < 1 << 63:
            raise ValueError(f"the count is {count}; give from zero to the array's size")
        self._transaction.set_count(shared_array_of(array, "set_count"), count)

    def set_camera(self, camera: Camera) -> None:
        """Says which camera rendered this frame's images, so that geometry is drawn to match."""
        self._transaction.set_camera(camera_to_native(camera))

    def publish(self) -> None:
        """Shows all of the frame's updates together, and ends it."""
        self._transaction.publish()

    def __enter__(self) -> "Frame":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._transaction.__exit__(kind, error, traceback)

    def _describe(self, source: Any) -> Tensor:
        tensor = ready_to_copy(describe(source, self._transaction.stream), in_order=True)
        tensor.check_own_type()
        return tensor

    def _copy_level(self, texture: Texture, source: Any, level: SupportsIndex) -> None:
        shared = shared_texture_of(texture)
        level, tensor = checked_level(shared, level), self._describe(source)
        check_source(shared, level, tensor)
        self._transaction.begin_update(texture.name, [tensor])
        self._transaction.copy(shared, tensor, level)
