"""What `Viewer.plot` takes: numbers on the host or on a device, by their curves' names."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from ._devices import HOST
from ._tensor import Tensor, describe
from ._widgets import text_of

#: A Tensor is one number that is still on its device.
PlotValues: TypeAlias = list[tuple[str, float | Tensor]]


def values_of(name: str, given: Any) -> PlotValues:
    """A number by itself belongs to the curve with no name."""
    if not isinstance(name, str):
        raise TypeError(f"a plot's name comes first, and this is a {type(name).__name__}")
    if not isinstance(given, Mapping):
        return [("", _number_of(name, "", given))]
    for curve in given:
        if not isinstance(curve, str):
            raise TypeError(f"plot {name!r}: a curve's name is {curve!r}; give a str")
    return [
        (text_of(f"plot {name!r}: a curve's name", curve), _number_of(name, curve, value))
        for curve, value in given.items()
    ]


def step_of(name: str, step: Any) -> float | None:
    if step is None:
        return None
    if not hasattr(step, "__float__") or isinstance(step, str):
        raise TypeError(f"plot {name!r}: the step is a {type(step).__name__}; give a number")
    return float(step)


def _number_of(name: str, curve: str, value: Any) -> float | Tensor:
    if isinstance(value, int | float | np.integer | np.floating):
        return float(value)
    where = f"plot {name!r}, curve {curve!r}" if curve else f"plot {name!r}"
    if value is None or isinstance(value, str | Mapping):
        raise TypeError(f"{where}: the value is a {type(value).__name__}; give one number")
    number = describe(value)
    if number.is_complex:
        raise TypeError(f"{where}: the value is complex; give its abs() or its real part")
    if number.count != 1 or not number.type.scalar:
        raise ValueError(
            f"{where}: give one number, not an array of {number.shape}; "
            "viewer.curve and viewer.histogram take arrays"
        )
    if number.device.backend != HOST:
        return number
    if number.type.name == "bfloat16":
        return float((number.as_numpy().astype("u4") << 16).view("f4").item())
    return float(number.as_numpy().item())
