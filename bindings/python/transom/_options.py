"""Turns the arguments that the built-in layers share into plain options."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, TypeAlias

from ._choices import Colormap, Scale, number_of
from ._layers import Inputs, Slot
from ._tensor import Tensor

#: The values at a colormap's ends. None is the data's own.
Range: TypeAlias = tuple[float | None, float | None]
#: A grid's lowest and highest corner, in two or three dimensions.
Box: TypeAlias = tuple[Sequence[float], Sequence[float]]


def scalars(rank: int) -> Callable[[Tensor], Tensor]:
    """Drops a batch of one."""
    return lambda tensor: tensor.without_batch(rank)


def vectors(rank: int) -> Callable[[Tensor], Tensor]:
    """The same, and puts the components last if only the first axis can be they."""

    def arrange(tensor: Tensor) -> Tensor:
        tensor = tensor.without_batch(rank)
        shape = tensor.shape
        if shape == (0,):
            return replace(tensor, shape=(0, 3), strides=(0, 0))
        if len(shape) > 1 and 2 <= shape[0] <= 4 < shape[-1]:
            return tensor.with_axes([*range(1, len(shape)), 0])
        return tensor

    return arrange


def filled(name: str, rank: int) -> Callable[[Tensor], Tensor]:
    def arrange(tensor: Tensor) -> Tensor:
        if tensor.count == 0:
            raise ValueError(f"{name!r}: the shape {tensor.shape} is empty; remove() the layer")
        return tensor.without_batch(rank)

    return arrange


def paint(inputs: Inputs, color: Any, positions: Any) -> Any:
    """One colour, or an array of them or of scalars."""
    if isinstance(color, str):
        raise TypeError(f"color is {color!r}; give (red, green, blue) from 0 to 1, or an array")
    grid = inputs.tensors[positions.index].shape[:-1] if isinstance(positions, Slot) else None
    if isinstance(color, tuple | list) and len(color) == 3 and isinstance(color[0], Real):
        return tuple(map(float, color))
    if getattr(color, "shape", None) == (3,) and grid not in (None, (3,)):
        return tuple(map(float, color.tolist()))

    def arrange(tensor: Tensor) -> Tensor:
        # A scalar for each point of three lines is not three planes of colour.
        return tensor if tensor.shape in (grid, (0,)) else vectors(2)(tensor)

    return inputs.add("color", color, arrange)


def plane(name: str) -> Callable[[Tensor], Tensor]:
    """Scalars, with or without an axis of one channel."""

    def arrange(tensor: Tensor) -> Tensor:
        tensor = filled(name, 2)(tensor)
        return tensor.with_axes((0, 1)) if tensor.shape[2:] == (1,) else tensor

    return arrange


def colors(
    inputs: Inputs, tint: Any, colormap: Colormap, ends: Range | None, scale: Scale, panel: int
) -> dict[str, Any]:
    is_bool = isinstance(tint, Slot) and inputs.tensors[tint.index].type.name == "bool"
    low, high = ends if ends is not None else (0, 1) if is_bool else (None, None)
    return {
        "colormap": number_of("colormap", colormap, Colormap),
        "min": None if low is None else float(low),
        "max": None if high is None else float(high),
        "scale": number_of("scale", scale, Scale),
        "panel": panel,
    }


def box_of(box: Box | None) -> Any:
    if box is None:
        return None
    if len(box) != 2 or any(len(corner) not in (2, 3) for corner in box):
        raise ValueError(f"the box is {box!r}; give two corners, such as ((0, 0), (2, 1))")
    return tuple((*map(float, corner), 0.0)[:3] for corner in box)
