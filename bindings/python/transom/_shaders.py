"""What users pass for a shader of their own, and its conversion for the native module."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._enums import Filter, Wrap
from ._options import Options

#: GLSL if it has a line break or a "{", and otherwise a file, which reloads; or SPIR-V as bytes.
#: With a name beside it, that entry point.
Code: TypeAlias = str | os.PathLike[str] | bytes
Source: TypeAlias = Code | tuple[Code, str]
#: A name in the shader, (set, binding), or the location of a vertex input.
Place: TypeAlias = str | tuple[int, int] | int


@dataclass(frozen=True)
class Parameter:
    """A shader parameter whose widget is a slider."""

    value: Any
    min: float
    max: float


@dataclass(frozen=True)
class Binding:
    """An array or a texture for a shader, with options."""

    array: Any
    #: For a vertex input.
    per_instance: bool = False
    #: False lets a block read the bytes in any way it likes.
    check_layout: bool = True
    #: For a texture.
    filter: Filter = "linear"
    wrap: Wrap = "clamp"


def source_of(given: Source | None) -> Options | None:
    if given is None:
        return None
    code, entry = given if isinstance(given, tuple) else (given, "")
    if isinstance(code, bytes):
        if len(code) % 4 != 0:
            raise ValueError(f"{len(code)} bytes are no SPIR-V module; give GLSL as a str")
        return {"words": tuple(np.frombuffer(code, np.uint32).tolist()), "entry": entry}
    if isinstance(code, str) and ("\n" in code or "{" in code):
        return {"text": code.encode(errors="surrogateescape"), "entry": entry}
    return {"file": os.fsencode(code), "entry": entry}


def place_of(given: Place) -> Options:
    if isinstance(given, tuple):
        return {"set": given[0], "binding": given[1]}
    return {"name" if isinstance(given, str) else "location": given}


def value_of(given: Any) -> bool | list[float]:
    """A parameter's numbers. Two axes make a matrix, which goes column by column."""
    if isinstance(given, bool | np.bool_):
        return bool(given)
    numbers = np.asarray(given, float)
    return [float(number) for number in numbers.ravel("F" if numbers.ndim == 2 else "C")]


def parameters_of(parameters: Mapping[str, Any] | None) -> list[Options]:
    return [
        {"name": name, "value": value_of(given.value), "min": given.min, "max": given.max}
        if isinstance(given, Parameter)
        else {"name": name, "value": value_of(given)}
        for name, given in (parameters or {}).items()
    ]
