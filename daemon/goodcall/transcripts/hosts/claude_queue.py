"""Claude Code's queue of prompts that were typed while the agent worked.

Most come back as a record of their own, which is then the turn. Older clients hand some to the model without one, and
those are counted at the line that queued them.
"""

from typing import Any

from goodcall.transcripts.cursor import Move, Queued, RecordPlace, digest
from goodcall.transcripts.hosts.base import Reader
from goodcall.transcripts.records import as_text, text_of
from goodcall.transcripts.wrappers import Typed, typed_text

_LONGEST_QUEUE = 50


class PromptQueue:
    def __init__(self, reader: Reader[Any]) -> None:
        self._reader = reader
        self._waiting = reader.context.queued

    def apply(self, operation: str, content: str, stamp: str, place: RecordPlace) -> None:
        typed = typed_text(content, "queue_only")
        named = [entry for entry in self._waiting if typed and entry.digest == digest(typed.text)]
        if operation == "enqueue" and typed and digest(typed.text) not in self._reader.context.scheduled:
            move = self._reader.context.move
            self._waiting.append(Queued(place, digest(typed.text), Move(move.words[:], move.actions[:])))
            self._count(self._waiting[:-_LONGEST_QUEUE])
        elif operation == "dequeue":
            for entry in self._waiting:
                entry.dequeued = True
        elif operation == "remove":
            for entry in named[:1] if content else self._waiting:
                entry.removed_at = entry.removed_at or stamp
        elif operation == "popAll":  # taken back into the editor
            for entry in named[-1:] if content else [entry for entry in self._waiting if entry.removed_at is None]:
                self._waiting.remove(entry)

    def deliver(self, typed: Typed) -> bool:
        """Crosses off the prompts that `typed` repeats. False if it was counted already."""
        exact = [entry for entry in self._waiting if entry.digest == digest(typed.text)][:1]
        # Several prompts can be delivered as one message, a line each.
        repeated = exact or [entry for entry in self._waiting if f"\n{self._text(entry)}\n" in f"\n{typed.text}\n"]
        for entry in repeated:
            self._waiting.remove(entry)
        if exact:
            return not exact[0].counted
        return typed.text != "\n".join(self._text(entry) for entry in repeated if entry.counted)

    def discard(self, text: str, *, recurs: bool = False) -> None:
        """Crosses off a prompt that has turned out to be a program's."""
        if typed := typed_text(text, "queue_only"):
            self._waiting[:] = [entry for entry in self._waiting if entry.digest != digest(typed.text)]
        if recurs:
            self.expect(text)

    def expect(self, text: str) -> None:
        """Notes a prompt that a schedule will queue. It may be counted before its delivery shows whose it is."""
        scheduled = self._reader.context.scheduled
        if (typed := typed_text(text, "queue_only")) and digest(typed.text) not in scheduled:
            scheduled[:] = [*scheduled, digest(typed.text)][-_LONGEST_QUEUE:]

    def agent_spoke(self, stamp: str) -> None:
        """Counts the prompts handed over before this reply, which have had their chance of a record."""
        self._count([entry for entry in self._waiting if entry.removed_at is not None and entry.removed_at < stamp])

    def turn_ended(self) -> None:
        self._count([entry for entry in self._waiting if entry.removed_at is not None])
        for entry in self._waiting:
            entry.turn_ended = True
            # Counted here, not at the end of the file, so that its id does not depend on where a read stopped.
            if not entry.dequeued:
                self._add_turn(entry)  # it stays listed, in case a record repeats it after all

    def moved_on(self) -> None:
        """The user typed a fresh prompt, so the host will not deliver what it held through an earlier turn."""
        self._count([entry for entry in self._waiting if entry.turn_ended or entry.removed_at is not None])

    def reach_end(self, final: bool) -> None:
        for entry in self._waiting if final else ():
            if entry.dequeued or entry.removed_at is not None:
                self._add_turn(entry)

    def _count(self, entries: list[Queued]) -> None:
        for entry in entries:
            self._waiting.remove(entry)
            self._add_turn(entry)

    def _add_turn(self, entry: Queued) -> None:
        if not entry.counted:
            entry.counted = True
            record = self._reader.record_at(entry.place)
            typed = typed_text(text_of(record.get("content")), "queue_only")
            self._reader.add_turn(typed, entry.place[2], as_text(record.get("timestamp")), move=entry.move)

    def _text(self, entry: Queued) -> str:
        return text_of(self._reader.record_at(entry.place).get("content")).strip()
