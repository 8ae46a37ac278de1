"""Which transcripts have bytes that have not been read."""

import os
import threading
import time
from collections.abc import Iterable, Iterator

from goodcall.transcripts.database import DATABASE_SUFFIXES
from goodcall.transcripts.read import originals_first
from goodcall.transcripts.roots import Root, is_transcript_path, signature_of
from goodcall.transcripts.storage import Signature, file_signature
from goodcall.transcripts.walk import walk_folders

_ACTIVE_NANOSECONDS = 3600 * 10**9
_MAX_ACTIVE_FILES = 32
_REST_SECONDS = 0.25  # between two reads of a database that its host is busy writing to


class UnreadFiles:
    """Files just written to come before history, in which a session comes before its forks and copies."""

    def __init__(self, already_read: dict[str, Signature]) -> None:
        self._lock = threading.Lock()
        self._read = already_read
        self._fresh: dict[str, None] = {}
        self._history: dict[str, None] = {}  # the next to read is last
        self._active: dict[str, None] = {}
        self._databases: list[str] = []  # their hosts hold them open for days
        self._later: dict[str, tuple[float, float]] = {}  # when each may be read again, and when it must be
        self._unsettled: set[str] = set()  # to be read even if they look unchanged
        self.unagreed: dict[str, str] = {}  # the host of each file that was put aside for want of consent
        self.unreadable: dict[str, str] = {}
        self.file_count = 0

    def add(self, path: str) -> None:
        with self._lock:
            if path in self._later:
                self._later[path] = self._later[path][0], self._later[path][0]
            else:
                self._fresh[path] = None

    def look_again(self, path: str, within: float) -> None:
        """Has `path` read again in `within` seconds, changed or not. A change brings that forward."""
        now = time.monotonic()
        with self._lock:
            self._later[path] = now + _REST_SECONDS, now + max(within, _REST_SECONDS)
            if path in self._fresh:
                del self._fresh[path]
                self._later[path] = now + _REST_SECONDS, now + _REST_SECONDS

    def seconds_until_due(self) -> float | None:
        with self._lock:
            return max(min(due for _, due in self._later.values()) - time.monotonic(), 0) if self._later else None

    def scan(self, roots: Iterable[Root]) -> None:
        """Looks at every transcript's size and time. One that has not changed is not opened."""
        files = dict(_signatures(path for root in roots for path in root.transcripts()))
        oldest_first = sorted(files, key=lambda path: files[path][2])
        unread = originals_first(path for path in files if not self.is_read(path, files[path]))
        active_since = time.time_ns() - _ACTIVE_NANOSECONDS
        with self._lock:
            self.file_count = len(files)
            self._read = {path: read for path, read in self._read.items() if path in files}
            self._active = {path: None for path in oldest_first[-_MAX_ACTIVE_FILES:] if files[path][2] > active_since}
            self._databases = [path for path in files if path.endswith(DATABASE_SUFFIXES)]
            self._history = dict.fromkeys(reversed(unread))
            self.unreadable = {path: why for path, why in self.unreadable.items() if path in files}

    def poll_active(self) -> bool:
        """Looks at the recently written files, since macOS reports no event for a file that is held open."""
        with self._lock:
            active = [
                path
                for path in (*self._active, *self._databases)
                if path not in self._history and path not in self.unreadable
            ]
        changed = [path for path, now in _signatures(active) if self._read.get(path) != now]
        for path in changed:
            self.add(path)
        return bool(changed)

    def take(self, *, fresh: bool) -> str | None:
        with self._lock:
            if not fresh:
                return self._history.popitem()[0] if self._history else None
            for ready in [path for path, (_, due) in self._later.items() if due <= time.monotonic()]:
                del self._later[ready]
                self._fresh[ready] = None
                self._unsettled.add(ready)
            path = next(iter(self._fresh), None)
            if path is not None:
                del self._fresh[path]
                self._active.pop(path, None)
                self._active = dict.fromkeys([*self._active, path][-_MAX_ACTIVE_FILES:])
            return path

    def put_back(self, path: str) -> None:
        """Queues the rest of a file as history, so that one huge file cannot hold up the others."""
        with self._lock:
            self._history[path] = None

    def is_read(self, path: str, now: Signature) -> bool:
        return self._read.get(path) == now and path not in self._unsettled

    def mark_read(self, path: str, read: Signature) -> None:
        with self._lock:
            self._read[path] = read
            self._unsettled.discard(path)
            self.unreadable.pop(path, None)

    def reconsider_unagreed(self) -> None:
        with self._lock:
            for path in self.unagreed:
                self._read.pop(path, None)
            self.unagreed = {}

    def mark_unreadable(self, path: str, reason: str) -> None:
        with self._lock:
            self.unreadable[path] = reason

    def unread(self, roots: Iterable[Root] | None = None) -> list[str]:
        """The readable files that are behind: as far as is known, or by a fresh look at `roots`."""
        if roots is None:
            with self._lock:
                return [*((self._fresh.keys() | self._history.keys()) - self.unreadable.keys())]
        return [path for root in roots for path in self._changed_under(root) if path not in self.unreadable]

    def _changed_under(self, root: Root) -> Iterator[str]:
        if root.files:
            return (path for path, now in _signatures(root.transcripts()) if self._read.get(path) != now)
        changed = (path for folder in walk_folders(root.path) for path in self._changed_in(*folder))
        return filter(is_transcript_path, changed)

    def _changed_in(self, prefix: str, names: list[str]) -> list[str]:
        """Returns a folder's changed files. It is most of `status --json`'s cost, so it goes by name, not by path."""
        changed, folder, as_read = [], None, self._read.get
        try:
            for name in names:
                read = as_read(path := prefix + name)
                if not (read or is_transcript_path(path)):
                    continue
                try:
                    if folder is None:
                        folder = os.open(prefix, os.O_RDONLY | os.O_DIRECTORY)
                    if (file_signature(name, folder) if name.endswith(".jsonl") else signature_of(path)) != read:
                        changed.append(path)
                except OSError:
                    continue
        finally:
            if folder is not None:
                os.close(folder)
        return changed


def _signatures(paths: Iterable[str]) -> Iterator[tuple[str, Signature]]:
    for path in paths:
        try:
            yield path, signature_of(path)
        except OSError:
            continue
