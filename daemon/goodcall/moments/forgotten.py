"""What the user has had forgotten, as the ledger tells it."""

import os

import msgspec

from goodcall import clock
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import matches
from goodcall.store.kept_out import keys_of
from goodcall.store.ledger import Ledger, LedgerEvent
from goodcall.store.turn_index import IndexedTurn


def is_in_repo(repo: str, place: Place) -> bool:
    """Whether `repo`, which is a repo rule or the bare name of a project's folder, covers the place."""
    return matches([repo], place) or os.path.basename(place.project or "").casefold() == repo.casefold()


class ForgetScope(msgspec.Struct, frozen=True, omit_defaults=True):
    """The turns that meet every condition that is set. Dates are UTC, and both ends count."""

    session: str | None = None
    repo: str | None = None
    since: str | None = None
    until: str | None = None

    def covers_time(self, session: str | None, ts: str) -> bool:
        """Whether every condition holds but the repo, which is the dear one."""
        return self.session in (None, session) and (self.since or "") <= ts[:10] <= (self.until or "9999")

    def covers_place(self, place: Place) -> bool:
        return self.repo is None or is_in_repo(self.repo, place)


class Forget(LedgerEvent, tag="forget"):
    """What is to be erased. After a new skip rule it lists no `ids`, since the repo's stored entries stay."""

    ids: list[str]
    replay_keys: list[str] = msgspec.field(default_factory=list)  # and the ids of replays
    quoting: list[str] = msgspec.field(default_factory=list, name="echoes")  # turns that lose their agent text
    audits: list[str] = msgspec.field(default_factory=list)
    scope: ForgetScope | None = None
    preceding: list[str] = msgspec.field(default_factory=list)  # turns that lose their reply, which led up to these


class ForgetFinished(LedgerEvent, tag="forget_finished"):
    """Every copy of what the events before this one list has been erased."""


class Forgotten:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.ids: set[str] = set()
        self.quoting: set[str] = set()
        self.preceding: set[str] = set()
        self.unfinished: list[Forget] = []
        self._replay_keys: set[str] = set()
        self._scopes: list[tuple[str, ForgetScope]] = []
        events: list[Forget | ForgetFinished] = ledger.read(Forget, ForgetFinished)
        for event in events:
            self._fold(event)

    def record(self, event: Forget | ForgetFinished) -> None:
        """Returns once the event is on disk."""
        self._fold(self._ledger.append(event))

    def covers(self, item: IndexedTurn) -> bool:
        """Whether the turn is forgotten. A scope reaches turns that were still unread, but none typed after it."""
        turn = item.turn
        return (
            turn.id in self.ids
            or not self._replay_keys.isdisjoint(keys_of(turn))
            or any(
                scope.covers_time(turn.session, turn.ts)
                and clock.came_before(turn.ts, asked_at)
                and scope.covers_place(item.place)
                for asked_at, scope in self._scopes
            )
        )

    def _fold(self, event: Forget | ForgetFinished) -> None:
        if isinstance(event, ForgetFinished):
            self.unfinished = []
            return
        self.unfinished = [*self.unfinished, event]
        self.ids.update(event.ids)
        self.quoting.update(event.quoting)
        self.preceding.update(event.preceding)
        self._replay_keys.update(event.replay_keys)
        if event.scope and event.scope != ForgetScope():
            self._scopes.append((event.ts, event.scope))
