"""How a layer takes its `color`: as one colour, or as an array with a value for each item."""

import math
from collections.abc import Sequence
from typing import Any

from ._arrays import Array, View
from ._axes import one_for_each
from ._colormaps import color_of
from ._colors import is_one_color, keep_scale, numbers_of
from ._enums import Location, number_of
from ._layer_call import LayerCall
from ._lookalikes import check_concrete
from ._tensor import Tensor

_AUTOMATIC, *_LOCATIONS = (
    number_of("color_on", name, Location) for name in ("automatic", "nodes", "cells", "instances")
)


def take_color(call: LayerCall, items: tuple[int, ...] | None) -> None:
    """`color` is one colour, or an array with a colour or a scalar for each of the items."""
    _take(call, [items] if items else [])
    keep_scale(call, "color", _channels(call, items))


def take_located_color(call: LayerCall, *items: tuple[int, ...] | None) -> int:
    """Takes a `color` for the nodes, the cells or the instances, whose shapes those are.

    The library goes by counts too, but it cannot tell an empty array from one of `_EMPTY_EXTENT`,
    and does not know the last call. So `color_on` is set here, unless that leaves a doubt for the
    library to report. Returns how many numbers each item has.
    """
    options = call.options
    every = {place: shape for place, shape in zip(_LOCATIONS, items, strict=False) if shape}
    is_named = options["color_on"] in every
    allowed = {options["color_on"]: every[options["color_on"]]} if is_named else every
    _take(call, list(allowed.values()), is_named)
    if not (shape := call.shape_of(options["color"])):
        return 1
    fits = {place: _fit(call, shape, each) for place, each in allowed.items()}
    fitting = [place for place, fit in fits.items() if 0 < fit == max(fits.values())]
    # The last call counts only if it had as many numbers for each item.
    readings = {
        place: (place, math.prod(shape) // (math.prod(every[place]) or 1)) for place in every
    }
    last = call.last_readings.get("color_on")
    if math.prod(shape) == 0:
        # Nothing is drawn, and the first empty array is the one whose stand-in is as long.
        empty = (place for place in every if 0 in every[place])
        options["color_on"] = next(empty, options["color_on"])
        call.readings["color_on"] = last
    elif options["color_on"] == _AUTOMATIC:
        fitting = [place for place in fitting if readings[place] == last] or fitting
        if len(fitting) == 1:
            options["color_on"], call.readings["color_on"] = fitting[0], readings[fitting[0]]
    if options["color_on"] in _LOCATIONS[1:]:
        call.independent.add("color")
    matches = [shape[: len(every[place])] == every[place] for place in fitting]
    call.facts.append((options["color_on"], fitting, matches))
    return _channels(call, every[fitting[0]] if fitting else None)


def _take(call: LayerCall, items: Sequence[tuple[int, ...]], is_named: bool = False) -> None:
    """`items` has the shape of each kind of item that it may be for."""
    color = call.options["color"]
    if isinstance(color, str):
        try:
            color = color_of(color)
        except ValueError as error:
            raise call.error(f"`color` is {color!r}; {error}, or an array", TypeError) from None
    if color is not None and not isinstance(color, Array | View):
        counts = [math.prod(shape) for shape in items]
        call.options["color"] = color = _one_color_or_array(call, color, counts, is_named)
    if isinstance(color, tuple) and len(color) == 4:
        if not 0 <= color[3] <= 1:
            raise call.error(
                f"`color` has an alpha of {color[3]}; give one from 0 to 1", ValueError
            )
        call.options["color"] = color[:3]
        call.options["opacity"] *= color[3]
    elif not isinstance(color, tuple):
        call.take_array("color", one_for_each(call, "color", *items))


def _channels(call: LayerCall, items: tuple[int, ...] | None) -> int:
    return sum(each.count for each in call.values_of("color")) // (math.prod(items or ()) or 1)


def _fit(call: LayerCall, shape: tuple[int, ...], items: tuple[int, ...]) -> int:
    """How well `color`, which has that shape, suits the items, as the library ranks it.

    2 for a vector each, or for scalars in a list or in the items' shape. 1 for as many scalars in
    another shape, and otherwise 0.
    """
    count = math.prod(items)
    if len(shape) > 1 and shape[-1] <= 4 and math.prod(shape[:-1]) == count:
        return 2
    if math.prod(shape) != count or call.has_vectors(call.options["color"]):
        return 0
    return 2 if shape == items or len(shape) == 1 else 1


def _one_color_or_array(
    call: LayerCall, color: Any, counts: Sequence[int], is_named: bool
) -> tuple[float, ...] | Tensor:
    """Three numbers for three items are read as the last call's were, if it passed the same type.

    Otherwise an array has a scalar for each item, and so has a list if `color_on` names the items.
    Anything else is one colour.
    """
    has_three = 3 in counts
    last = call.last_readings.get("color.numbers")
    was_one = last == (type(color), "one colour") and not is_named
    was_each = last == (type(color), "scalars") or is_named
    found: tuple[float, ...] | Tensor
    # Four numbers for four items are a scalar for each, except in a tuple.
    has_four = 4 in counts and not isinstance(color, tuple)
    if is_one_color(color) and not (
        has_four if len(color) == 4 else has_three and was_each and isinstance(color, list)
    ):
        for index in range(len(color)):
            check_concrete(color[index])
        found = tuple(float(color[index]) for index in range(len(color)))
    else:
        found = call.describe("color", color)
        # Dr.Jit's one colour is an array of one vector.
        is_vector = found.vector_axis == 0 and found.shape in ((3,), (3, 1))
        is_row = found.shape == (3,) and found.type.scalar and (was_one or not has_three)
        if is_vector or is_row:
            found = numbers_of(color, found)
    if isinstance(found, tuple):
        call.readings["color.numbers"] = type(color), "one colour"
    elif len(found.shape) == 1:
        call.readings["color.numbers"] = type(color), "scalars"
    return found
