"""Looking at the user's folders without waiting for ever: macOS holds a read until its dialog is answered."""

import errno
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import TypeVar

_Result = TypeVar("_Result")
_TIMEOUT_SECONDS = 3.0
_TIMEOUT_BESIDE_A_STUCK_READ = 0.3

_stuck: dict[Hashable, threading.Thread] = {}


def promptly(key: Hashable, read: Callable[[], _Result]) -> _Result:
    """What `read` returns. Raises TimeoutError if it blocks, and at once while an earlier read of `key` still does."""
    for other, thread in list(_stuck.items()):
        if not thread.is_alive():
            _stuck.pop(other, None)
    if key not in _stuck:
        result: Future[_Result] = Future()
        # Not a pool's thread, which would be waited for when the program exits.
        thread = threading.Thread(target=_run, args=(read, result), name="disk", daemon=True)
        thread.start()
        thread.join(_TIMEOUT_BESIDE_A_STUCK_READ if _stuck else _TIMEOUT_SECONDS)
        if result.done():
            return result.result()
        _stuck[key] = thread
    raise TimeoutError(errno.ETIMEDOUT, "the read does not return")


def _run(read: Callable[[], _Result], result: Future[_Result]) -> None:
    try:
        result.set_result(read())
    except Exception as error:
        result.set_exception(error)
