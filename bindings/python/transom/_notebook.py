"""Which cell shows which viewer, so that running a cell again lets go of what it made.

An output keeps its viewer alive, as `show` has no other owner, and so does IPython's record of
cells' results. Both are dropped when the cell that made the viewer, or that shows it, runs again.
"""

import contextlib
import importlib.util
import re
import sys
import weakref
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from . import _core
from ._device_context import Stats
from ._viewer_state import ViewerState

if TYPE_CHECKING:
    from ._live_output import LiveOutput

#: Older outputs keep their still picture. A kernel is not told when a cell is deleted.
MOST_LIVE_OUTPUTS = 16


class Viewer(Protocol):
    """What is used here of the viewer, whose module imports this one."""

    def is_open(self) -> bool: ...
    def close(self) -> None: ...
    def stats(self) -> Stats: ...
    def _repr_png_(self) -> bytes | None: ...


@dataclass
class _Shown:
    output: "LiveOutput"
    viewer: "weakref.ref[Viewer]"
    owner: Viewer | None
    shown_in: str | None
    made_in: str | None
    #: When the still picture was last taken.
    frames: int


_shown: list[_Shown] = []
#: By cell and port: which run of the cell made a viewer that serves there.
_serving: dict[tuple[str, int], tuple[int, "weakref.ref[Viewer]"]] = {}


def _shell() -> Any:
    """None outside a notebook's kernel."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    return shell if hasattr(shell, "kernel") else None


def running_cell() -> str | None:
    """Its id, or its code where the front end gives none. None outside a notebook."""
    if not (shell := _shell()):
        return None
    request = shell.get_parent() or {}
    return str(request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code"))


def take_port(viewer: Viewer, cell: str, port: int) -> None:
    """An earlier run's viewer lives until its variable is given this one, which may be too late."""
    run = _shell().execution_count
    if (known := _serving.get((cell, port))) and known[0] != run and (earlier := known[1]()):
        # It has no state if making it failed.
        with contextlib.suppress(AttributeError):
            earlier.close()
    _serving[cell, port] = run, weakref.ref(viewer)


def show_live(viewer: Viewer, state: ViewerState, made_in: str | None) -> bool:
    """False if that cannot be done here."""
    shell = _shell()
    if not shell or not importlib.util.find_spec("anywidget") or not viewer.is_open():
        return False
    if not (still := viewer._repr_png_()):
        return False
    from ._live_output import LiveOutput

    frames = viewer.stats().frames_published
    output = LiveOutput(shell.kernel, state, still)
    _shown.append(_Shown(output, weakref.ref(viewer), viewer, running_cell(), made_in, frames))
    while len(_shown) > MOST_LIVE_OUTPUTS:
        _let_go(_shown[0])
        _shown.pop(0).output.close()
    for event, callback in (("pre_run_cell", _before_cell), ("post_run_cell", _after_cell)):
        if callback not in shell.events.callbacks[event]:
            shell.events.register(event, callback)
    return True


def _let_go(shown: _Shown) -> None:
    viewer, shown.owner, shell = shown.viewer(), None, _shell()
    if viewer is None:
        return
    for names in (shell.user_ns, shell.user_ns_hidden, vars(shell.displayhook)):
        for name in [name for name, value in names.items() if value is viewer]:
            if re.fullmatch(r"_{1,3}|_\d+", name):
                names[name] = ""
    results = shell.user_ns.get("_oh", {})
    for number in [number for number, value in results.items() if value is viewer]:
        del results[number]
    if shell.last_execution_result and shell.last_execution_result.result is viewer:
        shell.last_execution_result.result = None


def _before_cell(_info: Any) -> None:
    cell = running_cell()
    for shown in list(_shown):
        if cell in (shown.shown_in, shown.made_in) or shown.output.has_ended():
            _let_go(shown)
        if cell == shown.shown_in:
            _shown.remove(shown)
            shown.output.close()


def _after_cell(_result: Any) -> None:
    """A notebook that is run with no front end is saved as soon as its last cell ends."""
    for shown in _shown:
        viewer = shown.viewer()
        with contextlib.suppress(_core.Error):
            frames = viewer.stats().frames_published if viewer else shown.frames
            is_stale = frames != shown.frames or shown.output.has_changed()
            if viewer and is_stale and (still := viewer._repr_png_()):
                shown.frames = frames
                shown.output.set_still(still)
