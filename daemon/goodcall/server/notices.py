"""Passes each capture's notice on to whoever is listening."""

import contextlib
import queue
import threading
from collections.abc import Iterator

from goodcall.capture.capture import Notice

_MAX_UNREAD = 1000
_MAX_UNSHOWN = 200


class Notices:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listeners: list[queue.Queue[Notice]] = []
        self._unshown: dict[str, Notice] = {}  # by id, oldest first, until a session's hook asks for them

    def announce(self, notice: Notice) -> None:
        with self._lock:
            self._unshown[notice.id] = notice
            if len(self._unshown) > _MAX_UNSHOWN:
                del self._unshown[next(iter(self._unshown))]
            for listener in self._listeners:
                # A listener that has stopped reading loses notices; it must not hold up capture.
                with contextlib.suppress(queue.Full):
                    listener.put_nowait(notice)

    def take(self, session: str) -> list[Notice]:
        with self._lock:
            return [self._unshown.pop(id) for id, notice in list(self._unshown.items()) if notice.session == session]

    @contextlib.contextmanager
    def listening(self) -> Iterator[queue.Queue[Notice]]:
        listener: queue.Queue[Notice] = queue.Queue(_MAX_UNREAD)
        with self._lock:
            self._listeners.append(listener)
        try:
            yield listener
        finally:
            with self._lock:
                self._listeners.remove(listener)
