"""One colour for a whole layer, and the scales of the types that the library does not see."""

from typing import Any

import numpy as np

from ._colormaps import colors_of
from ._devices import HOST
from ._enums import ColormapKind, Scale, number_of
from ._layer_call import LayerCall
from ._tensor import Tensor

_AUTOMATIC, _GREY = map(colors_of, ("automatic", "grey"))
_CATEGORICAL = colors_of("categorical").builtin
_STEPS = number_of("kind", "categorical", ColormapKind)
_LINEAR = number_of("scale", "linear", Scale)


def is_one_color(given: Any) -> bool:
    """Whether it is three or four numbers and no array: a tuple, a list, or a vector of Warp or
    Taichi."""
    is_sequence = hasattr(given, "__len__") and hasattr(given, "__getitem__")
    if not is_sequence or hasattr(given, "shape") or hasattr(given, "keys"):
        return False
    return len(given) in (3, 4) and all(
        hasattr(each, "__float__") and getattr(each, "ndim", 0) == 0
        for each in (given[index] for index in range(len(given)))
    )


def numbers_of(given: Any, tensor: Tensor) -> tuple[float, ...]:
    """The elements of a small array, of which `tensor` is the description. It waits for a GPU."""
    if tensor.device.backend == HOST:
        given = tensor.as_numpy()
        if tensor.type.name == "bfloat16":
            given = (given.astype("u4") << np.uint32(16)).view("f4")
    elif hasattr(given, "tolist"):
        given = given.tolist()
    elif hasattr(given, "numpy"):
        given = given.numpy()
    return tuple(np.asarray(given, float).ravel().tolist())


def keep_scale(call: LayerCall, key: str, channels: int) -> None:
    """Sets the options that show the colours in `key` as their own type would be.

    The library sees bools as bytes, whose full scale is 255, and masked integers as floats, whose
    full scale is 1. `channels` is how many numbers each element has there.
    """
    options, values = call.options, call.values_of(key)
    kind = values[0].given_type.name if values else None
    colormap = options["colormap"]
    steps = (
        len(colormap.table or "") // 12
        if colormap.kind == _STEPS
        else 10 * (colormap.builtin == _CATEGORICAL)
    )
    are_labels = (
        steps and channels == 1 and options["range"] is None and options["scale"] == _LINEAR
    )
    low, high = options["range"] or (
        (0.0, 1.0) if kind == "bool" and not are_labels else (None, None)
    )
    if values and values[0].unmasked_type:
        full = 65535.0 if kind == "uint16" else 255.0
        is_image = call.kind == "image"
        is_grey = is_image and kind in ("uint8", "bool") and channels == 1
        if are_labels:
            # They are labels, though as floats they cannot repeat their colours.
            low, high = -0.5, steps - 0.5
        elif is_grey and options["scale"] == _LINEAR:
            low, high = 0.0 if low is None else low, full if high is None else high
            if options["colormap"] == _AUTOMATIC:
                options["colormap"] = _GREY
        elif channels >= 3 and high is None and options["scale"] == _LINEAR:
            high = full
        if channels == 4:
            # No range applies to alpha. The floats are this call's own copy.
            alpha = values[-1].as_array()
            if len(values) == 1:
                axis = values[0].vector_axis
                alpha = alpha[3] if axis == 0 else alpha[:, 3] if axis == 1 else alpha[..., 3]
            alpha /= full
    options["range"] = low, high
