"""From due moments to both stores, and the notice of each capture."""

from collections.abc import Callable, Iterable

import msgspec
import structlog

from goodcall.moments.entries import as_stored
from goodcall.moments.judgment import Category
from goodcall.moments.moment import Moment
from goodcall.moments.publish import make_due, publish
from goodcall.moments.workspace import Workspace

log = structlog.get_logger()

_WRITE_BATCH = 50


class Notice(msgspec.Struct, frozen=True):
    """Tells the user of one capture."""

    id: str
    session: str
    ts: str
    category: Category
    summary: str | None
    anonymized: bool
    title: str

    @property
    def line(self) -> str:
        if self.summary is None:
            return f"📌 Captured judgment (private): {self.title}"
        return f"📌 Captured judgment{' (anonymized)' if self.anonymized else ''}: {self.summary}"


class Capture:
    def __init__(self, space: Workspace, announce: Callable[[Notice], None]) -> None:
        self._space, self._announce = space, announce

    def write_due(self) -> bool:
        """Writes one batch of due moments, and says whether there was one."""
        due = self._space.moments.due(_WRITE_BATCH)
        for moment in due:
            self.write(moment.id)
        return bool(due)

    def write(self, id: str) -> None:
        """Publishes the moment if it is due, and announces a live one."""
        space = self._space
        with space.stores.locked():
            due = space.moments.get(id)
            if due is None or not due.due:
                return
            # Another machine may have written the main line first.
            added = publish(space, [as_stored(due, space.stores.main.entries_for([id]).get(id))])
        for moment in added:
            log.info("captured", id=id, category=moment.category, worded=moment.wording is not None)
            if moment.source == "live":
                turn, summary = moment.turn, moment.wording.summary if moment.wording else None
                anonymized = space.is_anonymized(moment)
                self._announce(Notice(id, turn.session, turn.ts, moment.category, summary, anonymized, moment.title))

    def restore(self, missing: Iterable[Moment]) -> None:
        """Writes again the lines that these moments have lost."""
        for moment in missing:
            make_due(self._space, moment)
            self.write(moment.id)
