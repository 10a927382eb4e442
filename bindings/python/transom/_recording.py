"""Video from a viewer."""

import contextlib
import os
from types import TracebackType

from . import _core, _log
from ._device_context import DeviceContext
from ._options import Options
from ._viewer_state import ViewerState

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Recording:
    """A video, or numbered PNGs, in the making. A `with` statement finishes it."""

    def __init__(self, state: ViewerState, path: AnyPath, options: Options) -> None:
        self._state = state
        self._path = os.fsencode(path)
        self._options = options
        self._has_frames = False
        self._is_abandoned = False
        # Start now, so that a bad path or option raises here. The viewer may yet migrate to the
        # device of its first GPU array, and then the recording starts again there.
        self._native: _core.Recording | None = None
        self._context: DeviceContext | None = None
        # A viewer whose transport needs a GPU cannot open before it has that array.
        with contextlib.suppress(_core.Error):
            self._context = state.context
        if self._context:
            self._native = self._context.viewer.record(self._path, self._options)
        # The program may change its directory before the recording starts again.
        with contextlib.suppress(OSError):
            self._path = os.path.join(os.getcwdb(), self._path)

    def add_frame(self) -> None:
        """Appends the last published frame, and never drops one."""
        if self._is_abandoned:
            raise _core.Error(
                "this Recording has been finished; start another with viewer.record()"
            )
        self._on_fixed_device().add_frame()
        self._has_frames = True

    def finish(self) -> None:
        """Writes what is queued and closes the file."""
        if not self._is_abandoned:
            (self._native or self._on_fixed_device()).finish()
            self._context = None
            _log.flush()

    def __enter__(self) -> "Recording":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None:
            self.finish()
        else:
            # Finishing could wait again after a Ctrl-C, or raise over the error that is on its way.
            self._is_abandoned = True
            self._discard()

    def _discard(self) -> None:
        """Drops the native recording, which closes its file and logs any failure.

        One with no frames is finished first, so that its being empty is not logged.
        """
        if self._native and not self._has_frames:
            with contextlib.suppress(_core.Error):
                self._native.finish()
        self._native = self._context = None

    def _on_fixed_device(self) -> _core.Recording:
        """Fixes the viewer's device, and starts the recording again if the viewer has migrated."""
        context = self._state.fix_device(None, "it has recorded there")
        if self._context and self._context is not context:
            self._discard()
        if self._native is None:
            self._native = context.viewer.record(self._path, self._options)
        return self._native
