"""A layer's transform, and the poses of a mesh's instances."""

from typing import Any

import numpy as np

from ._arrays import Array, View
from ._axes import one_for_each, vectors
from ._colors import numbers_of
from ._devices import HOST
from ._layer_call import LayerCall
from ._tensor import Tensor, describe

_MATRICES = ((4, 4), (3, 4))
_POSES = (*_MATRICES, (7,))
#: Inverting a matrix in single precision leaves errors in its last row.
_ROUNDING = 1e-5


def take_transform(call: LayerCall) -> None:
    """Even fixed numbers become an array, so that new ones cost only a copy."""

    def arrange(tensor: Tensor) -> Tensor:
        pose = tensor.without_batch(1)
        if pose.shape not in _POSES:
            raise call.error(
                f"`transform` has shape {tensor.shape}; give a matrix of (4, 4) or (3, 4), or 7 "
                "numbers: a position and a quaternion's x, y, z and w",
                ValueError,
            )
        return _checked(call, pose) if pose.device.backend == HOST else pose

    call.take_array("transform", arrange, is_independent=True)


def take_instances(call: LayerCall) -> tuple[int, ...] | None:
    """Returns the shape that an array with one scalar for each instance has, if there are any."""
    if call.options["instances"] is None:
        return None
    poses, quaternions = _split(call, call.options["instances"])

    def arrange(tensor: Tensor) -> Tensor:
        if tensor.shape in _MATRICES and tensor.vector_axis is None and quaternions is None:
            raise call.error(
                f"`instances` has the shape of one matrix, {tensor.shape}; pass matrix[None], or "
                "give it as `transform`",
                ValueError,
            )
        if len(tensor.shape) > 2 and tensor.shape[-2:] in _MATRICES:
            return tensor.without_batch(3)
        return vectors(call, "instances", (2, 3, 7))(tensor)

    poses = call.add_input("instances", poses, arrange)
    shape = call.shape_of(poses) or ()
    items = shape[: -2 if len(shape) > 2 and shape[-2:] in _MATRICES else -1] or None
    quaternions = call.add_input(
        "quaternions", quaternions, one_for_each(call, "quaternions", items)
    )
    call.options["instances"] = [poses, quaternions]
    call.independent |= {"instances", "quaternions"}
    rotations = call.shape_of(quaternions)
    call.facts.append((shape[len(items or ()) :], rotations and rotations[:-1] == items))
    return items


def _split(call: LayerCall, given: Any) -> tuple[Any, Any]:
    """The poses and any quaternions. A list of two may also be the poses of two instances."""
    if not (isinstance(given, tuple | list) and len(given) == 2):
        return given, None
    if given[0] is None:
        raise call.error("`instances` has no positions; give (positions, quaternions)", TypeError)
    if any(each is None or isinstance(each, Array | View) for each in given):
        return given[0], given[1]
    first, second = call.describe("instances", given[0]), call.describe("quaternions", given[1])
    are_poses = first.shape == second.shape and first.shape in (*_POSES, (2,), (3,))
    return (given, None) if are_poses else (first, second)


def _checked(call: LayerCall, pose: Tensor) -> Tensor:
    """A pose on the host as doubles, so that a change from integers to floats builds no layer."""
    numbers = np.reshape(numbers_of(None, pose), pose.shape)
    if not np.isfinite(numbers).all():
        place = np.argwhere(~np.isfinite(numbers))[0].tolist()
        raise call.error(
            f"`transform` is {numbers[tuple(place)]} at {place}; give finite numbers", ValueError
        )
    if pose.shape == (7,) and not numbers[3:].any():
        raise call.error(
            "`transform` has a quaternion of zero; for no rotation end it in 0, 0, 0, 1", ValueError
        )
    if pose.shape == (4, 4):
        if abs(numbers[3] - (0, 0, 0, 1)).max() > _ROUNDING:
            raise call.error(
                f"the last row of `transform` is {numbers[3].tolist()}, and must be 0, 0, 0, 1. "
                "The translation goes in the last column; if yours is in the last row, transpose "
                "the matrix",
                ValueError,
            )
        numbers[3] = 0, 0, 0, 1
    return describe(numbers)
