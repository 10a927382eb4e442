"""Where a grid's values lie: at coordinates along each axis, or at a position for each."""

from typing import Any

import numpy as np

from ._axes import vectors
from ._colors import numbers_of
from ._devices import HOST
from ._enums import Location, number_of
from ._layer_call import Arrange, LayerCall, stand_in_for
from ._tensor import Tensor


def take_coordinates(call: LayerCall, grid: str) -> None:
    """`grid` is the option with the values, which has been taken."""
    _place_if_empty(call, grid)
    given = call.options["coordinates"]
    if given is None:
        return
    if not isinstance(given, tuple | list) or not all(map(_could_be_array, given)):
        raise call.error(
            "`coordinates` must be a tuple with an array or None for each axis, such as (x, y) or "
            "(x, None)",
            TypeError,
        )
    axes = list(given)
    while axes and axes[-1] is None:
        axes.pop()
    if len(axes) > 3:
        raise call.error(f"`coordinates` has {len(axes)} axes; give x, y and at most z", ValueError)
    taken = [
        call.add_input(f"coordinates.{axis}", each, _along(call, axis))
        for axis, each in zip("xyz", axes, strict=False)
    ]
    call.options["coordinates"] = taken
    call.independent.add("coordinates")
    for each in taken:
        _note_lengths(call, each, grid)


def take_grid_positions(call: LayerCall, grid: str) -> None:
    """Takes those of a curvilinear grid."""
    call.take_array("positions", vectors(call, "positions", is_grid=True), is_independent=True)
    _note_lengths(call, call.options["positions"], grid)


def _is_batch(call: LayerCall) -> bool:
    """Whether the pixels, as they have been taken, have over two axes besides their channels."""
    return any(
        role.startswith("pixels") and len(taken.shape) - (taken.vector_axis is not None) > 2
        for role, taken in zip(call.roles, call.inputs, strict=True)
    )


def _place_if_empty(call: LayerCall, grid: str) -> None:
    """A rank with no data has no place either. It gets one that suits its stand-in array."""
    options = call.options
    shape = call.shape_of(options[grid]) or ()
    if not call.is_part or 0 not in shape or options.get("positions") is not None:
        return
    if _is_batch(call):
        return
    is_flat = call.kind == "image" or (call.kind == "arrows" and len(shape) < 4)
    if options["box"] is not None or options["coordinates"] is None:
        options["box"] = (0.0, 0.0, 0.0), (1.0, 1.0, 0.0 if is_flat else 1.0)
    if isinstance(options["coordinates"], tuple | list):
        sides = list(stand_in_for(shape))
        if call.has_vectors(options[grid]) or call.kind == "arrows":
            sides.pop()
        more = options["values_on"] == number_of("values_on", "cells", Location)
        options["coordinates"] = [
            None if given is None else np.arange(float(side + more))
            for given, side in zip(options["coordinates"], reversed(sides), strict=False)
        ]


def _could_be_array(given: Any) -> bool:
    return not isinstance(given, int | float | np.number)


def _note_lengths(call: LayerCall, option: Any, grid: str) -> None:
    """Values are on nodes or in cells by whether a length is the grid's own, or one more."""
    if option is not None:
        ours, theirs = call.shape_of(option) or (), call.shape_of(call.options[grid]) or ()
        call.facts.append([(a == b, a == b + 1) for a in ours for b in theirs])


def _along(call: LayerCall, axis: str) -> Arrange:
    def arrange(tensor: Tensor) -> Tensor:
        # A sparse meshgrid has an axis of one element for each of the others.
        if tensor.count == 0 or tensor.count not in tensor.shape:
            remedy = ", or a whole grid as positions=transom.components(X, Y)"
            raise call.error(
                f"`coordinates` has shape {tensor.shape} for {axis}; give one row of numbers for "
                f"each axis{remedy if call.kind == 'image' else ''}",
                ValueError,
            )
        row = tensor.with_axes((tensor.shape.index(tensor.count),))
        if row.device.backend == HOST:
            _check_monotonic(call, axis, row)
        return row

    return arrange


def _check_monotonic(call: LayerCall, axis: str, row: Tensor) -> None:
    numbers = np.array(numbers_of(None, row)) if row.type.name == "bfloat16" else row.as_numpy()
    if not (is_finite := np.isfinite(numbers)).all():
        index = is_finite.argmin()
        raise call.error(
            f"`coordinates` has {numbers[index]} at index {index} along {axis}; make it finite",
            ValueError,
        )
    before, after = numbers[:-1], numbers[1:]
    goes_on = after > before if (after[:1] > before[:1]).all() else after < before
    if not goes_on.all():
        index = goes_on.argmin()
        raise call.error(
            f"`coordinates` goes from {before[index]} to {after[index]} at index {index + 1} along "
            f"{axis}; they must be monotonic, so make them rise all the way or fall all the way",
            ValueError,
        )
