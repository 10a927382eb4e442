"""One line from an array to a picture."""

import sys
from dataclasses import replace
from typing import Any

from ._tensor import Tensor, describe
from ._viewer import Viewer

# At a prompt nobody keeps what `show` returns, and dropping a viewer would close its window.
_kept_viewers: list[Viewer] = []


def _is_at_prompt() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(sys, "ps1") or bool(sys.flags.interactive or (ipython and ipython.get_ipython()))


def _draw(viewer: Viewer, name: str, tensor: Tensor) -> None:
    if tensor.is_complex:
        raise TypeError("the array is complex; show its abs(), its real part or its angle")
    if tensor.vector_axis == 0 and len(tensor.shape) == 2:
        viewer.points(name, tensor)
        return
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
        case (3 | 4, _, _) | (_, 1 | 3 | 4, _, _) | (_, _, _, 1 | 4):
            viewer.image(name, tensor)
        case (_, _, _):
            viewer.volume(name, tensor)
        case _:
            raise ValueError(
                f"no picture has the shape {shape}; pick a part of it, or use a Viewer's methods"
            )


def show(
    array: Any, title: str = "Transom", *, block: bool | None = None, **options: Any
) -> Viewer:
    """Shows an array as what its shape suggests, in a new `Viewer` with these options.

    (n, 2) and (n, 3) are points. Other arrays of two axes are images, as are those with 1, 3 or 4
    channels, and batches of those. Grids of vectors are arrows, even (n, h, w, 3), and other arrays
    of three axes are volumes. It waits until the window is closed, except at an interactive prompt.
    """
    if "ipykernel" in sys.modules:
        options.setdefault("headless", True)
    viewer = Viewer(title, **options)
    _draw(viewer, title, describe(array))
    if block if block is not None else not _is_at_prompt():
        viewer.wait()
    elif not viewer.is_headless():
        _kept_viewers[:] = [each for each in _kept_viewers if each.is_open()] + [viewer]
    return viewer
