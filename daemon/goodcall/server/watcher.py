"""File-system events for the transcript roots. They only shorten the wait: the scans are what make reading correct."""

import contextlib
import os
from collections.abc import Callable, Iterable

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from goodcall.transcripts.roots import is_transcript_path

# Not opens and closes, or our own reads would wake us.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[str], None], on_lost_track: Callable[[], None]) -> None:
        self._on_change, self._on_lost_track = on_change, on_lost_track
        self._observer = Observer()
        self._watches: dict[str, tuple[int, ObservedWatch | None]] = {}
        self.unwatched: dict[str, str] = {}
        """Roots that only the scans cover, and why."""

    def start(self) -> None:
        self._observer.start()

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()

    def follow(self, roots: Iterable[str]) -> bool:
        """Watches those of `roots` that exist now. Says whether one has appeared, or been made anew."""
        inodes = {}
        for root in roots:
            with contextlib.suppress(OSError):
                inodes[root] = os.stat(root).st_ino
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for root, (inode, watch) in list(self._watches.items()):
            if inodes.get(root) != inode or (watch and watch not in alive):
                self._unwatch(root)
        appeared = inodes.keys() - self._watches.keys()
        for root in appeared:
            self._watches[root] = inodes[root], self._watch(root)
        return bool(appeared)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        # An exception here would end the observer's thread, so this only passes the news on.
        if isinstance(event, events.EventsLostEvent | events.DirMovedEvent):
            self._on_lost_track()
        elif is_transcript_path(path := os.fsdecode(event.dest_path or event.src_path)):
            self._on_change(path)

    def _watch(self, root: str) -> ObservedWatch | None:
        try:
            return self._observer.schedule(self, root, recursive=True, event_filter=_WANTED)
        except OSError as error:
            self.unwatched[root] = error.strerror or "cannot be watched"
            return None

    def _unwatch(self, root: str) -> None:
        _, watch = self._watches.pop(root)
        self.unwatched.pop(root, None)
        if watch:
            with contextlib.suppress(KeyError, OSError):
                self._observer.unschedule(watch)
