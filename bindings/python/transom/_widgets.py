"""What the user steers a program with. None of it waits for the display."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import _core

T = TypeVar("T")


class Control:
    def __init__(self, viewer: _core.Viewer, make: Callable[[_core.Viewer], Any]) -> None:
        self._make = make
        self._native = make(viewer)

    def _attach(self, viewer: _core.Viewer) -> None:
        self._native = self._make(viewer)


class Widget(Control, Generic[T]):
    """A slider, a checkbox or a colour."""

    @property
    def value(self) -> T:
        """As the user or the program last set it. A slider keeps it between its ends."""
        value: Any = self._native.get()
        value = tuple(value) if isinstance(value, list) else value
        return value  # type: ignore[no-any-return]

    @value.setter
    def value(self, value: T) -> None:
        self._native.set(value)

    def _attach(self, viewer: _core.Viewer) -> None:
        value = self.value
        super()._attach(viewer)
        self.value = value


class Button(Control):
    """A button in the panel."""

    def pressed(self) -> bool:
        """True once for each click."""
        return bool(self._native.pressed())


@dataclass(frozen=True)
class Picked:
    """An element of a layer's arrays, as the picture has it."""

    layer: str
    #: Along each axis, less the one for channels.
    index: tuple[int, ...]
    value: tuple[float, ...]
    position: tuple[float, ...]


@dataclass(frozen=True)
class Mouse:
    """The cursor, in pixels from the top left and in the data's coordinates."""

    x: float
    y: float
    panel: int
    position: tuple[float, float, float]
    left: bool
    right: bool
    middle: bool
    hovered: Picked | None


def mouse_from(fields: tuple[Any, ...]) -> Mouse:
    x, y, panel, position, left, right, middle, at = fields
    hovered = Picked(at[0], tuple(at[1]), tuple(at[2]), tuple(at[3])) if at else None
    return Mouse(x, y, panel, tuple(position), left, right, middle, hovered)
