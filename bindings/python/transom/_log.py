"""Passes the library's messages to the logger "transom".

The native module queues each message and signals an eventfd. A daemon thread waits on that and logs
the queue, since the main thread may be inside a call that waits. Calls that are likely to have
logged something also `flush`, so that the message appears before they return.
"""

import atexit
import contextlib
import functools
import logging
import os
import sys
import threading
from typing import get_args

from . import _core
from ._enums import LogLevel

_LEVELS = [getattr(logging, name.upper()) for name in get_args(LogLevel)]

_logger = logging.getLogger("transom")
# A page's address is information, and the root logger's usual level would hide it.
if _logger.level == logging.NOTSET:
    _logger.setLevel(logging.INFO)

# Two threads that flush at once must keep the messages in order.
_lock = threading.RLock()


def _log(level: int, text: str) -> None:
    if _logger.hasHandlers():
        _logger.log(level, "%s", text)
    elif _logger.isEnabledFor(level) and sys.stderr:
        # A signal handler can get here while the program is writing, which is a RuntimeError.
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            sys.stderr.write(f"transom: {text}\n")
            sys.stderr.flush()


def flush(timeout: float = 0.5) -> None:
    """Logs the queued messages. A program that has not set up logging gets them on stderr.

    The caller may be inside a logging handler for which the log's thread, holding the lock, waits.
    So this gives up after `timeout`, and leaves the messages to that thread.
    """
    lock = _lock
    if lock.acquire(timeout=timeout):
        try:
            for number, text in _core.take_messages():
                _log(_LEVELS[number], text)
        finally:
            lock.release()


def _log_queued_forever(event_fd: int) -> None:
    with contextlib.suppress(OSError):
        while os.read(event_fd, 8):
            flush(timeout=-1)


def _stop() -> None:
    _core.queue_messages(False)
    flush()


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()


@functools.cache
def start() -> None:
    """Starts the log's thread. Call it before opening a bridge; later calls do nothing."""
    event_fd = _core.queue_messages(True)
    threading.Thread(
        target=_log_queued_forever, args=(event_fd,), name="transom-log", daemon=True
    ).start()
    atexit.register(_stop)
    os.register_at_fork(after_in_child=_renew_lock)
