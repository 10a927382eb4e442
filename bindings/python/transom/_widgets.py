"""What the user steers a program with. None of it waits for the display."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar, cast

from . import _core

T = TypeVar("T")


MakeControl: TypeAlias = Callable[[_core.Viewer], Any]


class Control:
    """A native widget, with the call that makes it again when its viewer migrates."""

    def __init__(self, viewer: _core.Viewer, make: MakeControl) -> None:
        self._make = make
        self.native = make(viewer)

    def migrate(self, viewer: _core.Viewer) -> None:
        old, self.native = self.native, self._make(viewer)
        if not isinstance(old, _core.Button):
            self.native.set(old.get())


class Widget(Generic[T]):
    """A slider, a checkbox or a colour."""

    def __init__(self, control: Control) -> None:
        self._control = control

    @property
    def value(self) -> T:
        """As the user or the program last set it. A slider keeps it between its ends."""
        value: Any = self._control.native.get()
        value = tuple(value) if isinstance(value, list) else value
        return value  # type: ignore[no-any-return]

    @value.setter
    def value(self, value: T) -> None:
        self._control.native.set(value)


class Button:
    """A button in the control panel."""

    def __init__(self, control: Control) -> None:
        self._control = control

    def pressed(self) -> bool:
        """True once for each click."""
        return bool(self._control.native.pressed())


AnyWidget = TypeVar("AnyWidget", Widget[Any], Button)


class WidgetList:
    """A viewer's widgets by name."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Widget[Any] | Button, Control]] = {}

    def find_or_add(
        self, name: str, kind: type[AnyWidget], viewer: _core.Viewer, make: MakeControl
    ) -> AnyWidget:
        # `make` runs for a known name too, because it raises if that widget is of another kind.
        control = Control(viewer, make)
        return cast(AnyWidget, self._entries.setdefault(name, (kind(control), control))[0])

    def migrate(self, viewer: _core.Viewer) -> None:
        for _, control in self._entries.values():
            control.migrate(viewer)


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


def mouse_from_native(fields: tuple[Any, ...]) -> Mouse:
    x, y, panel, position, left, right, middle, at = fields
    hovered = Picked(at[0], tuple(at[1]), tuple(at[2]), tuple(at[3])) if at else None
    return Mouse(x, y, panel, tuple(position), left, right, middle, hovered)
