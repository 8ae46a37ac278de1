"""File-system events for the transcript roots. They only shorten the wait: the scans are what make reading correct."""

import contextlib
import logging
import os
from collections.abc import Callable, Iterable

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from goodcall.transcripts.roots import Root

# Not opens and closes, or our own reads would wake us.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
_INOTIFY_LOG = logging.getLogger("watchdog.observers.inotify")


class Watcher(events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[str], None], on_lost_track: Callable[[], None]) -> None:
        self._on_change, self._on_lost_track = on_change, on_lost_track
        self._observer = Observer()
        self._roots: list[Root] = []
        self._watches: dict[str, tuple[int, ObservedWatch | None]] = {}
        self.unwatched: dict[str, str] = {}
        """Roots that only the scans cover, wholly or in part, and why."""

    def start(self) -> None:
        _INOTIFY_LOG.addFilter(self._note_failure)
        self._observer.start()

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()
        _INOTIFY_LOG.removeFilter(self._note_failure)

    def follow(self, roots: Iterable[Root]) -> bool:
        """Watches those of `roots` that exist now. Says whether one has appeared, or been made anew."""
        self._roots, inodes = list(roots), {}
        for root in self._roots:
            with contextlib.suppress(OSError):
                inodes[root.path] = os.stat(root.path).st_ino
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for folder, (inode, watch) in list(self._watches.items()):
            if inodes.get(folder) != inode or (watch and watch not in alive):
                self._unwatch(folder)
        appeared = inodes.keys() - self._watches.keys()
        for folder in appeared:
            self._watches[folder] = inodes[folder], self._watch(folder)
        return bool(appeared)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        # An exception here would end the observer's thread, so this only passes the news on.
        if isinstance(event, events.EventsLostEvent | events.DirMovedEvent):
            self._on_lost_track()
            return
        path = os.fsdecode(event.dest_path or event.src_path).removesuffix("-wal")  # a database's log stands for it
        if any(root.holds(path) for root in self._roots):
            self._on_change(path)

    def _note_failure(self, record: logging.LogRecord) -> bool:
        """When a new folder cannot be watched, watchdog only logs it. Returns whether the line is worth keeping."""
        match record.args:
            case (bytes() as path, OSError() as error):
                folders = [folder for folder in list(self._watches) if os.fsdecode(path).startswith(f"{folder}/")]
                is_news = not self.unwatched.keys() >= set(folders)
                self.unwatched |= dict.fromkeys(folders, error.strerror or "cannot be watched")
                self._on_lost_track()
                return is_news
        return True

    def _watch(self, folder: str) -> ObservedWatch | None:
        is_deep = any(root.is_deep for root in self._roots if root.path == folder)
        try:
            return self._observer.schedule(self, folder, recursive=is_deep, event_filter=_WANTED)
        except OSError as error:
            self.unwatched[folder] = error.strerror or "cannot be watched"
            return None

    def _unwatch(self, folder: str) -> None:
        _, watch = self._watches.pop(folder)
        self.unwatched.pop(folder, None)
        if watch:
            with contextlib.suppress(KeyError, OSError):
                self._observer.unschedule(watch)
