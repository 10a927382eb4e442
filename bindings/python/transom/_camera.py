"""A camera at one moment."""

from dataclasses import InitVar, dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._enums import Convention, number_of
from ._lookalikes import check_concrete
from ._options import Options


class _Doubles(NamedTuple):
    """What a camera's float32 arrays were rounded from."""

    view: NDArray[np.float64]
    projection: NDArray[np.float64]
    position: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Camera:
    """A pose and intrinsics, from `Viewer.camera` or from a data set.

    Under "opengl" it looks along -z with y up, and a pixel's centre is at a half. Under "opencv" it
    looks along +z with y down, and a pixel's centre is at a whole number.

    A viewer's camera has float32 arrays, and the same in float64 as `view64`, `projection64` and
    `position64`. A matrix that you give keeps its precision, and may be a tensor or a list.
    """

    #: From the world to the camera, as `view @ point`. You may leave out the last row.
    view: NDArray[np.floating[Any]]
    #: In pixels, from the top left. When orthographic, fx and fy are pixels for each unit.
    fx: float
    fy: float
    cx: float
    cy: float
    width: int
    height: int
    convention: Convention = "opengl"
    #: From the camera to clip space.
    projection: NDArray[np.floating[Any]] = field(
        default_factory=lambda: np.zeros((4, 4), np.float32)
    )
    orthographic: bool = False
    #: Rises whenever any of the rest changes.
    version: int = 0
    # `dataclasses.replace` passes on the attribute of this name, and so keeps the precision of what
    # it does not replace. It is no field, so `asdict` and `astuple` give only public values.
    _doubles: InitVar[_Doubles | None] = field(default=None, kw_only=True)

    def __post_init__(self, _doubles: _Doubles | None) -> None:
        object.__setattr__(self, "_doubles", _doubles)
        for name in ("fx", "fy", "cx", "cy"):
            object.__setattr__(self, name, _number(name, getattr(self, name)))
        for name in ("width", "height"):
            object.__setattr__(self, name, _size(name, getattr(self, name)))

    @classmethod
    def from_intrinsics(
        cls,
        intrinsics: Any,
        width: float,
        height: float,
        *,
        world_to_camera: Any = None,
        camera_to_world: Any = None,
        convention: Convention = "opencv",
    ) -> "Camera":
        """From the 3 x 3 matrix K, and a 3 x 4 or 4 x 4 pose in one of the two directions.

        The convention is by default OpenCV's, which COLMAP shares. NeRF's poses are "opengl".
        """
        if (world_to_camera is None) == (camera_to_world is None):
            raise TypeError("give the camera's pose as one of world_to_camera and camera_to_world")
        number_of("convention", convention, Convention)
        fx, fy, cx, cy = _split_intrinsics(intrinsics)
        size = _size("width", width), _size("height", height)
        if camera_to_world is None:
            return cls(_pose("world_to_camera", world_to_camera), fx, fy, cx, cy, *size, convention)
        pose = _pose("camera_to_world", camera_to_world)
        doubles = _Doubles(_inverse(pose), np.zeros((4, 4)), pose[:3, 3])
        return cls(doubles.view.copy(), fx, fy, cx, cy, *size, convention, _doubles=doubles)

    @property
    def _full(self) -> _Doubles | None:
        return vars(self).get("_doubles")

    @property
    def view64(self) -> NDArray[np.float64]:
        """`view` as 4 x 4 doubles. To move the camera by doubles, replace `view` with such."""
        return _pose("view", _unrounded(self.view, self._full.view if self._full else None))

    @property
    def projection64(self) -> NDArray[np.float64]:
        """`projection` as doubles."""
        full = self._full.projection if self._full else None
        matrix = _matrix("projection", _unrounded(self.projection, full))
        if matrix.shape != (4, 4):
            raise ValueError(
                f"the camera's projection has shape {matrix.shape}; give a 4 x 4 matrix"
            )
        return matrix

    @property
    def position64(self) -> NDArray[np.float64]:
        """The eye, in the world, as doubles."""
        view = self.view64
        if self._full and np.array_equal(view, self._full.view):
            return self._full.position.copy()
        return _inverse(view)[:3, 3]

    @property
    def position(self) -> NDArray[np.float32]:
        """The eye, in the world."""
        return _rounded(self.position64)

    @property
    def intrinsics(self) -> NDArray[np.float32]:
        """The 3 x 3 matrix K."""
        return _rounded([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])


def _rounded(numbers: Any) -> NDArray[np.float32]:
    with np.errstate(over="ignore", under="ignore"):
        return np.array(numbers, np.float64).astype(np.float32)


def _unrounded(given: Any, full: NDArray[np.float64] | None) -> Any:
    """Takes from `full` each element of a float32 matrix that is still that one, rounded."""
    if full is None or not isinstance(given, np.ndarray):
        return given
    is_rounded = given.dtype == np.float32 and given.shape == full.shape
    return np.where(given == _rounded(full), full, given) if is_rounded else given


def _number(name: str, given: Any) -> float:
    check_concrete(given, f"the camera's {name}")
    try:
        return float(given.item() if hasattr(given, "item") else given)
    except (TypeError, ValueError, RuntimeError):
        raise TypeError(f"the camera's {name} is {given!r}; give one number") from None


def _size(name: str, given: Any) -> int:
    size = _number(name, given)
    if not (size.is_integer() and 0 < size < 2**31):
        raise ValueError(f"the camera's {name} is {size:g}; give a whole number of pixels above 0")
    return int(size)


def _matrix(name: str, given: Any) -> NDArray[np.float64]:
    check_concrete(given, f"the camera's {name}")
    # `tolist` also reads a tensor that is on a GPU or needs a gradient.
    try:
        return np.array(given.tolist() if hasattr(given, "tolist") else given, np.float64)
    except (TypeError, ValueError):
        raise TypeError(
            f"the camera's {name} is a {type(given).__name__} that is no matrix of numbers; give "
            "an array, a tensor or a list of equal rows"
        ) from None


def _pose(name: str, given: Any) -> NDArray[np.float64]:
    """A checked 4 x 4 matrix, from that or from its first three rows."""
    matrix = _matrix(name, given)
    if matrix.shape not in ((3, 4), (4, 4)):
        remedy = "pass its transpose" if matrix.shape == (4, 3) else "give a 3 x 4 or 4 x 4 matrix"
        raise ValueError(f"the camera's {name} has shape {matrix.shape}; {remedy}")
    whole = np.vstack([matrix, [0, 0, 0, 1]])[:4]
    try:
        _core.check_pose(name, whole.T.ravel().tolist())
    except _core.Error as error:
        raise ValueError(str(error)) from None
    return np.vstack([matrix[:3], [0, 0, 0, 1]])


def _inverse(pose: NDArray[np.float64]) -> NDArray[np.float64]:
    inverse = np.eye(4)
    inverse[:3, :3] = np.linalg.inv(pose[:3, :3])
    inverse[:3, 3] = -inverse[:3, :3] @ pose[:3, 3]
    return inverse


def _split_intrinsics(given: Any) -> tuple[float, float, float, float]:
    """fx, fy, cx and cy."""
    matrix = _matrix("intrinsics", given)
    # Some data sets pad K to 3 x 4 or 4 x 4.
    if matrix.shape in ((3, 4), (4, 4)) and not matrix[:3, 3].any() and not matrix[3:, :3].any():
        matrix = matrix[:3, :3]
    if matrix.shape != (3, 3):
        raise ValueError(
            f"the camera's intrinsics have shape {matrix.shape}; give the 3 x 3 matrix K"
        )
    if matrix[2, :2].any() and not matrix[:2, 2].any():
        raise ValueError(
            "the camera's intrinsics are transposed, with cx and cy in the last row; pass "
            "intrinsics.T"
        )
    (fx, skew, cx), (below, fy, cy), last_row = matrix.tolist()
    if skew or below or last_row != [0, 0, 1] or not (fx > 0 and fy > 0):
        raise ValueError(
            f"the camera's intrinsics are {matrix.tolist()}; give [[fx, 0, cx], [0, fy, cy], "
            "[0, 0, 1]], with no skew, and fx and fy above 0"
        )
    return fx, fy, cx, cy


def camera_to_native(camera: Camera) -> Options:
    if not isinstance(camera, Camera):
        raise TypeError(
            f"the camera is a {type(camera).__name__}; give a transom.Camera, such as one from "
            "Camera.from_intrinsics"
        )
    plain = ("fx", "fy", "cx", "cy", "width", "height")
    return {name: getattr(camera, name) for name in plain} | {
        "convention": number_of("convention", camera.convention, Convention),
        "orthographic": bool(camera.orthographic),
        # The library stores a matrix column by column.
        "view": camera.view64.T.ravel().tolist(),
        "projection": camera.projection64.T.ravel().tolist(),
        "position": camera.position64.tolist(),
    }


def camera_from_native(values: tuple[Any, ...], convention: Convention) -> Camera:
    view, projection = (np.array(m, np.float64).reshape(4, 4).T.copy() for m in values[:2])
    position, fx, fy, cx, cy, width, height, version, is_orthographic = values[2:]
    return Camera(
        _rounded(view),
        fx,
        fy,
        cx,
        cy,
        width,
        height,
        convention,
        _rounded(projection),
        is_orthographic,
        version,
        _doubles=_Doubles(view, projection, np.array(position, np.float64)),
    )


def coordinates_of(name: str, given: Any) -> tuple[float, ...]:
    """A position, a target or an up vector, with a z of zero if it has none."""
    check_concrete(given, f"the camera's {name}")
    try:
        # A column or a row of a matrix will do.
        items = np.ravel(given.tolist()) if hasattr(given, "tolist") else given
        numbers = tuple(map(float, items))
    except (TypeError, ValueError):
        numbers = ()
    if len(numbers) not in (2, 3):
        raise ValueError(f"the camera's {name} is {given!r}; give (x, y, z), or (x, y) in 2D")
    return (*numbers, 0.0)[:3]
