"""How each kind of layer takes its arrays: which axes it expects, and what else it accepts."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ._arrays import Array, View
from ._axes import note_first, one_for_each, vectors, was_first
from ._colors import is_one_color, keep_scale, numbers_of
from ._enums import Channels, Filter, Wrap, number_of
from ._layer_call import LayerCall
from ._shaders import Binding, Place, place_of
from ._tensor import Tensor, describe
from ._view_spec import ViewSpec

_AUTOMATIC, _LAST, _FIRST, _NONE = (
    number_of("channels", name, Channels) for name in ("automatic", "last", "first", "none")
)


def take_grid(call: LayerCall, key: str, rank: int) -> None:
    """Takes the scalars that the colormap applies to."""
    call.take_array(key, lambda tensor: _as_grid(call, key, tensor, rank))
    keep_scale(call, key, 1)


def take_volume_values(call: LayerCall) -> None:
    """The colormap applies to `color` if there is one, and otherwise to `values`."""
    if call.options["color"] is None:
        take_grid(call, "values", 3)
        return
    call.take_array("values", lambda tensor: _as_grid(call, "values", tensor, 3))
    if isinstance(call.options["color"], str) or is_one_color(call.options["color"]):
        raise call.error(
            "`color` is one colour; give a second field in the shape of `values`, or a `colormap`",
            TypeError,
        )
    take_grid(call, "color", 3)


def take_pixels_and_depth(call: LayerCall) -> None:
    call.take_array("pixels", lambda tensor: _as_pixels(call, tensor))
    values = call.values_of("pixels")
    axis = values[0].vector_axis if len(values) == 1 else None
    keep_scale(call, "pixels", len(values) if axis is None else values[0].shape[axis])
    call.take_array("depth", lambda tensor: _as_plane(call, "depth", tensor))


def take_positions(call: LayerCall) -> tuple[int, ...] | None:
    """Returns the shape that an array with one scalar for each has, if they are positions."""
    call.take_array("positions", vectors(call, "positions"))
    return _items_of(call, "positions")


def take_field(call: LayerCall, positions: tuple[int, ...] | None) -> tuple[int, ...] | None:
    """Takes arrows' vectors, and returns what `take_positions` does, for the arrows."""
    if call.options["positions"] is not None:
        call.take_array("field", one_for_each(call, "field", positions))
        return positions
    call.take_array("field", vectors(call, "field", is_grid=True))
    return _items_of(call, "field")


def take_radius(call: LayerCall, items: tuple[int, ...] | None) -> None:
    radius = call.options["radius"]
    if isinstance(radius, Real):
        call.options["radius"] = float(radius)
        return
    if radius is not None and not isinstance(radius, Array | View):
        tensor = call.options["radius"] = call.describe("radius", radius)
        if not tensor.shape and tensor.type.scalar:
            (call.options["radius"],) = numbers_of(radius, tensor)
            return
    call.take_array("radius", one_for_each(call, "radius", items))


def take_indices(call: LayerCall, widths: tuple[int, ...]) -> tuple[int, ...] | None:
    """Returns the shape that an array with one scalar for each element has, if there are any."""
    arrange = vectors(call, "indices", widths)

    def without_masked(tensor: Tensor) -> Tensor:
        """A masked index becomes one that is out of range, which leaves its element out."""
        if not tensor.unmasked_type:
            return arrange(tensor)
        floats = tensor.as_array()
        floats[floats != floats] = -1
        whole = describe(floats.astype("i8") if isinstance(floats, np.ndarray) else floats.long())
        return arrange(replace(whole, vector_axis=tensor.vector_axis))

    call.take_array("indices", without_masked, is_independent=True)
    if not (shape := call.shape_of(call.options["indices"])):
        return None
    is_flat = len(shape) == 1
    call.facts.append(shape[0] % widths[0] if is_flat else shape[-1])
    return (shape[0] // widths[0],) if is_flat else shape[:-1]


def take_charted_values(call: LayerCall) -> None:
    """Takes the array of a curve or a histogram."""
    option = call.options["values"]
    is_magnitude = isinstance(option, ViewSpec) and option.kind == "magnitude"
    call.take_array("values", lambda tensor: tensor.without_batch(1 + is_magnitude))


def take_shader_arrays(call: LayerCall) -> None:
    """Takes a shader's bindings and indices, and finds the arrays that its counts name."""
    options = call.options
    arrays: Mapping[Place, Any] = {} if options["arrays"] is None else options["arrays"]
    if not isinstance(arrays, Mapping):
        raise call.error(
            "`arrays` must be a dict, such as {'name in the shader': array}", TypeError
        )
    bindings = {}
    for place, given in arrays.items():
        binding = given if isinstance(given, Binding) else Binding(given)
        bindings[place] = {
            "place": place_of(place),
            "array": call.add_input("arrays", binding.array),
            "per_instance": binding.per_instance,
            "check_layout": binding.check_layout,
            "filter": number_of("filter", binding.filter, Filter),
            "wrap": number_of("wrap", binding.wrap, Wrap),
        }

    def count(given: Any) -> Any:
        if not isinstance(given, str | tuple):
            return call.add_input("count", given) if isinstance(given, Array | View) else given
        if given not in bindings:
            raise call.error(f"{given!r} is not among its arrays, {list(bindings)}", ValueError)
        return bindings[given]["array"]

    options["arrays"] = list(bindings.values())
    options["scratch"] = [
        {"place": place_of(place), "elements": count(elements)}
        for place, elements in (options["scratch"] or {}).items()
    ]
    for key in ("vertices", "instances", "threads"):
        options[key] = count(options[key])
    call.take_array("indices")


def _items_of(call: LayerCall, key: str) -> tuple[int, ...] | None:
    option = call.options[key]
    is_magnitude = isinstance(option, ViewSpec) and option.kind == "magnitude"
    shape = None if is_magnitude else call.shape_of(option)
    return shape[:-1] if shape and len(shape) > 1 and 2 <= shape[-1] <= 4 else None


def _as_grid(call: LayerCall, role: str, tensor: Tensor, rank: int) -> Tensor:
    """Drops a batch axis of one, and refuses an empty array, unless other ranks may have data."""
    if tensor.count == 0 and not call.is_part:
        raise call.error(
            f"`{role}` has the empty shape {tensor.shape}; remove() the layer", ValueError
        )
    return tensor.without_batch(rank + (tensor.vector_axis == -1 and role != "pixels"))


def _as_plane(call: LayerCall, role: str, tensor: Tensor) -> Tensor:
    """A 2D grid of scalars, with or without a last axis of one channel."""
    tensor = _as_grid(call, role, tensor, 2)
    return tensor.with_axes((0, 1)) if tensor.shape[2:] == (1,) else tensor


def _as_pixels(call: LayerCall, tensor: Tensor) -> Tensor:
    """Finds the axis of the channels, if there is one, and makes it the `vector_axis`."""
    tensor = _as_grid(call, "pixels", tensor, 3)
    shape, channels = tensor.shape, call.options["channels"]
    has_vectors = tensor.vector_axis == -1
    if len(shape) not in (3, 4) or (channels == _NONE and not has_vectors):
        if has_vectors:
            raise call.error(
                f"`pixels` has vectors in the shape {shape[:-1]}; it must be (height, width), or "
                "(n, height, width) for a batch"
            )
        return replace(tensor, vector_axis=None)
    # A batch's own axis comes before those of each picture.
    first = len(shape) - 3
    planes = (*range(first), first + 2, first, first + 1)
    if has_vectors:
        channels = _LAST
    elif channels == _AUTOMATIC:
        is_first = shape[first] <= 4 < shape[-1] or was_first(call, "pixels", shape[first:])
        if first and not is_first and shape[1] in (1, 3, 4):
            if shape[1] > 1 and shape[3] in (1, 3, 4):
                raise call.error(
                    f"`pixels` has shape {shape}, whose channels could be first or last; set "
                    'channels="first", as for PyTorch\'s filters, or "last"'
                )
            is_first = True
        channels = _FIRST if is_first else _LAST
    if channels == _FIRST:
        note_first(call, "pixels", shape[first:])
    elif shape[-1] <= 4 and not tensor.is_packed and tensor.with_axes(planes).is_packed:
        # Undoes the permutation of a (3, h, w) tensor to (h, w, 3), so that it is copied packed.
        tensor, channels = tensor.with_axes(planes), _FIRST
    call.options["channels"] = channels
    return replace(tensor, vector_axis=first if channels == _FIRST else -1)
