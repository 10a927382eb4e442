"""What is inside the `Array`, the `Texture` and the `View` that users hold."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from . import _core
from ._dtypes import ElementType

#: What a view keeps of one axis: an index, or a start, a stop and a step.
Slice: TypeAlias = int | tuple[int | None, int | None, int]


@dataclass(frozen=True, eq=False)
class SharedArray:
    native: _core.View
    name: str
    type: ElementType
    #: Where a layer has several arrays, the option that this one is for. It ends the file's name
    #: when the array is saved.
    role: str

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.native.shape())


@dataclass(frozen=True, eq=False)
class SharedTexture(SharedArray):
    #: The axis of its channels, if it has one. To the library a texel is one element.
    texel_shape: tuple[int, ...]
    levels: int

    @property
    def shape(self) -> tuple[int, ...]:
        return self.shape_of_level(0)

    def shape_of_level(self, level: int) -> tuple[int, ...]:
        return (*(max(side >> level, 1) for side in self.native.shape()), *self.texel_shape)


@dataclass(frozen=True)
class ViewSpec:
    """From the inside out: an array, its field, slices and transpositions, and the other kinds."""

    kind: Literal["field", "slice", "transposed", "magnitude", "components", "axis"]
    #: The arrays or views that it reads.
    parts: tuple[Any, ...]
    #: A field's offset and element.
    member: tuple[int, tuple[int, int, int]] | None = None
    #: The axes that NumPy gives a field's numbers. To the library they are one element.
    member_shape: tuple[int, ...] = ()
    #: The axis that has the components.
    axis: int = -1
    #: For the array's leading axes.
    slices: tuple[Slice, ...] = ()
    order: tuple[int, ...] = ()

    def to_native(self, parts: list[_core.View]) -> _core.View:
        """`parts` are the native views of its own parts."""
        if self.member:
            return parts[0].member(*self.member)
        match self.kind:
            case "slice":
                return parts[0].slice(list(self.slices))
            case "transposed":
                return parts[0].transposed(self.order)
            case "axis":
                return parts[0].along(self.axis)
            case "magnitude":
                return parts[0].magnitude()
        return _core.components(parts)
