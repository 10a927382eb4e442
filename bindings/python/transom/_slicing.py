"""NumPy's basic indexing and transposition, for shared arrays and their views.

A view's axes are those of its grid, and then those of one element: a field's own, or the components
of a vector. The library slices only the grid. So an index of the others picks a narrower member or
some of the components, and an index of the grid is passed down to each array that the view reads.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from ._dtypes import member_of, member_shape_of
from ._view_spec import SharedArray, Slice, ViewSpec

Shared: TypeAlias = SharedArray | ViewSpec
Shape: TypeAlias = tuple[int, ...]

_ALL: Slice = (None, None, 1)
#: Past any extent, and within the library's integers.
_FARTHEST = 1 << 62


def axes_of(view: Any) -> tuple[Shape, Shape]:
    """The shape of its grid as last published, and that of one element."""
    if isinstance(view, SharedArray):
        return view.shape, ()
    if not isinstance(view, ViewSpec):
        raise TypeError(
            f"this view reads a {type(view).__name__}, which is no transom.Array; slice or "
            "transpose that first, as in transom.magnitude(array[2:-2])"
        )
    (grid, element), *_ = map(axes_of, view.parts)
    match view.kind:
        case "field":
            return grid, view.member_shape
        case "slice":
            # After a resize the slices may not suit the shape, which the library then reports.
            slices = (*view.slices, *[_ALL] * len(grid))
            kept = zip(grid, slices, strict=False)
            return tuple(len(range(n)[slice(*s)]) for n, s in kept if isinstance(s, tuple)), element
        case "transposed":
            return tuple(grid[axis] for axis in view.order if axis < len(grid)), element
        case "components":
            return grid, (len(view.parts),)
        case "axis":
            axis = _component_axis(view, len(grid))
            return grid[:axis] + grid[axis + 1 :], grid[axis : axis + 1]
    has_components = not element and len(grid) > 1 and grid[-1] <= 4
    return grid[:-1] if has_components else grid, ()


def indexed(view: Shared, key: Any) -> Shared:
    """`view[key]`"""
    if isinstance(key, str):
        return _field(view, key)
    grid, element = axes_of(view)
    slices = _slices_of(key, grid + element)
    view = _sliced(view, slices[: len(grid)])
    of_element = slices[len(grid) :]
    return view if set(of_element) <= {_ALL} else _narrowed(view, of_element)


def transposed(view: Shared, axes: Sequence[Any]) -> Shared:
    """`view.transpose(*axes)`, except that an element's own axes stay last."""
    grid, element = axes_of(view)
    if len(axes) == 1 and not hasattr(axes[0], "__index__"):
        axes = () if axes[0] is None else axes[0]
    rank = len(grid) if len(axes) == len(grid) else len(grid + element)
    given = tuple(map(operator.index, axes))
    order = tuple(axis + rank if axis < 0 else axis for axis in given)
    if order and sorted(order) != list(range(rank)):
        raise ValueError(f"the axes are {given}, and the shape is {grid + element}; name each once")
    if order[len(grid) :] != tuple(range(len(grid), len(order))):
        raise ValueError(
            f"the axes are {given}, and those of each element's numbers, {element}, must stay "
            f"last; reorder only the first {len(grid)}"
        )
    return _reordered(view, order[: len(grid)] or tuple(reversed(range(len(grid)))))


def _component_axis(view: ViewSpec, rank: int) -> int:
    if view.axis not in (0, -1, rank - 1):
        raise ValueError(
            f"an Array's components cannot lie along axis {view.axis}; give 0 for the first or -1 "
            "for the last, or transpose it first"
        )
    return 0 if view.axis == 0 else rank - 1


def _slices_of(key: Any, shape: Shape) -> tuple[Slice, ...]:
    """One for each axis."""
    keys = list(key) if isinstance(key, tuple) else [key]
    gaps = [place for place, each in enumerate(keys) if each is ...]
    if len(gaps) > 1:
        raise IndexError("an index can have only one `...`")
    given = [_slice_of(each) for each in keys if each is not ...]
    if len(given) > len(shape):
        raise IndexError(f"{len(given)} indices are too many for the shape {shape}")
    gap = gaps[0] if gaps else len(given)
    slices = (*given[:gap], *[_ALL] * (len(shape) - len(given)), *given[gap:])
    for axis, (each, extent) in enumerate(zip(slices, shape, strict=True)):
        if isinstance(each, int) and not -extent <= each < extent:
            raise IndexError(f"axis {axis} of the shape {shape} has no index {each}")
    return slices


def _slice_of(key: Any) -> Slice:
    if not isinstance(key, slice):
        return _integer(key)
    start, stop, step = (
        None if end is None else _integer(end) for end in (key.start, key.stop, key.step)
    )
    if step == 0:
        raise ValueError("a slice's step is 0; give any other")
    return start, stop, step or 1


def _integer(key: Any) -> int:
    is_mask_or_list = isinstance(key, bool | np.bool_) or getattr(key, "ndim", 0) != 0
    if is_mask_or_list or not hasattr(key, "__index__"):
        raise TypeError(
            f"an index is of type {type(key).__name__}; an Array takes integers, slices, `...` or "
            "a field's name, which need no copy. Use frame.write for its data"
        )
    return max(-_FARTHEST, min(operator.index(key), _FARTHEST))


def _with_parts(view: ViewSpec, change: Callable[[Shared], Shared]) -> ViewSpec:
    return replace(view, parts=tuple(map(change, view.parts)))


def _is_assembled(view: Shared) -> bool:
    return isinstance(view, ViewSpec) and view.kind in ("magnitude", "components", "axis")


def _sliced(view: Shared, slices: tuple[Slice, ...]) -> Shared:
    """Slices the leading axes of the grid."""
    if set(slices) <= {_ALL}:
        return view
    if isinstance(view, SharedArray) or not _is_assembled(view):
        return ViewSpec("slice", (view,), slices=slices)
    if view.kind == "axis" and view.axis == 0:
        slices = (_ALL, *slices)
    elif view.kind == "axis":
        # An index takes an axis away, which changes the last one's number.
        view = replace(view, axis=-1)
    return _with_parts(view, lambda part: _sliced(part, slices))


def _reordered(view: Shared, order: tuple[int, ...]) -> Shared:
    """Reorders the leading axes of the grid."""
    if order == tuple(range(len(order))):
        return view
    if isinstance(view, SharedArray) or not _is_assembled(view):
        rest = range(len(order), len(axes_of(view)[0]))
        return ViewSpec("transposed", (view,), order=(*order, *rest))
    if view.kind == "axis" and view.axis == 0:
        order = (0, *(axis + 1 for axis in order))
    return _with_parts(view, lambda part: _reordered(part, order))


def _field(view: Shared, name: str) -> Shared:
    if isinstance(view, SharedArray):
        member, shape = member_of(view.type, name), member_shape_of(view.type, name)
        return ViewSpec("field", (view,), member, shape)
    if view.kind not in ("slice", "transposed"):
        raise KeyError(f"there is no field {name!r}; this view is of numbers")
    return _with_parts(view, lambda part: _field(part, name))


def _narrowed(view: Shared, slices: tuple[Slice, ...]) -> Shared:
    """Slices the axes of each element."""
    assert isinstance(view, ViewSpec)
    grid, element = axes_of(view)
    key = tuple(slice(*each) if isinstance(each, tuple) else each for each in slices)
    picked = np.arange(math.prod(element)).reshape(element)[key]
    numbers: list[int] = picked.ravel().tolist()
    if numbers and not _is_assembled(view) and numbers == [*range(numbers[0], numbers[-1] + 1)]:
        return _member(view, numbers[0], picked.shape)
    if not 1 <= len(numbers) <= 4:
        raise IndexError(
            f"that picks {len(numbers)} of each element's {element} numbers; pick 1 to 4, or any "
            "that follow each other in memory"
        )
    if view.kind == "components":
        parts = [view.parts[number] for number in numbers]
    elif view.kind == "axis":
        before = () if view.axis == 0 else (_ALL,) * len(grid)
        parts = [_sliced(view.parts[0], (*before, number)) for number in numbers]
    else:
        parts = [_member(view, number, ()) for number in numbers]
    return parts[0] if len(parts) == 1 else ViewSpec("components", tuple(parts))


def _member(view: Shared, first: int, shape: Shape) -> Shared:
    """The same view, of some numbers of its field."""
    assert isinstance(view, ViewSpec)
    if not view.member:
        return _with_parts(view, lambda part: _member(part, first, shape))
    offset, (size, scalar, _) = view.member
    each, count = size // math.prod(view.member_shape), math.prod(shape)
    member = offset + first * each, (count * each, scalar, count if scalar else 0)
    return replace(view, member=member, member_shape=shape)
