"""Video from a viewer."""

from types import TracebackType

from . import _core
from ._home import Home


class Recording:
    """A video, or numbered PNGs, in the making. A `with` statement finishes it."""

    def __init__(
        self, home: Home, path: str, size: tuple[int, int], fps: float, quality: int
    ) -> None:
        self._home = home
        self._how = (path, *size, fps, quality)
        self._native: _core.Recording | None = None

    def add_frame(self) -> None:
        """Appends the last published frame, and never drops one."""
        self._started().add_frame()

    def finish(self) -> None:
        """Writes what is queued and closes the file."""
        self._started().finish()

    def __enter__(self) -> "Recording":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._native or error is None:
            self.finish()

    def _started(self) -> _core.Recording:
        # Not before the first frame, by which the viewer has found its device.
        if self._native is None:
            self._native = self._home.settle(None, "it has recorded there").viewer.record(
                *self._how
            )
        return self._native
