"""What the user steers a program with. None of it waits for the display."""

import contextlib
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from . import _core

T = TypeVar("T")

#: A method of the native viewer, and its arguments after the widget's name.
Definition: TypeAlias = tuple[str, tuple[Any, ...]]
#: A group's name, and whether it starts open.
Group: TypeAlias = tuple[str, bool]


def text_of(what: str, given: object) -> str:
    if not isinstance(given, str):
        raise TypeError(f"{what} is of type {type(given).__name__}; give a str")
    # This says what is wrong with a lone surrogate, which the native module would not.
    given.encode()
    return given


def options_of(name: str, given: Iterable[str]) -> tuple[str, ...]:
    if isinstance(given, str | bytes | set | frozenset):
        raise TypeError(f"choice {name!r}: its options are a {type(given).__name__}; give a list")
    what = f"choice {name!r}: an option"
    return tuple(text_of(what, option) for option in given)


class Control:
    """The native handles for one name, and the calls that make them again on another viewer."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.definition: Definition | None = None
        self.group: Group | None = None
        # Both outlast a definition as another kind, so that older handles keep working.
        self.value: Any = None
        self.button: Any = None

    def define(self, viewer: _core.Viewer, definition: Definition) -> None:
        method, arguments = definition
        native = getattr(viewer, method)(self.name, *arguments)
        self.definition = definition
        if method == "button":
            self.button = native
        elif method != "text":
            self.value = native

    def join(self, viewer: _core.Viewer, group: Group) -> None:
        viewer.group(group[0], [self.name], group[1])
        self.group = group

    def migrate(self, viewer: _core.Viewer) -> None:
        old = self.value
        if self.definition:
            self.define(viewer, self.definition)
        if self.value is not old:
            self.value.set(old.get())
        if self.group:
            self.join(viewer, self.group)


class Widget(Generic[T]):
    """A slider, a checkbox, a colour, a choice or an entry."""

    def __init__(self, control: Control) -> None:
        self._control = control

    @property
    def value(self) -> T:
        """As the user or the program last set it. A slider keeps it between its ends."""
        value: Any = self._control.value.get()
        value = tuple(value) if isinstance(value, list) else value
        return value  # type: ignore[no-any-return]

    @value.setter
    def value(self, value: T) -> None:
        native: Any = self._control.value
        if isinstance(native, _core.Choice | _core.Entry):
            native.set(text_of(f"widget {self._control.name!r}: the value", value))
        else:
            native.set(value)


class Button:
    """A button in the control panel."""

    def __init__(self, control: Control) -> None:
        self._control = control

    def pressed(self) -> bool:
        """True once for each click."""
        return bool(self._control.button.pressed())


class _OpenGroup(threading.local):
    group: Group | None = None


class WidgetList:
    """A viewer's widgets by name."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Control, Widget[Any], Button]] = {}
        self._open = _OpenGroup()

    def define(self, viewer: _core.Viewer, name: str, method: str, *arguments: Any) -> Widget[Any]:
        entry = self._entries.get(name)
        if entry is None:
            # It is listed only once the native viewer has taken it.
            new = Control(text_of("a widget's name", name))
            new.define(viewer, (method, arguments))
            entry = self._entries.setdefault(name, (new, Widget(new), Button(new)))
        control = entry[0]
        if control.definition != (method, arguments):
            control.define(viewer, (method, arguments))
        if (group := self._open.group) and group != control.group:
            control.join(viewer, group)
        return entry[1]

    def define_button(self, viewer: _core.Viewer, name: str) -> Button:
        self.define(viewer, name, "button")
        return self._entries[name][2]

    @contextlib.contextmanager
    def group(self, viewer: _core.Viewer, name: str, starts_open: bool) -> Iterator[None]:
        if outer := self._open.group:
            raise _core.Error(f"group {name!r} is inside {outer[0]!r}; groups do not nest")
        # With no widgets, this only checks the name.
        viewer.group(text_of("a group's name", name), [], starts_open)
        # The viewer may migrate inside the block, and the old one must then be free to go.
        del viewer
        self._open.group = (name, starts_open)
        try:
            yield
        finally:
            self._open.group = None

    def migrate(self, viewer: _core.Viewer) -> None:
        for control, _, _ in list(self._entries.values()):
            control.migrate(viewer)


@dataclass(frozen=True)
class Picked:
    """An element of a layer's arrays, as the picture has it."""

    layer: str
    #: Along each axis, less the one for channels.
    index: tuple[int, ...]
    value: tuple[float, ...]
    position: tuple[float, ...]
    #: In a viewer that spans ranks: whose arrays these are.
    rank: int = 0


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
    hovered = Picked(at[0], tuple(at[1]), tuple(at[2]), tuple(at[3]), at[4]) if at else None
    return Mouse(x, y, panel, tuple(position), left, right, middle, hovered)
