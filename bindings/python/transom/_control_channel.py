"""How a view's input reaches a kernel that is running a cell.

Widgets' messages queue behind the cell. Subshells would take them, but JupyterLab has those off,
and each message to one makes Jupyter's server take the kernel for idle, which it may then cull.
The control channel has a thread of its own, and the server does not count a request for
information as work. So a view sends such a request there, with its input in an extra field.
"""

import weakref
from collections.abc import Callable
from typing import Any

_REQUEST = "comm_info_request"

#: By the ids of their widgets.
_listeners: dict[str, "weakref.WeakMethod[Callable[[list[Any]], None]]"] = {}
_is_installed = False


def listen(kernel: Any, widget_id: str, hear: Callable[[list[Any]], None]) -> bool:
    """`hear` is a method, whose object is not kept alive. False if the kernel is not ipykernel."""
    global _is_installed
    handlers = getattr(kernel, "control_handlers", {})
    if _REQUEST not in handlers:
        return False
    _listeners[widget_id] = weakref.WeakMethod(hear, lambda _: _listeners.pop(widget_id, None))
    if not _is_installed:
        usual = handlers[_REQUEST]

        def handle(stream: Any, identity: Any, request: dict[str, Any]) -> Any:
            batch = request["content"].get("transom", {})
            listener = _listeners.get(batch.get("widget"))
            if not (own := listener and listener()):
                return usual(stream, identity, request)
            own(batch["items"])
            reply = {"status": "ok", "comms": {}, "transom": True}
            return kernel.session.send(stream, "comm_info_reply", reply, request, identity)

        handlers[_REQUEST], _is_installed = handle, True
    return True
