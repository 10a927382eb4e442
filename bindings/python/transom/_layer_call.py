"""One call of a layer's method: its options, and the frameworks' arrays that it must copy.

The arrays are taken out of the options, and an `InputIndex` stands in for each. Two calls that
differ only in their arrays' contents then have equal options, which is how `LayerState` knows that
it has nothing to do but copy. `resolve` later puts native arrays in for the indices.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

from . import _core
from ._arrays import unwrap
from ._dtypes import layout_of
from ._options import Options
from ._slicing import axes_of
from ._tensor import Tensor, describe, ready_to_copy
from ._textures import Texture
from ._view_spec import SharedArray, SharedTexture, ViewSpec

#: Gives an array the axes that its option expects, without copying it.
Arrange: TypeAlias = Callable[[Tensor], Tensor]

#: For each option whose shape can be read in two ways, how a call read it.
Readings: TypeAlias = Mapping[str, object]

#: An array cannot have an extent of zero, so an empty one is made with this extent and a count of
#: zero. Six is not a number of channels, and it holds whole segments and whole triangles.
_EMPTY_EXTENT = 6

#: The kinds of view that read one shared array, and never a framework's.
_OF_SHARED = ("field", "slice", "transposed")
#: The options that take a texture.
_TEXTURE_ROLES = ("pixels", "texture", "arrays")
#: The items with more numbers than a vector has: hexahedra, and poses with a quaternion.
_WIDE_ITEMS = (("indices", 8), ("instances", 7))


@dataclass(frozen=True)
class InputIndex:
    """Stands for `LayerCall.inputs[index]` in a layer's options."""

    index: int


class LayerCall:
    def __init__(
        self,
        kind: str,
        options: Options,
        stream: int | None,
        last_readings: Readings,
        is_part: bool,
    ) -> None:
        """`stream` is the open frame's, on which an array with no stream of its own is readied."""
        self.kind = kind
        self.name: str = options["name"]
        self.options = options
        #: Whether it is one rank's part, which may be an empty grid.
        self.is_part = is_part
        self.inputs: list[Tensor] = []
        #: For each input, the name of the option that it came from.
        self.roles: list[str] = []
        #: The layer's last call's, and this one's, which the next call gets.
        self.last_readings = last_readings
        self.readings: dict[str, object] = {}
        #: The options whose arrays need not grow in proportion to the first.
        self.independent: set[str] = set()
        #: What must hold of their shapes instead, for `signature`.
        self.facts: list[object] = []
        #: For each input, the array as it was passed.
        self._given: list[Tensor] = []
        #: The roles that were given one of Warp's arrays.
        self._from_warp: set[str] = set()
        self._stream = stream

    def error(self, what: str, kind: type[Exception] = _core.Error) -> Exception:
        """An error that starts with the layer's kind and name, as the library's do."""
        return kind(f'{self.kind} "{self.name}": {what}')

    def with_given_forms(self, error: _core.Error) -> _core.Error:
        """Adds to the library's error how the arrays that it names differ from those passed."""
        notes = [
            f"`{role}` was passed {_form(given)}"
            for role, given, shape in zip(self.roles, self._given, self.shapes(), strict=True)
            if f"`{role}`" in str(error)
            and (given.shape != shape or given.unmasked_type or given.is_complex)
        ]
        # Warp's arrays take no `...`, and its types such as wp.transform hide the last axis.
        notes += [
            f"`{role}` is Warp's, so take the part from array.numpy(), or on a GPU from "
            "wp.to_torch(array)"
            for role in self._from_warp
            if f"`{role}`" in str(error) and "array[..., :3]" in str(error)
        ]
        return _core.Error(f"{error} ({'; '.join(notes)})") if notes else error

    def describe(self, role: str, given: Any) -> Tensor:
        """`describe`, with the layer's and the option's name in its errors."""
        if isinstance(given, Texture):
            raise self._misplaced_texture(role)
        if type(given).__module__.partition(".")[0] == "warp":
            self._from_warp.add(role)
        try:
            return given if isinstance(given, Tensor) else describe(given, self._stream)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise self.error(f"`{role}`: {error}", kind) from error.__cause__

    def take_array(
        self, key: str, arrange: Arrange | None = None, is_independent: bool = False
    ) -> None:
        """Takes the array or view out of an option, if that is not None."""
        if is_independent:
            self.independent.add(key)
        self.options[key] = self.add_input(key, self.options[key], arrange)

    def values_of(self, key: str) -> list[Tensor]:
        """The frameworks' arrays whose own numbers an option has: one, or its components."""
        option = self.options[key]
        is_joined = isinstance(option, ViewSpec) and option.kind == "components"
        parts = option.parts if is_joined else (option,)
        return [self.inputs[part.index] for part in parts if isinstance(part, InputIndex)]

    def shape_of(self, option: Any) -> tuple[int, ...] | None:
        """That of a taken array or view, with any components last, and before any magnitude."""
        if isinstance(option, InputIndex):
            return self.inputs[option.index].shape
        if isinstance(option, SharedArray):
            return option.shape
        if not isinstance(option, ViewSpec):
            return None
        if option.kind in _OF_SHARED:
            grid, element = axes_of(option)
            numbers = math.prod(element)
            return (*(grid or (1,)), numbers) if numbers > 1 else grid or (1,)
        if not (shape := self.shape_of(option.parts[0])):
            return None
        if option.kind == "axis" and option.axis == 0:
            return (*shape[1:], shape[0])
        return (*shape, len(option.parts)) if option.kind == "components" else shape

    def has_vectors(self, option: Any) -> bool:
        """Whether a taken array or view says that the last axis of `shape_of` is components."""
        if isinstance(option, InputIndex):
            return self.inputs[option.index].vector_axis == -1
        if not isinstance(option, ViewSpec):
            return False
        if option.kind == "magnitude":
            return self.has_vectors(option.parts[0])
        return option.kind not in _OF_SHARED or math.prod(axes_of(option)[1]) > 1

    def add_input(
        self,
        role: str,
        given: Any,
        arrange: Arrange | None = None,
        in_order: bool = False,
        in_magnitude: bool = False,
    ) -> Any:
        """Returns what stands for `given` in the options.

        Without `arrange` the array is for a user's shader, which may read structs, and which needs
        the elements in order.
        """
        given = unwrap(given)
        if isinstance(given, SharedTexture) and role not in _TEXTURE_ROLES:
            raise self._misplaced_texture(role)
        if given is None or isinstance(given, SharedArray):
            return given
        if isinstance(given, ViewSpec):
            return self._add_view(role, given, arrange, in_order)
        tensor = passed = self.describe(role, given)
        if arrange is None:
            tensor.check_own_type()
        elif fields := tensor.type.storage.names:
            raise self.error(
                f"`{role}` has fields; pick one, as in array[{fields[0]!r}]", TypeError
            )
        elif tensor.is_complex and not (in_magnitude or role in ("positions", "field")):
            raise self.error(
                f"`{role}` is complex; pass transom.magnitude(array), or its abs(), its real part "
                "or its angle",
                TypeError,
            )
        tensor = arrange(tensor) if arrange else tensor
        if not tensor.shape:
            tensor = replace(tensor, shape=(1,), strides=(tensor.type.size,))
        self.inputs.append(ready_to_copy(tensor, in_order or not arrange))
        self.roles.append(role)
        self._given.append(passed)
        return InputIndex(len(self.inputs) - 1)

    def _misplaced_texture(self, role: str) -> Exception:
        return self.error(
            f"`{role}` is a Texture, which only an image's `pixels`, a mesh's `texture` and a "
            "shader's `arrays` take; give an array",
            TypeError,
        )

    def _add_view(self, role: str, view: ViewSpec, arrange: Arrange | None, in_order: bool) -> Any:
        if view.kind in _OF_SHARED:
            return view
        if view.kind == "components":
            return replace(view, parts=self._add_components(role, view.parts, arrange))
        (part,) = view.parts
        if view.kind != "axis":
            return replace(view, parts=(self.add_input(role, part, arrange, in_order, True),))
        if isinstance(part, SharedArray | ViewSpec):
            return replace(view, parts=(self.add_input(role, part, _without_batch),))
        tensor = self.describe(role, part)
        shape = tensor.shape
        if not (len(shape) > 1 and -len(shape) <= view.axis < len(shape)):
            raise self.error(
                f"`{role}` has shape {shape}; it needs an axis {view.axis} for the components, and "
                "another for the vectors",
                ValueError,
            )
        width = shape[view.axis]
        if tensor.is_complex or not (2 <= width <= 4 or (role, width) in _WIDE_ITEMS):
            raise self.error(
                f"`{role}` was passed {_form(tensor)}; axis {view.axis} must have the 2 to 4 real "
                "components of each vector",
                ValueError,
            )
        index = self.add_input(role, tensor.with_components_from(view.axis), arrange, in_order)
        self._given[-1] = tensor
        return index

    def _add_components(
        self, role: str, parts: Sequence[Any], arrange: Arrange | None
    ) -> tuple[Any, ...]:
        """Each part is an array of scalars, and all must be alike in type and lie alike."""
        roles = [f"{role}.{axis}" for axis in "xyzw"[: len(parts)]]
        parts = [
            part if isinstance(part, SharedArray | ViewSpec) else self.describe(name, part)
            for name, part in zip(roles, parts, strict=True)
        ]
        masked = [part.unmasked_type for part in parts if isinstance(part, Tensor)]
        parts = [p.as_floats() if isinstance(p, Tensor) and p.type in masked else p for p in parts]
        return tuple(
            self.add_input(name, part, arrange and _without_batch, in_order=True)
            for name, part in zip(roles, parts, strict=True)
        )

    def shapes(self) -> list[tuple[int, ...]]:
        """The shapes of shared arrays that suit the inputs."""
        return [stand_in_for(each.shape) for each in self.inputs]

    def signature(self) -> object:
        """Everything about the inputs that the library checks when it makes a layer.

        While this stays equal from call to call, the layer's arrays can be resized and reused, so a
        growing point cloud builds no new layer.
        """
        shapes = self.shapes()
        types = (self.kind, self.roles, [(each.type, len(each.shape)) for each in self.inputs])
        if self.options.get("region"):
            # A region must lie inside the image.
            return types, self.facts, shapes
        if self.kind == "shader":
            return types, [min(extent, 5) for shape in shapes for extent in shape]
        # The arrays that grow together, and the others with those that they come with.
        groups: dict[str, list[tuple[int, ...]]] = {}
        for role, shape in zip(self.roles, shapes, strict=True):
            option = role.partition(".")[0]
            groups.setdefault(option if option in self.independent else "", []).append(shape)
        is_triangle_list = self.kind == "mesh" and self.options["indices"] is None
        return (
            types,
            self.facts,
            is_triangle_list
            and [extent % 3 for shape in groups.get("", [])[:1] for extent in shape],
            [_proportions(group) for key, group in groups.items() if key != "coordinates"],
        )


def stand_in_for(shape: tuple[int, ...]) -> tuple[int, ...]:
    """The shape of the shared array for one that may be empty."""
    return tuple(extent or _EMPTY_EXTENT for extent in shape)


def _proportions(shapes: Sequence[tuple[int, ...]]) -> object:
    extents = [extent for shape in shapes for extent in shape]
    return (
        # Up to four may be channels or components. Of the rest, only which are equal matters.
        [extent if extent <= 4 else -extents.index(extent) for extent in extents],
        [Fraction(math.prod(shape), math.prod(shapes[0])) for shape in shapes],
    )


def _without_batch(tensor: Tensor) -> Tensor:
    return tensor.without_batch(2)


def _form(given: Tensor) -> str:
    if given.is_complex:
        return f"as complex{16 * given.type.size} of shape {given.shape[:-1]}"
    masked = "masked " if given.unmasked_type else ""
    return f"as {masked}{given.given_type.name} of shape {given.shape}"


def resolve(option: Any, copies: Sequence[SharedArray]) -> Any:
    """The options for the native module. `copies` has the shared array for each input."""
    if array := _shared_array(option, copies):
        return array.native
    if isinstance(option, ViewSpec):
        return option.to_native([resolve(part, copies) for part in option.parts])
    if isinstance(option, list):
        return [resolve(each, copies) for each in option]
    if not isinstance(option, dict):
        return option
    resolved = {key: resolve(each, copies) for key, each in option.items()}
    # A shader's binding also gets its array's layout, to be checked against the shader's.
    if array := _shared_array(option.get("array"), copies):
        resolved["layout"] = layout_of(array.type)
    return resolved


def _shared_array(option: Any, copies: Sequence[SharedArray]) -> SharedArray | None:
    if isinstance(option, InputIndex):
        return copies[option.index]
    return option if isinstance(option, SharedArray) else None
