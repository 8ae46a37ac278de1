"""The signals that end the daemon, and the limit on how long that may take."""

import os
import signal
import sys
import threading
import time
import traceback

import structlog

log = structlog.get_logger()

_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_GRACE_SECONDS = 10  # half of what the service managers allow


class StopSignals:
    """Sets `stop_requested` at the first signal, and ends the process if it is still there after a grace period.

    That loses nothing, since the state is built to survive a kill at any step. A thread of its own waits for the
    signal, because a handler runs only in the main thread, which may be in a long call or hold the event's lock.
    """

    def __init__(self, stop_requested: threading.Event) -> None:
        self.received = False
        self._stop_requested = stop_requested
        self._arrivals, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer)
        for number in _SIGNALS:
            signal.signal(number, self._note)
        threading.Thread(target=self._watch, name="signals", daemon=True).start()

    def release(self) -> None:
        """From now on a signal ends the process at once."""
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    def _note(self, *_: object) -> None:
        self.received = True

    def _watch(self) -> None:
        os.read(self._arrivals, 1)
        self._note()
        signal.alarm(_GRACE_SECONDS + 5)  # the kernel ends it if even this thread gets stuck, as on a hung disk
        self._stop_requested.set()
        time.sleep(_GRACE_SECONDS)
        log.warning("stop_forced", threads=_where_threads_are())
        os._exit(0)


def _where_threads_are() -> dict[str, list[str]]:
    """Each thread's functions, innermost first."""
    frames = sys._current_frames()
    return {
        thread.name: [frame.f_code.co_qualname for frame, _ in traceback.walk_stack(frames[thread.ident])]
        for thread in threading.enumerate()
        if thread.ident in frames
    }
