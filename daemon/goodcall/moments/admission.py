"""The only way into the index. It asks the keep rule of each turn, and notes the hashes of those that it refuses.

The agent may repeat a kept-out turn at any later point, in any words, so from then on none of its text in that
session is kept.
"""

import dataclasses
from collections.abc import Iterable, Sequence

import msgspec

from goodcall.config import LiveConfig
from goodcall.locations import Locations
from goodcall.moments.agent_text import without_agent_text
from goodcall.moments.forgotten import Forgotten
from goodcall.moments.keep_rule import KeepRule, keep_rule
from goodcall.moments.pause_arrivals import PauseArrivals
from goodcall.moments.skip_history import SkipHistory
from goodcall.store.consent import Consent
from goodcall.store.database import Database
from goodcall.store.kept_out import KeptOut, keys_of
from goodcall.store.ledger import Ledger
from goodcall.store.session_index import SessionIndex
from goodcall.store.turn_index import IndexedTurn, TurnIndex
from goodcall.transcripts.replies import Reply
from goodcall.turn import Turn


class Admission:
    def __init__(
        self, locations: Locations, config: LiveConfig, ledger: Ledger, database: Database, forgotten: Forgotten
    ) -> None:
        self._config, self._ledger, self._db, self._forgotten = config, ledger, database, forgotten
        self._turns, self._sessions = TurnIndex(database), SessionIndex(database)
        self._skips = SkipHistory(ledger, locations)
        self.pause = PauseArrivals(database, ledger)
        self.kept_out = KeptOut(database, locations.kept_out)

    def rule(self, *, heeding_pauses: bool = True) -> KeepRule:
        consent = Consent.from_ledger(self._ledger)
        if not heeding_pauses:
            consent = dataclasses.replace(consent, gaps=())
        return keep_rule(self._config.current(), consent, self._forgotten, self._skips, self.kept_out.holds)

    def admits_agent_text(self, turn: Turn) -> bool:
        """Whether agent text that has just been read may be stored with this indexed turn."""
        return turn.id not in self._forgotten.quoting and not self._sessions.has_kept_out_turn(turn.session)

    def follow_rules(self) -> None:
        """Notes any change in the skip rules."""
        with self._db.transaction():
            self._skips.follow(self._config.current().skip_repos)

    def take_in(self, items: Sequence[IndexedTurn], replies: Iterable[Reply] = (), *, appended: bool) -> list[str]:
        """Stores what may be kept of a transcript's next redacted turns and replies.

        `appended` says that the transcript had been read to its end before. Returns the ids of indexed turns that
        have turned out to be copies of one that is kept out; the caller has them forgotten.
        """
        with self._db.transaction():  # so that no forget or skip rule slips between a check and its write
            self.follow_rules()
            may_keep, came_in_pause = self.rule(), self.pause.rule(appended=appended)
            consent = Consent.from_ledger(self._ledger)
            replies_to = _unpaused_by_turn(replies, consent)
            for id in replies_to.keys() - {item.turn.id for item in items}:
                self._add_replies(replies_to[id], None)
            copies: list[str] = []
            refused: set[str] = set()
            for item in items:
                turn = item.turn
                if may_keep(item) and not came_in_pause(turn) and refused.isdisjoint(keys_of(turn)):
                    has_agent_text = self.admits_agent_text(turn) and not self._follows_a_pause(turn, consent)
                    self._add(item, with_agent_text=has_agent_text)
                    self._add_replies(replies_to.pop(turn.id, ()), turn.session)
                    continue
                indexed = self._indexed(turn.id, turn.replay_key)
                if indexed and indexed.ts <= turn.ts:
                    self._turns.note_replay(turn)  # only this copy is ruled out, as in a fork made during a pause
                    continue
                copies += [indexed.id] if indexed else []
                refused.update(keys_of(turn))
                self._sessions.note_kept_out_turn(turn.session)
            if refused:
                self.kept_out.add(sorted(refused))
        return copies

    def take_back(self, items: Iterable[IndexedTurn], *, stored_here: bool = False) -> list[str]:
        """Stores what may still be kept of turns from a backup or the sidecar, and returns the ids that are in.

        Turns that were `stored_here` before were not typed in a pause, even if a clock that was put back has since
        laid one over their times.
        """
        with self._db.transaction():
            self.follow_rules()
            may_keep, allowed = self.rule(heeding_pauses=not stored_here), []
            for item in filter(may_keep, items):
                self._add(item, with_agent_text=item.turn.id not in self._forgotten.quoting)
                if self._turns.find_id(item.turn.id, None) == item.turn.id:  # not if a replay of it came first
                    allowed.append(item.turn.id)
        return allowed

    def keep_out(self, turns: Sequence[Turn]) -> None:
        """Notes that these turns, which are about to leave the index, must not come back by any way."""
        with self._db.transaction():
            self.kept_out.add(sorted(key for turn in turns for key in self._turns.keys_of_copies(turn)))
            for session in self._sessions.holding(turn.id for turn in turns):
                self._sessions.note_kept_out_turn(session)

    def _add(self, item: IndexedTurn, *, with_agent_text: bool) -> None:
        turn = item.turn if with_agent_text else without_agent_text(item.turn)
        if turn.id in self._forgotten.preceding:
            turn = msgspec.structs.replace(turn, reply="")
        if not self._turns.add(dataclasses.replace(item, turn=turn)):
            self._turns.note_replay(turn)

    def _add_replies(self, replies: Iterable[Reply], session: str | None) -> None:
        """Stores replies with their turns. `session` is the one in which they were said, if that may be a fork."""
        for reply in replies:
            turn = self._indexed(reply.turn, reply.replay_key)
            if turn is None or turn.id in self._forgotten.preceding:
                continue
            if self.admits_agent_text(turn) and not (session and self._sessions.has_kept_out_turn(session)):
                self._turns.set_reply(turn.id, reply.text, reply.provider)

    def _follows_a_pause(self, turn: Turn, consent: Consent) -> bool:
        """Whether the agent may have made its move while capture was off, as for a command typed then."""
        if not (consent.gaps or consent.declines):
            return False
        previous = self._turns.get(self._turns.id_before(turn) or "")
        return previous is not None and consent.was_withheld_during(previous.turn.ts, turn.ts)

    def _indexed(self, id: str, replay_key: str | None) -> Turn | None:
        found = self._turns.find_id(id, replay_key)
        item = self._turns.get(found) if found else None
        return item.turn if item else None


def _unpaused_by_turn(replies: Iterable[Reply], consent: Consent) -> dict[str, list[Reply]]:
    by_turn: dict[str, list[Reply]] = {}
    for reply in replies:
        if not (reply.ts and consent.was_withheld(reply.ts)):
            by_turn.setdefault(reply.turn, []).append(reply)
    return by_turn
