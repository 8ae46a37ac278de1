"""What every host's reader must say, and the bookkeeping that they share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar, Generic, TypeVar

import msgspec

from goodcall.transcripts.cursor import Context, Move, Place, digest
from goodcall.transcripts.events import MOVE_ACTIONS, Event, ending, said_and_done
from goodcall.transcripts.records import Json, as_dict, parse, utc_time
from goodcall.transcripts.source import Source
from goodcall.transcripts.wrappers import Typed
from goodcall.turn import AgentMove, Turn

RecordT = TypeVar("RecordT")

ABSENT = msgspec.Raw()
"""The default of a field that is rarely needed, and so is parsed only on demand."""

_MOVE_PASSAGES = 6
_QUOTABLE = 20_000


class Reader(ABC, Generic[RecordT]):
    """Follows one transcript, record by record, and collects its human turns in `turns`."""

    host: ClassVar[str]
    variable: ClassVar[str | None] = None  # the environment variable that moves the host's folder
    known_types: ClassVar[frozenset[str]]  # records whose `type` is one of these must fit the decoder
    decoder: msgspec.json.Decoder[RecordT]  # names only the fields that `take` needs: skipping the rest is the speed

    def __init__(self, path: str, source: Source, context: Context) -> None:
        self.path = path
        self.source = source
        self.context = context
        self.turns: list[Turn] = []
        self.text_only = False  # leaves out the agent's move and unmarked pastes, which cost more than the rest

    @staticmethod
    @abstractmethod
    def folders(home: str, environ: Mapping[str, str]) -> list[str]:
        """Where the host writes transcripts."""

    @staticmethod
    @abstractmethod
    def recognizes(record: Json) -> bool:
        """Whether this host wrote `record`."""

    @staticmethod
    def ignores(path: str) -> bool:
        """Whether `path` is one of this host's files that no person's turns should be taken from."""
        return False

    @abstractmethod
    def take(self, record: RecordT, place: Place) -> None:
        """Notes a record, by calling `add_turn`, `note_words` or `note_action`. May raise ShapeError."""

    def events(self, record: Json) -> Iterator[Event]:
        """What the agent said and did in `record`."""
        return iter(())

    def reach_end(self, final: bool) -> None:
        """Called when there is no more to read: for now, or for good if `final`."""
        return

    def note_words(self, place: Place) -> None:
        places = self._current_move().words
        places.append(place)
        del places[:-_MOVE_PASSAGES]

    def note_action(self, place: Place) -> None:
        places = self._current_move().actions
        places.append(place)
        del places[:-MOVE_ACTIONS]

    def note_provider(self, provider: str | None) -> None:
        """Records who runs the session's model. Some hosts say so only in the reply to its first turn."""
        if provider and provider != self.context.provider:
            self.context.provider = provider
            self.turns[:] = [msgspec.structs.replace(turn, provider=turn.provider or provider) for turn in self.turns]

    def add_turn(
        self, typed: Typed | None, line: int, stamp: str | None, *, anchor: str | None = None, move: Move | None = None
    ) -> None:
        """`anchor` names the turn's spot in its conversation: the same words at the same spot are a replay."""
        context = self.context
        if typed is None or context.automated or not typed.text.strip():
            return
        ts = utc_time(stamp)
        if move is None:
            move, context.move.answered = context.move, True
        turn = Turn(
            id=digest(ts, typed.text),
            host=self.host,
            session=context.session or self.path.rpartition("/")[2].partition(".")[0],
            file=self.path,
            line=line,
            ts=ts,
            text=typed.text,
            via=typed.via,
            pastes=typed.pastes,
            cwd=context.cwd,
            branch=context.branch,
            remote=context.remote,
            provider=context.provider,
            replay_key=digest(anchor, typed.text) if anchor else None,
        )
        self.turns.append(turn if self.text_only else self._in_context(turn, move))

    def record_at(self, place: Place) -> Json:
        return as_dict(parse(self.source.read(place[0], place[1])))

    def _current_move(self) -> Move:
        if self.context.move.answered:
            self.context.move = Move()
        return self.context.move

    def _in_context(self, turn: Turn, move: Move) -> Turn:
        from goodcall.transcripts.pastes import find_pastes  # slow to import, and `text_only` does without it

        passages, actions = said_and_done(self._recall(move))
        pastes = find_pastes(turn.text, turn.pastes, passages[-_QUOTABLE:])
        return msgspec.structs.replace(turn, pastes=pastes, agent=AgentMove(ending(passages), actions))

    def _recall(self, move: Move) -> Iterator[Event]:
        for place in sorted({*move.words, *move.actions}):
            yield from self.events(self.record_at(place))
