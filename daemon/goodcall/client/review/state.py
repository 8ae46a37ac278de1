"""What the review screen has on show, and its requests to the daemon."""

import time
from collections import Counter

from msgspec.structs import replace

from goodcall.client.episodes import by_episode
from goodcall.client.folders import current_folder
from goodcall.client.review.plain import section_of
from goodcall.protocol.calls import call
from goodcall.protocol.review import REVIEW, REVIEW_SESSIONS, FolderParams, Item, Period, Reviewed, ReviewParams

_UNDO_SECONDS = 6
_TIMEOUT_SECONDS = 300
_MOST_SESSIONS_SINGLY = 3


class Review:
    def __init__(self, scope: ReviewParams) -> None:
        """Opens `scope`. If it names nothing, a few sessions are taken one by one, and more of them together."""
        self.tally: Counter[str] = Counter()
        self.selected_id: str | None = None
        self._items: dict[str, Item] = {}  # in the order of the opening, so that no row jumps
        self._kept: set[str] = set()
        self._held: list[str] = []  # dropped on screen, and not yet sent, so that it can be undone
        self._held_since = 0.0
        self._across = ReviewParams(period=Period())
        self.list_sessions()
        if scope.session is None and not scope.is_across_sessions:
            waiting = [summary.id for summary in self.sessions if summary.undecided]
            first = next(iter(waiting or [summary.id for summary in self.sessions]), None)
            scope = (
                ReviewParams(period=Period()) if len(waiting) > _MOST_SESSIONS_SINGLY else ReviewParams(session=first)
            )
        self.open(scope)

    @property
    def items(self) -> list[Item]:
        held = set(self._held)
        return [item for id, item in self._items.items() if id not in held]

    @property
    def selected(self) -> Item | None:
        items = self.items
        return next((item for item in items if item.id == self.selected_id), items[0] if items else None)

    @property
    def session(self) -> str | None:
        return None if self.scope.is_across_sessions else self.opening.session

    @property
    def position(self) -> int | None:
        return next((place for place, summary in enumerate(self.sessions) if summary.id == self.session), None)

    @property
    def can_undo(self) -> bool:
        return bool(self._held)

    def is_beneath(self, item: Item) -> bool:
        """Whether the item is listed under an earlier one of its episode."""
        return next(id for id in self._episodes[item.id] if id in self._items and id not in self._held) != item.id

    def undecided(self, items: list[Item]) -> list[Item]:
        """Returns those that are not kept, and do not just repeat one that is."""
        kept = {item.id for item in self._items.values() if item.kept}
        return [item for item in items if kept.isdisjoint((item.id, item.follows))]

    def list_sessions(self) -> None:
        reply = call(REVIEW_SESSIONS, FolderParams(current_folder()))
        self.sessions, self.held_back, self.caught_up = reply.sessions, reply.held_back, reply.caught_up

    def open(self, scope: ReviewParams) -> None:
        self.send_held()
        self.opening, self.scope = call(REVIEW, scope, timeout=_TIMEOUT_SECONDS), scope
        episodes = by_episode(self.opening.items)
        self._items = {item.id: item for episode in episodes for item in episode}
        self._episodes = {item.id: [each.id for each in episode] for episode in episodes for item in episode}
        self.sections = {item.id: section_of(episode) for episode in episodes for item in episode}
        self._advance(list(self._items))

    def open_next(self) -> bool:
        """Opens the next session after a finish, and says whether there was one."""
        place = self.position or 0
        self.list_sessions()
        if self.scope.is_across_sessions or not self.sessions:
            return False
        self.open(ReviewParams(session=self.sessions[place % len(self.sessions)].id))
        return True

    def turn_page(self, step: int) -> None:
        if self.sessions and not self.scope.is_across_sessions:
            place = self.position
            self.open(
                ReviewParams(session=self.sessions[0 if place is None else (place + step) % len(self.sessions)].id)
            )

    def switch_view(self) -> None:
        """Goes from the list across sessions to the selected item's session, or back."""
        selected = self.selected
        if self.scope.is_across_sessions and selected:
            self._across = self.scope
            self.open(ReviewParams(session=selected.session))
        else:
            self.open(self._across)
        self.list_sessions()
        if selected and selected.id in self._items:
            self.selected_id = selected.id

    def move(self, step: int) -> None:
        items, selected = self.items, self.selected
        if selected:
            self.selected_id = items[min(max(items.index(selected) + step, 0), len(items) - 1)].id

    def act_on_all(self, actions: ReviewParams) -> Reviewed:
        """Acts on the items that the user has seen, and on no others, whatever has been captured since."""
        self.send_held()
        reply = self._send(replace(actions, only=list(self._items)))
        left = {item.id: item for item in reply.items}
        self._items = {id: left[id] for id in self._items if id in left}
        return reply

    def decide(self, actions: ReviewParams) -> Reviewed:
        """Acts on the items that `actions` name, and moves on to the next undecided one."""
        self.send_held()
        order = self._from_selected()
        reply = self._send(replace(actions, only=actions.only or []))
        self._advance(order)
        return reply

    def refresh(self, id: str) -> None:
        for item in call(REVIEW, ReviewParams(only=[id])).items:
            self._update(item)

    def drop(self, ids: list[str]) -> None:
        self.send_held()
        order = self._from_selected()
        self._held, self._held_since = ids, time.monotonic()
        self._advance(order)

    def undo(self) -> None:
        self.selected_id, self._held = self._held[0], []

    def send_held(self, *, only_if_due: bool = False) -> bool:
        """Sends the drop that could still be undone, and says whether there was one."""
        if not self._held or (only_if_due and time.monotonic() - self._held_since < _UNDO_SECONDS):
            return False
        ids, self._held = self._held, []
        self._send(ReviewParams(drop=tuple(ids), only=[]))
        return True

    def _send(self, params: ReviewParams) -> Reviewed:
        reply = call(REVIEW, replace(params, session=self.session), timeout=_TIMEOUT_SECONDS)
        for item in reply.kept:
            self._update(item)
        for id in reply.dropped:
            self._items.pop(id, None)
        self._kept = (self._kept | {item.id for item in reply.kept}) - set(reply.dropped)
        self.tally["kept"] = len(self._kept)
        self.tally["dropped"] += len(reply.dropped)
        self.tally["discarded"] += len(reply.finished.discarded) if reply.finished else 0
        return reply

    def _update(self, item: Item) -> None:
        if item.id in self._items:
            self._items[item.id] = item

    def _from_selected(self) -> list[str]:
        ids, selected = [item.id for item in self.items], self.selected
        start = ids.index(selected.id) if selected else 0
        return ids[start:] + ids[:start]

    def _advance(self, order: list[str]) -> None:
        """Selects the first item in `order` that is still undecided."""
        left = [self._items[id] for id in order if id in self._items and id not in self._held]
        self.selected_id = next((item.id for item in (*self.undecided(left), *left)), None)
