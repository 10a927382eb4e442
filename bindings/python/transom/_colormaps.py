"""Colormaps and single colours, in all the forms that users give them."""

import functools
import importlib
import re
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ._enums import Colormap, ColormapKind, number_of

#: Red, green and blue from 0 to 1, "#rrggbb", "white" or "black".
Color: TypeAlias = Sequence[float] | NDArray[Any] | str
#: Rows of red, green and blue, from 0 to 1 or as uint8.
Table: TypeAlias = Sequence[Color] | NDArray[Any]

#: Matplotlib's qualitative colormaps have up to 20 colours, and its smooth ones 256 or more.
_MOST_STEPS = 32
_CYCLIC = re.compile("(twilight|twilight_shifted|hsv)(_r)?")
_NAMED = {"white": "#ffffff", "black": "#000000"}


class MatplotlibColormap(Protocol):
    N: int
    name: str

    def __call__(self, places: Any, /) -> Any: ...


@dataclass(frozen=True, eq=False)
class Colors:
    """A table of colours, and how it is used. docs/colour.md explains each kind."""

    table: Table
    kind: ColormapKind = "continuous"
    reversed: bool = False


AnyColormap: TypeAlias = str | Table | Colors | MatplotlibColormap


class NativeColors(NamedTuple):
    """C++'s `Colors`. The table is the bytes of floats."""

    builtin: int = 0
    table: bytes | None = None
    kind: int = 0
    reversed: bool = False


def color_of(given: Color) -> tuple[float, ...]:
    if not isinstance(given, str):
        levels = tuple(map(float, given))
        if len(levels) == 3 and all(0 <= level <= 1 for level in levels):
            return levels
    elif re.fullmatch("#[0-9a-fA-F]{6}", digits := _NAMED.get(given, given)):
        return tuple(level / 255 for level in bytes.fromhex(digits[1:]))
    raise ValueError('give (red, green, blue) from 0 to 1, "#rrggbb", "white" or "black"')


def colors_of(given: AnyColormap) -> NativeColors:
    if isinstance(given, str):
        return _named(given)
    if isinstance(given, Colors):
        kind = number_of("the colormap's kind", given.kind, ColormapKind)
        return NativeColors(0, _table_of(given.table), kind, bool(given.reversed))
    if callable(given) and hasattr(given, "N"):
        table = given(np.arange(given.N))
        if _CYCLIC.fullmatch(given.name):
            return colors_of(Colors(table, "cyclic"))
        return colors_of(Colors(table, "categorical" if given.N <= _MOST_STEPS else "continuous"))
    return NativeColors(0, _table_of(given))


def _named(name: str) -> NativeColors:
    if builtin := _builtin(name):
        return builtin
    expected = f'one of {", ".join(map(repr, get_args(Colormap)))}, with or without "_r"'
    try:
        known = importlib.import_module("matplotlib").colormaps
    except ImportError:
        raise ValueError(
            f"colormap is {name!r}; give {expected}, or install Matplotlib for its names"
        ) from None
    if name not in known:
        raise ValueError(f"colormap is {name!r}; give {expected}, or a name of Matplotlib's")
    return colors_of(known[name])


@functools.lru_cache(maxsize=64)
def _builtin(name: str) -> NativeColors | None:
    try:
        return NativeColors(
            number_of("colormap", name.removesuffix("_r"), Colormap), reversed=name.endswith("_r")
        )
    except ValueError:
        return None


def _table_of(given: Any) -> bytes:
    if isinstance(given, list | tuple) and any(isinstance(row, str) for row in given):
        given = [color_of(row) for row in given]
    try:
        # A framework's array may be on a GPU.
        table = np.asarray(
            given.tolist()
            if hasattr(given, "tolist") and not isinstance(given, np.ndarray)
            else given,
            float,
        )
    except (TypeError, ValueError):
        table = np.empty(())
    if table.ndim != 2 or table.shape[1] not in (3, 4):
        found = f"has the shape {table.shape}" if table.shape else f"is {reprlib.repr(given)}"
        raise ValueError(
            f"colormap {found}; give a name, or a table with a row of red, green and blue "
            "for each colour"
        )
    if "uint8" in str(getattr(given, "dtype", "")):
        table = table / 255
    if (table[:, 3:] != 1).any():
        raise ValueError("colormap has an alpha other than 1; leave that out, and use `opacity`")
    return table[:, :3].astype(np.float32).tobytes()
