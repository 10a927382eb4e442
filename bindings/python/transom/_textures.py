"""The texture that users hold, and the checks of what they ask of one."""

import operator
from typing import Any, NoReturn, SupportsIndex

import numpy as np

from ._dtypes import ElementType, type_of
from ._tensor import Tensor
from ._view_spec import SharedTexture

_TEXEL_TYPES = ("uint8", "uint16", "float16", "float32")
#: No device has a longer side. The library checks the device's own limit.
_LONGEST_SIDE = 65536


class Texture:
    """A picture with mip levels, which shaders sample. `Viewer.texture` makes one."""

    # Python would otherwise iterate by `__getitem__`.
    __iter__ = None

    def __init__(self, shared: SharedTexture) -> None:
        self._shared = shared
        self.name = shared.name

    @property
    def shape(self) -> tuple[int, ...]:
        """Of level 0. Each further level has half the height and width, rounded down, or 1."""
        return self._shared.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._shared.type.storage

    @property
    def levels(self) -> int:
        """How many mip levels it has."""
        return self._shared.levels

    def __getitem__(self, key: Any) -> NoReturn:
        raise TypeError(
            f'texture "{self.name}" is read whole, and cannot be sliced; give an image a `region`, '
            "or use viewer.array(). For one level's memory, call frame.write(texture, level)"
        )

    def __repr__(self) -> str:
        levels = f"{self.levels} level{'s' * (self.levels > 1)}"
        return f"<transom.Texture {self.name!r} of {self.shape} {self._shared.type.name}, {levels}>"


def shared_texture_of(texture: Texture) -> SharedTexture:
    return texture._shared


def checked_texture(
    name: str, shape: Any, dtype: Any, levels: SupportsIndex
) -> tuple[tuple[int, ...], ElementType, int]:
    """The shape, the type and the number of levels. Raises unless a texture can have them."""
    if not isinstance(name, str):
        raise TypeError(f"a texture's name comes first, and this is a {type(name).__name__}")
    extents = _checked_shape(name, tuple(np.atleast_1d(shape).tolist()))
    count, most = _integer(name, "levels", levels), max(extents[:2]).bit_length()
    if not 0 <= count <= most:
        raise ValueError(
            f'texture "{name}": `levels` is {count}, and shape {extents} has room for {most}; give '
            f"from 1 to {most}, or 0 for them all"
        )
    return extents, _checked_type(name, dtype), count or most


def checked_level(texture: SharedTexture, level: SupportsIndex) -> int:
    number = _integer(texture.name, "level", level)
    if not 0 <= number < texture.levels:
        raise ValueError(
            f'texture "{texture.name}": it has no level {number}, as it was made with '
            f"levels={texture.levels}; give one from 0 to {texture.levels - 1}"
        )
    return number


def check_source(texture: SharedTexture, level: int, source: Tensor) -> None:
    """Raises unless the source can be copied to that level."""
    if source.type != texture.type:
        raise TypeError(
            f'texture "{texture.name}": it holds {texture.type.name} and the source '
            f"{source.type.name}; convert the source first"
        )
    if source.shape != (shape := texture.shape_of_level(level)):
        raise ValueError(
            f'texture "{texture.name}": level {level} has shape {shape} and the source '
            f"{source.shape}; give a source of the level's shape, or make another texture"
        )


def _checked_shape(name: str, shape: tuple[Any, ...]) -> tuple[int, ...]:
    start = f'texture "{name}": its shape is {shape}'
    if not all(isinstance(extent, int) for extent in shape):
        raise TypeError(f"{start}; give integers")
    if shape[2:] == (3,):
        raise ValueError(
            f"{start}, and a texture has 1, 2 or 4 channels; use {(*shape[:2], 4)}, and fill the "
            "fourth with alpha"
        )
    if len(shape) < 2 or shape[2:] not in ((), (1,), (2,), (4,)):
        raise ValueError(
            f"{start}; give (height, width), with or without a last axis of 1, 2 or 4 channels"
        )
    if not all(1 <= side <= _LONGEST_SIDE for side in shape[:2]):
        raise ValueError(
            f"{start}; give a height and a width from 1 to the device's limit, which is often 16384"
        )
    return shape


def _checked_type(name: str, dtype: Any) -> ElementType:
    try:
        if (kind := type_of(dtype)).name in _TEXEL_TYPES:
            return kind
        dtype = kind.name if kind.scalar else kind.storage
    except TypeError:
        pass
    raise TypeError(
        f'texture "{name}": its dtype is {dtype}; give uint8, uint16, float16 or float32, or use '
        "viewer.array()"
    )


def _integer(name: str, parameter: str, given: SupportsIndex) -> int:
    try:
        return operator.index(given)
    except TypeError:
        raise TypeError(f'texture "{name}": `{parameter}` is {given!r}; give an integer') from None
