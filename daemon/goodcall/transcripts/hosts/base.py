"""What every host's reader must say, and the bookkeeping that they share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Generic, TypeVar

import msgspec

from goodcall.job_mark import is_job_traffic
from goodcall.transcripts.cursor import Context, Move, RecordPlace, digest
from goodcall.transcripts.events import MOVE_ACTIONS, AgentText, Event, ending, said_and_done
from goodcall.transcripts.own_traffic import HINT, is_own_traffic
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_text, parse, utc_time
from goodcall.transcripts.replies import Reply, opening
from goodcall.transcripts.shortening import shortened
from goodcall.transcripts.source import Source
from goodcall.transcripts.wrappers import Typed
from goodcall.turn import AgentMove, Turn

RecordT = TypeVar("RecordT")

ABSENT = msgspec.Raw()
"""The default of a field that is rarely needed, and so is parsed only on demand."""

_MOVE_PASSAGES = 6
_QUOTABLE = 20_000


class Reader(ABC, Generic[RecordT]):
    """Follows one transcript, record by record, and collects its human `turns` and the agent's `replies` to them."""

    host: ClassVar[str]
    known_types: ClassVar[frozenset[str]]  # records whose `type` is one of these must fit the decoder
    decoder: msgspec.json.Decoder[RecordT]  # names only the fields that `take` needs: skipping the rest is the speed

    def __init__(self, path: str, source: Source, context: Context) -> None:
        self.path = path
        self.source = source
        self.context = context
        self.turns: list[Turn] = []
        self.replies: list[Reply] = []
        self.understood = False  # some record was a prompt, or the agent's work on one
        self.text_only = False  # leaves out the agent's words and unmarked pastes, which cost more than the rest

    @staticmethod
    @abstractmethod
    def recognizes(record: Json) -> bool:
        """Whether this host wrote `record`."""

    @staticmethod
    def ignores(path: str) -> bool:
        """Whether `path` is one of this host's files that no person's turns should be taken from."""
        return False

    @abstractmethod
    def take(self, record: RecordT, place: RecordPlace) -> None:
        """Notes a record, by calling `add_turn`, `note_words` or `note_action`. May raise ShapeError."""

    def events(self, record: Json) -> Iterator[Event]:
        """What the agent said and did in `record`."""
        return iter(())

    def time_of(self, record: Json) -> str | None:
        """When `record` was written, in the form of `Turn.ts`, if it says."""
        try:
            return utc_time(as_text(record.get("timestamp") or record.get("created_at")))
        except ShapeError:
            return None

    def reach_end(self, final: bool) -> None:
        """Called when there is no more to read: for now, or for good if `final`."""
        return

    def note_words(self, place: RecordPlace) -> None:
        if move := self._move_for(place):
            move.words = [*move.words, place][-_MOVE_PASSAGES:]
            if self.context.unanswered:
                self._look_for_reply(place, *self.context.unanswered)

    def note_action(self, place: RecordPlace) -> None:
        if move := self._move_for(place):
            move.actions = [*move.actions, place][-MOVE_ACTIONS:]

    def note_other_prompt(self) -> None:
        """A command or a program prompted the agent, so what it says next is no reply to the user's last turn."""
        self.understood = self.context.prompted = True
        self.context.unanswered = None

    def note_provider(self, provider: str | None) -> None:
        """Records who runs the session's model. Some hosts say so only in the reply to its first turn."""
        if provider and provider != self.context.provider:
            self.context.provider = provider
            self.turns[:] = [msgspec.structs.replace(turn, provider=turn.provider or provider) for turn in self.turns]

    def add_prompt(
        self,
        typed: Typed | None,
        line: int,
        stamp: str | None,
        *,
        anchor: str | None = None,
        identity: str | None = None,
    ) -> None:
        """Notes a message that prompts the agent, whether a person typed it or not."""
        if typed is None:
            self.note_other_prompt()
        self.add_turn(typed, line, stamp, anchor=anchor, identity=identity)

    def add_turn(
        self,
        typed: Typed | None,
        line: int,
        stamp: str | None,
        *,
        anchor: str | None = None,
        identity: str | None = None,
        move: Move | None = None,
    ) -> None:
        """Adds a turn. `anchor` names its spot in the conversation: the same words at the same spot are a replay.

        `identity` is what its id is made of, where its time or its words may read differently on another day.
        """
        context = self.context
        if typed is not None:
            self.understood = context.prompted = True
        if typed is None or context.automated or not typed.text.strip():
            return
        if is_job_traffic(typed.text):
            context.move = Move(is_ours=True)
            return
        ts = utc_time(stamp)
        if move is None:
            move, context.move.answered = context.move, True
        text, pastes = shortened(typed.text, typed.pastes)
        turn = Turn(
            id=digest(identity) if identity else digest(ts, typed.id_text or typed.text),
            host=context.host or self.host,
            session=context.session or self.path.rpartition("/")[2].partition(".")[0],
            file=self.path,
            line=line,
            ts=ts,
            text=text,
            via=typed.via,
            pastes=pastes,
            cwd=context.cwd,
            branch=context.branch,
            remote=context.remote,
            provider=context.provider,
            replay_key=digest(anchor, typed.id_text or typed.text) if anchor else None,
        )
        context.unanswered = None if self.text_only else (turn.id, turn.replay_key)
        self.turns.append(turn if self.text_only else self._in_context(turn, move))

    def record_at(self, place: RecordPlace) -> Json:
        return as_dict(parse(self.bytes_at(place)))

    def bytes_at(self, place: RecordPlace) -> bytes:
        return self.source.read(place[0], place[1])

    def _move_for(self, place: RecordPlace) -> Move | None:
        """The move that the agent's record at `place` belongs to. None from its use of goodcall to the next turn."""
        context = self.context
        self.understood = context.prompted
        if context.move.answered:
            context.move = Move()
        if self.text_only or context.move.is_ours:
            return None
        if HINT in self.bytes_at(place) and any(map(is_own_traffic, self.events(self.record_at(place)))):
            context.move.is_ours = True
            return None
        return context.move

    def _look_for_reply(self, place: RecordPlace, turn: str, replay_key: str | None) -> None:
        record = self.record_at(place)
        if words := "\n\n".join(event.text for event in self.events(record) if isinstance(event, AgentText)).strip():
            self.replies.append(Reply(turn, replay_key, opening(words), self.time_of(record), self.context.provider))
            self.context.unanswered = None

    def _in_context(self, turn: Turn, move: Move) -> Turn:
        from goodcall.transcripts.pastes import find_pastes  # slow to import, and `text_only` does without it

        passages, actions = said_and_done(self._recall(move))
        pastes = find_pastes(turn.text, turn.pastes, passages[-_QUOTABLE:])
        return msgspec.structs.replace(turn, pastes=pastes, agent=AgentMove(ending(passages), actions))

    def _recall(self, move: Move) -> Iterator[Event]:
        for place in sorted({*move.words, *move.actions}):
            yield from self.events(self.record_at(place))
