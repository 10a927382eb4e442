"""A camera at one moment."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._choices import Convention, number_of


@dataclass(frozen=True, eq=False)
class Camera:
    """A pose and intrinsics, from `Viewer.camera` or from a data set.

    Under "opengl" it looks along -z with y up, and a pixel's centre is at a half. Under "opencv" it
    looks along +z with y down, and a pixel's centre is at a whole number.
    """

    #: From the world to the camera, as `view @ point`.
    view: NDArray[np.float32]
    #: In pixels, from the top left. When orthographic, fx and fy are pixels for each unit.
    fx: float
    fy: float
    cx: float
    cy: float
    width: int
    height: int
    convention: Convention = "opengl"
    #: From the camera to clip space.
    projection: NDArray[np.float32] = field(default_factory=lambda: np.zeros((4, 4), np.float32))
    orthographic: bool = False
    #: Rises whenever any of the rest changes.
    version: int = 0

    @property
    def position(self) -> NDArray[np.float32]:
        """The eye, in the world."""
        return np.asarray(np.linalg.inv(self.view)[:3, 3], np.float32)

    @property
    def intrinsics(self) -> NDArray[np.float32]:
        """The 3 x 3 matrix K."""
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], np.float32)

    def _fields(self) -> dict[str, Any]:
        fields = vars(self) | {"convention": number_of("convention", self.convention, Convention)}
        for name in ("view", "projection"):
            given = fields[name]
            matrix = np.asarray(given.tolist() if hasattr(given, "tolist") else given, float)
            if matrix.shape != (4, 4):
                raise ValueError(
                    f"the camera's {name} has shape {matrix.shape}; give a 4 x 4 matrix"
                )
            fields[name] = matrix.T.ravel().tolist()
        return fields


def camera_from(fields: tuple[Any, ...], convention: Convention) -> Camera:
    view, projection = (np.array(m, np.float32).reshape(4, 4).T.copy() for m in fields[:2])
    fx, fy, cx, cy, width, height, version, is_flat = fields[2:]
    return Camera(view, fx, fy, cx, cy, width, height, convention, projection, is_flat, version)
