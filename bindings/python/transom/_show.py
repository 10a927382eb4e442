"""One line from an array to a picture."""

import sys
from dataclasses import replace
from typing import Any

from ._tensor import Tensor, describe
from ._viewer import Viewer

# At a prompt nobody keeps the result, and the window must stay.
_open: list[Viewer] = []


def _is_at_prompt() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(sys, "ps1") or bool(sys.flags.interactive or (ipython and ipython.get_ipython()))


def _draw(viewer: Viewer, name: str, tensor: Tensor) -> None:
    tensor = tensor.without_batch(2)
    shape = tensor.shape
    match shape:
        case (count,):
            row = replace(tensor, shape=(1, count), strides=(0, *tensor.strides))
            viewer.image(name, row, box=((0, 0), (8, 1)))
        case (count, 2 | 3) if not 0 < count <= 4:
            viewer.points(name, tensor)
        case (_, _) | (_, _, 1 | 3 | 4):
            viewer.image(name, tensor)
        case (_, _, 2) | (2, _, _) | (_, _, _, 3):
            viewer.arrows(name, tensor)
        case (3 | 4, _, _):
            viewer.image(name, tensor)
        case (_, _, _):
            viewer.volume(name, tensor)
        case _:
            raise ValueError(
                f"no picture has the shape {shape}; pick one of a batch, or use a Viewer's methods"
            )


def show(
    array: Any, title: str = "Transom", *, block: bool | None = None, **options: Any
) -> Viewer:
    """Shows an array as what its shape suggests, in a new `Viewer` with these options.

    (n, 2) and (n, 3) are points. Other arrays of two axes are images, as are those with 1, 3 or 4
    channels. Grids of vectors are arrows, and other arrays of three axes are volumes. It waits
    until the window is closed, except at an interactive prompt.
    """
    if "ipykernel" in sys.modules:
        options.setdefault("headless", True)
    viewer = Viewer(title, **options)
    _draw(viewer, title, describe(array))
    if block if block is not None else not _is_at_prompt():
        viewer.wait()
    elif not viewer.is_headless():
        _open[:] = [each for each in _open if each.is_open()] + [viewer]
    return viewer
