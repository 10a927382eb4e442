"""Which axis of an array holds its vectors' components.

The library reads the last axis, so an array that has them on its first is transposed, with no copy.
The first of these that decides does so:

1. The array says: it is complex, or Dr.Jit's, or was passed through `components(array, axis=...)`.
2. Only one reading gives a vector for each position.
3. The layer's last call was read by its first axis, and this one has as many components there.
   So (3, n) stays what it is while n passes through 2, 3 and 4.
4. The last axis, if it can be the components.
5. The first axis, unless the last could be the columns of a table.

An array that none of them suits is left as it is, for the library to refuse.
"""

import math
from collections.abc import Collection
from dataclasses import replace

from ._layer_call import Arrange, LayerCall
from ._tensor import Tensor

#: Rows of up to this many numbers are common: poses, states, 4 x 4 matrices. To take (3, 7) for
#: seven vectors would misread a table of poses whenever it had two, three or four rows.
_WIDEST_TABLE = 16
_COMPONENTS = (2, 3, 4)
#: For the options that take only vectors, the components that an empty list is given.
_WIDTHS = {"field": 3, "normals": 3, "uvs": 2, "quaternions": 4}


def vectors(
    call: LayerCall, role: str, widths: Collection[int] = _COMPONENTS, is_grid: bool = False
) -> Arrange:
    """A list or a grid of vectors, each with one of `widths` components."""

    def is_first(shape: tuple[int, ...]) -> bool:
        if shape[0] not in widths:
            return False
        if was_first(call, role, shape):
            return True
        is_column = len(shape) == 2 and shape[1] == 1
        could_be_table = 0 < shape[-1] <= _WIDEST_TABLE and not (is_grid or is_column)
        return shape[-1] not in widths and not could_be_table

    def arrange(tensor: Tensor) -> Tensor:
        tensor = tensor.without_batch(3 if is_grid else 2)
        if tensor.shape == (0,):
            width = 3 if 3 in widths else min(widths)
            return replace(tensor, shape=(0, width), strides=(0, 0))
        return _components_last(
            call, role, tensor, len(tensor.shape) > 1 and is_first(tensor.shape)
        )

    return arrange


def one_for_each(call: LayerCall, role: str, *items: tuple[int, ...] | None) -> Arrange:
    """A scalar or a vector for each of the items of any of those shapes.

    None stands for items that are wrong themselves.
    """
    counts = [math.prod(shape) for shape in items if shape is not None]
    if not counts:
        return vectors(call, role)

    def arrange(tensor: Tensor) -> Tensor:
        if all((count == 0) != (tensor.count == 0) for count in counts):
            raise call.error(
                f"`{role}` has shape {tensor.shape}; it must have a value for each of the "
                f"{' or '.join(map(str, dict.fromkeys(counts)))} elements"
            )
        tensor = tensor.without_batch(2)
        shape = tensor.shape
        if shape == (0,) and role in _WIDTHS:
            return vectors(call, role, (_WIDTHS[role],))(tensor)
        # Scalars for three lines have the shape (3, n), which would pass for planes of colour.
        if len(shape) < 2 or (shape in items and tensor.vector_axis is None):
            return tensor
        fits_first = shape[0] in _COMPONENTS and math.prod(shape[1:]) in counts
        fits_last = shape[-1] in _COMPONENTS and math.prod(shape[:-1]) in counts
        is_first = fits_first and (not fits_last or was_first(call, role, shape))
        return _components_last(call, role, tensor, is_first)

    return arrange


def was_first(call: LayerCall, role: str, shape: tuple[int, ...]) -> bool:
    """Whether the layer's last call had as many axes, and as many components on the first."""
    return call.last_readings.get(role) == (len(shape), shape[0])


def note_first(call: LayerCall, role: str, shape: tuple[int, ...]) -> None:
    """Tells the layer's next call that an array of this shape was read by its first axis."""
    call.readings[role] = len(shape), shape[0]


def _components_last(call: LayerCall, role: str, tensor: Tensor, is_first: bool) -> Tensor:
    """`is_first` applies unless the array says where its components are."""
    if not (is_first if tensor.vector_axis is None else tensor.vector_axis == 0):
        return tensor
    note_first(call, role, tensor.shape)
    return tensor.with_components_from(0)
