"""The lock that guards both stores."""

import contextlib
import threading
from collections.abc import Iterator

from filelock import FileLock, Timeout

from goodcall.errors import StoreError
from goodcall.locations import Locations
from goodcall.store.files import explaining

_TIMEOUT_SECONDS = 10


class StoreLock:
    def __init__(self, locations: Locations) -> None:
        self._locations = locations
        self._thread_lock = threading.RLock()
        self._file_lock = FileLock(
            locations.store_lock, timeout=_TIMEOUT_SECONDS, mode=0o600, thread_local=False, fallback_to_soft=False
        )

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keeps out our other threads and processes. Take it before a database transaction, never inside one."""
        with self._thread_lock:
            self._locations.check()  # a symlink may have been changed since we started
            with explaining("lock", self._locations.store_lock):
                try:
                    self._file_lock.acquire()
                except Timeout:
                    raise StoreError(f"another process is holding {self._locations.store_lock}") from None
            try:
                yield
            finally:
                self._file_lock.release()
