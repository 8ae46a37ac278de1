"""What the user has had forgotten, as the ledger tells it, and an index that keeps it out."""

import dataclasses
import os

import msgspec

from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import matches
from goodcall.store.database import Database
from goodcall.store.ledger import Ledger
from goodcall.store.turn_index import IndexedTurn, TurnIndex
from goodcall.turn import AgentMove


def is_in_repo(repo: str, place: Place) -> bool:
    """`repo` is anything that a repo rule may be, or the bare name of a project's folder."""
    return matches([repo], place) or os.path.basename(place.project or "").casefold() == repo.casefold()


class Scope(msgspec.Struct, frozen=True, omit_defaults=True):
    """The turns that meet every condition that is set. Dates are UTC, and both ends count."""

    session: str | None = None
    repo: str | None = None
    since: str | None = None
    until: str | None = None

    def covers_time(self, session: str | None, ts: str) -> bool:
        """Every condition but the repo, which is the dear one."""
        return self.session in (None, session) and (self.since or "") <= ts[:10] <= (self.until or "9999")

    def covers_place(self, place: Place) -> bool:
        return self.repo is None or is_in_repo(self.repo, place)


class Forgotten:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.reload()

    def reload(self) -> None:
        events = self._ledger.events("forget")
        self._replay_keys = {key for event in events for key in event.get("replay_keys", ())}
        self.echoes = {id for event in events for id in event.get("echoes", ())}
        self._scopes = [(event["ts"], msgspec.convert(event["scope"], Scope)) for event in events if event.get("scope")]

    def covers(self, item: IndexedTurn) -> bool:
        """A scope reaches turns that had not been read yet, but none typed after it was forgotten."""
        turn = item.turn
        return (
            self._ledger.names("forget", turn.id)
            or turn.replay_key in self._replay_keys
            or any(
                turn.ts <= asked_at and scope.covers_time(turn.session, turn.ts) and scope.covers_place(item.place)
                for asked_at, scope in self._scopes
            )
        )


class GuardedIndex(TurnIndex):
    """Checks under the database's lock, so a forget cannot slip between a reader's own check and its write."""

    def __init__(self, database: Database, forgotten: Forgotten) -> None:
        super().__init__(database)
        self._forgotten = forgotten

    def add(self, item: IndexedTurn) -> bool:
        with self._db.transaction():
            if item.turn.id in self._forgotten.echoes:
                item = dataclasses.replace(item, turn=msgspec.structs.replace(item.turn, agent=AgentMove()))
            return not self._forgotten.covers(item) and super().add(item)

    def set_reply(self, id: str, reply: str, provider: str | None = None) -> None:
        with self._db.transaction():
            if id not in self._forgotten.echoes:
                super().set_reply(id, reply, provider)

    def clear_agent_move(self, id: str) -> None:
        if (item := self.get(id)) and (item.turn.agent != AgentMove() or item.turn.reply):
            cleared = msgspec.structs.replace(item.turn, agent=AgentMove(), reply="")
            self._db.run("UPDATE turns SET turn = ? WHERE id = ?", msgspec.json.encode(cleared), id)
