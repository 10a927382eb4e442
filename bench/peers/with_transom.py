"""Transom, as its manual has a user call it: a NumPy array to a layer, which costs one copy."""

from typing import Literal

import numpy as np
from work import COLOR, EYE, FIELD_OF_VIEW, HALF_BOX, HEIGHT, WIDTH, Show, Work

import transom


def open_window(work: Work, pacing: Literal["lockstep", "latest"] = "lockstep") -> Show:
    viewer = transom.Viewer(
        width=WIDTH,
        height=HEIGHT,
        headless=False,
        ui=False,
        antialias=False,
        max_fps=0,
        pacing=pacing,
    )
    if work.job != "field":
        viewer.set_camera(position=EYE, target=(0, 0, 0), up=(0, 1, 0), field_of_view=FIELD_OF_VIEW)
    if work.job in ("mesh", "cells"):
        fixed = work.triangles if work.job == "mesh" else work.hexahedra
        indices = viewer.array("indices", fixed.shape, np.uint32)
        with viewer.frame() as frame:
            frame.copy(indices, fixed)

    def show(index: int) -> None:
        data = work.frames[index]
        if work.job == "field":
            viewer.image("field", data, colormap="viridis", range=(0, 1))
        elif work.job == "points":
            viewer.points("points", data, COLOR, pixels=1, style="flat")
        elif work.job == "volume":
            box = ((-HALF_BOX,) * 3, (HALF_BOX,) * 3)
            viewer.volume("volume", data, mode="maximum", colormap="viridis", range=(0, 1), box=box)
        elif work.job == "cells":
            values = work.values[index]
            viewer.cells("cells", data, indices, color=values, colormap="viridis", range=(0, 1))
        else:
            viewer.mesh("mesh", data, indices, COLOR, smooth=False)

    return show
