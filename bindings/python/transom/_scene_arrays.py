"""How splats and cameras take their arrays."""

from dataclasses import replace

from ._axes import vectors
from ._color_arrays import take_color
from ._colors import keep_scale
from ._layer_call import Arrange, LayerCall
from ._tensor import Tensor

_MATRICES = ((4, 4), (3, 4))
_HARMONICS = ("colors", "colors_rest")


def take_splats(call: LayerCall) -> None:
    call.take_array("means", vectors(call, "means", (3, 4)))
    count = (call.shape_of(call.options["means"]) or (None,))[0]
    call.take_array("quats", _rows(call, "quats", count, (4,)))
    call.take_array("scales", _rows(call, "scales", count, (3,)))
    call.take_array("opacities", _rows(call, "opacities", count, ()))
    if call.options["colors_rest"] is not None and _has_no_rest(call):
        # A model of degree 0 still has its first harmonics, which are no RGB colours.
        call.options["colors_rest"] = None
        call.take_array("colors", _as_first_harmonics)
    else:
        call.take_array("colors", _rows(call, "colors", count, (3,)))
        call.take_array("colors_rest", _rows(call, "colors_rest", count, (3, 3)))
    shape = call.shape_of(call.options["colors"]) or ()
    call.facts.append([(call.shape_of(call.options[key]) or ())[1:] for key in _HARMONICS])
    keep_scale(call, "colors", shape[-1] if len(shape) > 1 else 1)


def take_cameras(call: LayerCall) -> None:
    call.take_array("poses", _as_poses)
    shape = call.shape_of(call.options["poses"]) or ()
    items = shape[: -2 if shape[-2:] in _MATRICES else -1] or (1,)
    call.take_array("intrinsics", lambda tensor: tensor, is_independent=True)
    call.take_array("thumbnails", lambda tensor: _as_thumbnails(tensor, items[0]))
    lenses = call.shape_of(call.options["intrinsics"]) or ()
    # The library checks that there is one lens, or one for each pose.
    call.facts.append(
        (shape[1:], lenses[1:] if lenses[:1] == items and len(lenses) > 1 else lenses)
    )
    take_color(call, items)


def _rows(call: LayerCall, role: str, count: int | None, empty_row: tuple[int, ...]) -> Arrange:
    """One row for each splat. An empty list gets rows of that shape."""

    def arrange(tensor: Tensor) -> Tensor:
        if tensor.vector_axis == 0:
            tensor = tensor.with_components_from(0)
        if count != 1 and tensor.shape[:2] == (1, count):
            tensor = tensor.without_batch(len(tensor.shape) - 1)
        if count is not None and tensor.shape[:1] != (count,):
            raise call.error(
                f"`{role}` has shape {tensor.shape}; it must have a row for each of the {count} "
                "splats"
            )
        if tensor.shape == (0,):
            return replace(tensor, shape=(0, *empty_row), strides=(0,) * (len(empty_row) + 1))
        return tensor

    return arrange


def _has_no_rest(call: LayerCall) -> bool:
    shape = tuple(getattr(call.options["colors_rest"], "shape", ()))
    return shape[1:] == (0, 3)


def _as_first_harmonics(tensor: Tensor) -> Tensor:
    if len(tensor.shape) != 2:
        return tensor
    (count, channels), (step, channel_step) = tensor.shape, tensor.strides
    return replace(tensor, shape=(count, 1, channels), strides=(step, step, channel_step))


def _as_poses(tensor: Tensor) -> Tensor:
    if tensor.shape == (0,):
        return replace(tensor, shape=(0, 4, 4), strides=(0, 0, 0))
    return tensor.without_batch(3)


def _as_thumbnails(tensor: Tensor, cameras: int) -> Tensor:
    """One camera's picture needs no axis in front. PyTorch's have their channels first."""
    if cameras == 1 and len(tensor.shape) in (2, 3) and tensor.shape[0] != 1:
        tensor = replace(tensor, shape=(1, *tensor.shape), strides=(0, *tensor.strides))
    shape = tensor.shape
    is_first = len(shape) == 4 and shape[1] in (1, 3, 4) and shape[3] > 4
    return tensor.with_axes((0, 2, 3, 1)) if is_first else tensor
