"""Tells the turns of a pause by when they reached their transcript, since a host's clock may be behind ours."""

import threading
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

import msgspec

from goodcall import clock
from goodcall.store.consent import Consent
from goodcall.store.database import Database
from goodcall.store.ledger import Ledger
from goodcall.turn import Turn

_FACT = "last_pause"
_LONGEST_CLOCK_LAG = timedelta(days=1)


class _Pause(msgspec.Struct):
    """Paths are in `ascii()` form, since not all of them are valid text."""

    start: str
    unread_at_start: set[str]  # these may hold earlier turns, so they are judged by their times alone
    end: str | None = None
    unread_at_end: set[str] = set()


class PauseArrivals:
    def __init__(self, database: Database, ledger: Ledger) -> None:
        self._db, self._ledger = database, ledger
        self._lock = threading.Lock()

    def follow(self, unread_files: Callable[[], Iterable[str]]) -> None:
        """Notes a pause that has begun, and which of the files that were behind have since been read."""
        with self._lock:
            start, pause = Consent.from_ledger(self._ledger).paused_since, self._last()
            if start and (pause is None or pause.start != start):
                self._save(_Pause(start, set(map(ascii, unread_files()))))
            elif pause and (pause.unread_at_end or (start and pause.unread_at_start)):
                unread = set(map(ascii, unread_files()))
                self._save(_Pause(pause.start, pause.unread_at_start & unread, pause.end, pause.unread_at_end & unread))

    def note_end(self, unread_files: Iterable[str]) -> None:
        """Records which files are unread as the pause ends. Call it just before that."""
        with self._lock:
            if pause := self._last():
                self._save(_Pause(pause.start, pause.unread_at_start, clock.stamp(), set(map(ascii, unread_files))))

    def rule(self, *, appended: bool) -> Callable[[Turn], bool]:
        """Tells whether a turn that has just been read came during a pause.

        Unless it was `appended` to a transcript that we had read, it may be history that was copied here.
        """
        pause = self._last()
        is_over = pause is not None and Consent.from_ledger(self._ledger).paused_since != pause.start
        if pause is None or (is_over and not pause.unread_at_end):
            return lambda turn: False
        earliest = clock.stamp(min(datetime.fromisoformat(pause.start), clock.now()) - _LONGEST_CLOCK_LAG)

        def came_during(turn: Turn) -> bool:
            file = ascii(turn.file)
            if is_over and not (file in pause.unread_at_end and clock.came_before(turn.ts, pause.end or "")):
                return False
            return file not in pause.unread_at_start and (appended or turn.ts >= earliest)

        return came_during

    def _last(self) -> _Pause | None:
        noted = self._db.fact(_FACT)
        return msgspec.json.decode(noted, type=_Pause) if noted else None

    def _save(self, pause: _Pause) -> None:
        self._db.set_fact(_FACT, msgspec.json.encode(pause).decode())
