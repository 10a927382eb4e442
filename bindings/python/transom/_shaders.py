"""What a shader of the user's is given."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._layers import value_of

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
    """An array for a shader, with options."""

    array: Any
    #: For a vertex input.
    per_instance: bool = False
    #: False lets a block read the bytes in any way it likes.
    check_layout: bool = True


def source_of(given: Source | None) -> dict[str, Any] | None:
    if given is None:
        return None
    code, entry = given if isinstance(given, tuple) else (given, "")
    if isinstance(code, bytes):
        if len(code) % 4 != 0:
            raise ValueError(f"{len(code)} bytes are no SPIR-V module; give GLSL as a str")
        return {"words": tuple(np.frombuffer(code, np.uint32).tolist()), "entry": entry}
    return {"text" if isinstance(code, str) else "file": os.fspath(code), "entry": entry}


def place_of(given: Place) -> dict[str, Any]:
    if isinstance(given, tuple):
        return {"set": given[0], "binding": given[1]}
    return {"name" if isinstance(given, str) else "location": given}


def program_options(
    parameters: Mapping[str, Any] | None,
    include_folders: Sequence[str | os.PathLike[str]] = (),
    definitions: Sequence[str] = (),
) -> dict[str, Any]:
    return {
        "parameters": [
            {"name": name, "value": value_of(given.value), "min": given.min, "max": given.max}
            if isinstance(given, Parameter)
            else {"name": name, "value": value_of(given)}
            for name, given in (parameters or {}).items()
        ],
        "include_folders": [os.fspath(folder) for folder in include_folders],
        "definitions": list(definitions),
    }
