"""What the review screen has on show, and its requests to the daemon."""

import time
from collections import Counter

from msgspec.structs import replace

from goodcall.client.folders import current_folder
from goodcall.protocol.calls import call
from goodcall.protocol.review import REVIEW, REVIEW_SESSIONS, FolderParams, Item, Reviewed, ReviewParams, SessionSummary

_UNDO_SECONDS = 6


class Review:
    def __init__(self, session: str | None, top: int | None) -> None:
        self.top = top
        self.reply: Reviewed
        self.sessions: list[SessionSummary] = []
        self.held_back, self.caught_up = 0, True
        self.tally: Counter[str] = Counter()
        self.selected_id: str | None = None
        self._kept: set[str] = set()
        self._held: list[str] = []  # dropped on screen, and not yet sent, so that it can be undone
        self._held_since = 0.0
        self.list_sessions()
        self.open(session or self._first_undecided())

    @property
    def items(self) -> list[Item]:
        return [item for item in self.reply.items if item.id not in self._held]

    @property
    def selected(self) -> Item | None:
        items = self.items
        return next((item for item in items if item.id == self.selected_id), items[0] if items else None)

    @property
    def session(self) -> str | None:
        return None if self.top else self.reply.session

    @property
    def position(self) -> int | None:
        return next((place for place, summary in enumerate(self.sessions) if summary.id == self.session), None)

    @property
    def can_undo(self) -> bool:
        return bool(self._held)

    def list_sessions(self) -> None:
        reply = call(REVIEW_SESSIONS, FolderParams(current_folder()))
        self.sessions, self.held_back, self.caught_up = reply.sessions, reply.held_back, reply.caught_up

    def open(self, session: str | None) -> None:
        self.send_held()
        self.reply = call(REVIEW, ReviewParams(top=self.top) if self.top else ReviewParams(session=session))
        self.selected_id = next((item.id for item in self.items if not item.kept), None)

    def open_next(self) -> bool:
        """After a finish. Says whether there is more to review."""
        place = self.position or 0
        self.list_sessions()
        if self.top or not self.sessions:
            return False
        self.open(self.sessions[place % len(self.sessions)].id)
        return True

    def turn_page(self, step: int) -> None:
        if self.sessions and not self.top:
            place = self.position
            self.open(self.sessions[0 if place is None else (place + step) % len(self.sessions)].id)

    def move(self, step: int) -> None:
        items, selected = self.items, self.selected
        if selected:
            self.selected_id = items[min(max(items.index(selected) + step, 0), len(items) - 1)].id

    def act(self, actions: ReviewParams | None = None) -> Reviewed:
        """Only ever on the items that the user has seen, whatever has been captured since."""
        self.send_held()
        seen = [item.id for item in self.items]
        reply = call(REVIEW, replace(actions or ReviewParams(), session=self.session, only=seen))
        self.reply = reply
        self._kept = (self._kept | {item.id for item in reply.kept}) - set(reply.dropped)
        self.tally["kept"] = len(self._kept)
        self.tally["dropped"] += len(reply.dropped)
        self.tally["discarded"] += len(reply.finished.discarded) if reply.finished else 0
        return reply

    def decide(self, actions: ReviewParams) -> Reviewed:
        """Acts, and moves on to the next undecided item."""
        order = self._from_selected()
        reply = self.act(actions)
        self._advance(order)
        return reply

    def drop(self, ids: list[str]) -> None:
        self.send_held()
        order = self._from_selected()
        self._held, self._held_since = ids, time.monotonic()
        self._advance(order)

    def undo(self) -> None:
        self.selected_id, self._held = self._held[0], []

    def send_held(self, *, only_if_due: bool = False) -> None:
        if self._held and not (only_if_due and time.monotonic() - self._held_since < _UNDO_SECONDS):
            ids, self._held = self._held, []
            self.act(ReviewParams(drop=tuple(ids)))

    def _first_undecided(self) -> str | None:
        undecided = (summary for summary in self.sessions if summary.undecided)
        return next((summary.id for summary in (*undecided, *self.sessions)), None)

    def _from_selected(self) -> list[str]:
        ids, selected = [item.id for item in self.items], self.selected
        start = ids.index(selected.id) if selected else 0
        return ids[start:] + ids[:start]

    def _advance(self, order: list[str]) -> None:
        """Passes over the turns that only repeat a kept one."""
        items = {item.id: item for item in self.items}
        left = [items[id] for id in order if id in items]
        kept = {item.id for item in left if item.kept}
        waiting = [item for item in left if kept.isdisjoint((item.id, item.follows))]
        self.selected_id = next((item.id for item in (*waiting, *left)), None)
