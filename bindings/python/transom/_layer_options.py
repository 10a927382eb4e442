"""The types of layers' options, and how each becomes a plain value for the native module."""

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

from ._colormaps import AnyColormap, colors_of
from ._lookalikes import check_concrete
from ._options import OptionForwarder, floats, unless_none
from ._shaders import Source, parameters_of, source_of

#: The values at a colormap's ends. None is the data's own, and "99%" a percentile of the data.
Range: TypeAlias = tuple[float | str | None, float | str | None]
#: A grid's lowest and highest corner, in two or three dimensions.
Box: TypeAlias = tuple[Sequence[float], Sequence[float]]
#: A point and a normal, in the world. As `clip` it removes the side that the normal points to.
Plane: TypeAlias = tuple[Any, Any]
#: How many lines cut the range into equal steps, or their levels.
Contours: TypeAlias = int | Iterable[float]


def _end_of(end: float | str | None) -> float | tuple[float] | None:
    """A percentile goes into a tuple of its own."""
    if isinstance(end, str) and end.endswith("%"):
        return (float(end[:-1]),)
    return None if end is None else float(end)


def _range_of(ends: Range) -> tuple[float | tuple[float] | None, ...]:
    check_concrete(ends, "an end of the range")
    try:
        low, high = ends
        return _end_of(low), _end_of(high)
    except (TypeError, ValueError):
        raise ValueError(
            f"the range is {ends!r}; give two ends, each a number, None or a percentile, such as "
            '(-1, 1), (0, None) or ("2%", "98%")'
        ) from None


def _box_of(box: Box) -> tuple[tuple[float, ...], ...]:
    if len(box) != 2 or any(len(corner) not in (2, 3) for corner in box):
        raise ValueError(f"the box is {box!r}; give two corners, such as ((0, 0), (2, 1))")
    return tuple((*map(float, corner), 0.0)[:3] for corner in box)


def _plane_of(plane: Plane) -> tuple[tuple[float, ...], ...]:
    check_concrete(plane, "a part of the clip")
    has_two = hasattr(plane, "__len__") and len(plane) == 2
    if not has_two or not all(hasattr(each, "__len__") and len(each) in (2, 3) for each in plane):
        raise ValueError(
            f"the clip is {plane!r}; give a point and a normal, such as ((0, 0, 0), (1, 0, 0))"
        )
    return tuple((*floats(each), 0.0)[:3] for each in plane)


def _contours_of(contours: Any) -> int | tuple[float, ...]:
    check_concrete(contours, "a level of the contours")
    if isinstance(contours, Integral) and not isinstance(contours, bool):
        return int(contours)
    if isinstance(contours, Real | str):
        raise TypeError(
            f"contours is {contours!r}; give a count, such as 10, or the levels, such as [0.5]"
        )
    return floats(contours)


# A layer's options are kept, and compared with those of the next call. So every type that can be
# changed in place, or that `==` does not suit, needs a conversion here that copies it.
LAYER_OPTIONS = OptionForwarder(
    {
        bool: bool,
        AnyColormap: colors_of,
        Range | None: unless_none(_range_of),
        Box | None: unless_none(_box_of),
        Plane | None: unless_none(_plane_of),
        Contours | None: unless_none(_contours_of),
        tuple[int, int, int, int] | None: unless_none(lambda region: tuple(map(int, region))),
        Sequence[float]: floats,
        Sequence[float | None]: tuple,
        Sequence[str]: list,
        Sequence[str | os.PathLike[str]]: lambda paths: [os.fsencode(path) for path in paths],
        Source: source_of,
        Source | None: source_of,
        Mapping[str, Any] | None: parameters_of,
    }
)
