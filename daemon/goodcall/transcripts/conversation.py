"""A session in terms that hold for every host, for hosts whose records change after they were written.

Such a session is loaded again after each change, whole or from near its end, and compared with what it gave before.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from goodcall.transcripts.cursor import Context, RecordPlace
from goodcall.transcripts.events import AgentText, Event, ToolCall
from goodcall.transcripts.hosts.base import Reader
from goodcall.transcripts.options import Options
from goodcall.transcripts.own_traffic import HINT
from goodcall.transcripts.records import Damage, Json
from goodcall.transcripts.source import Source
from goodcall.transcripts.storage import Batch
from goodcall.transcripts.wrappers import Typed

Given = list[str]
"""The ids of the turns that have been handed over."""

_STILL_AWAITING_REPLY = 3


class Prompt(msgspec.Struct, frozen=True):
    """A message in the user's role."""

    typed: Typed | None  # None if no person typed it
    ts: str
    identity: str | None = None  # what its id is made of, where its time or its text may read differently later
    anchor: str | None = None  # as for `Reader.add_turn`
    provider: str | None = None


class Conversation(msgspec.Struct):
    session: str
    cwd: str | None = None
    branch: str | None = None
    remote: str | None = None
    automated: bool = False
    items: list[tuple[int, Prompt | Event, str | None]] = []  # each with its line, and its time where that is known
    damage: list[tuple[int, str]] = []
    records: int = 0  # how many were loaded, understood or not

    def add(self, line: int, *items: Prompt | Event, ts: str | None = None) -> None:
        self.items += ((line, item, ts) for item in items)

    @property
    def unexplained(self) -> int:
        """Its records, if none of them is a prompt although a person should be there."""
        return 0 if self.automated or any(isinstance(item[1], Prompt) for item in self.items) else self.records


def add_to_batch(batch: Batch, path: str, conversation: Conversation, given: Given, options: Options) -> Given:
    """Adds the turns that are not among `given`, and returns the ids of all that the conversation has."""
    reader = _ConversationReader(path, batch.host or "", conversation)
    reader.text_only = options.text_only
    # Several messages may share a line, and whoever hears the events needs their order.
    for index, (line, item, _) in enumerate(conversation.items):
        place = (index, 0, index + 1 if options.on_event else line)
        reader.take(item, place)
        if options.on_event and not isinstance(item, Prompt):
            options.on_event(item, place[2])
    turns, known = reader.turns, set(given)
    batch.turns += (turn for turn in turns if turn.id not in known)
    first_new = next((index for index, turn in enumerate(turns) if turn.id not in known), len(turns))
    recent = {turn.id for turn in turns[max(first_new - _STILL_AWAITING_REPLY, 0) :]}
    batch.replies += (reply for reply in reader.replies if reply.turn in recent)
    batch.damage += (Damage(path, line, reason) for line, reason in conversation.damage)
    return [turn.id for turn in turns]


class _ConversationReader(Reader[Any]):
    """Gives a conversation the bookkeeping of a file. A place's offset is an index into the items."""

    def __init__(self, path: str, host: str, conversation: Conversation) -> None:
        context = Context(host, conversation.session, conversation.cwd, conversation.branch, conversation.remote)
        context.automated = conversation.automated
        super().__init__(path, Source(-1), context)
        self._items = conversation.items

    @staticmethod
    def recognizes(record: Json) -> bool:
        return False

    def take(self, record: Prompt | Event, place: RecordPlace) -> None:
        if isinstance(record, Prompt):
            self.note_provider(record.provider)
            self.add_prompt(record.typed, place[2], record.ts, anchor=record.anchor, identity=record.identity)
        elif isinstance(record, AgentText) and record.text.strip():
            self.note_words(place)
        elif isinstance(record, ToolCall):
            self.note_action(place)

    def bytes_at(self, place: RecordPlace) -> bytes:
        return HINT  # the events are at hand, so each is worth a look

    def record_at(self, place: RecordPlace) -> Json:
        _, event, ts = self._items[place[0]]
        return {"event": event, "timestamp": ts}

    def events(self, record: Json) -> Iterator[Event]:
        yield record["event"]
