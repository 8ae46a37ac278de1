"""A session's turns, edits and git commands, read a piece at a time and small enough to hold while it goes on."""

import re

import msgspec

from goodcall.transcripts.activity import Activity, Timeline
from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.events import AgentText, Event, ToolCall
from goodcall.transcripts.options import Options
from goodcall.transcripts.read import without_replays
from goodcall.transcripts.tail import read_new
from goodcall.turn import Turn

_BYTES_AT_A_TIME = 1 << 20
_VERSION_CONTROL = re.compile(r"\b(?:git|gh|glab) ")


class WorkLog:
    def __init__(self, path: str, session: str) -> None:
        self.path, self._session = path, session
        self._timeline = Timeline()
        self._turns: list[Turn] = []
        self._cursor: Cursor | None = None

    def read_on(self) -> bool:
        """Reads the next piece, and says whether there is more. Raises OSError."""
        batch = read_new(
            self.path,
            self._cursor,
            budget=_BYTES_AT_A_TIME,
            options=Options(text_only=True, on_event=self._hear, session=self._session),
        )
        if batch.restarted and self._cursor:
            self._timeline, self._turns, self._cursor = Timeline(), [], None
            return True
        self._cursor = batch.cursor
        self._turns += (msgspec.structs.replace(turn, text="", pastes=()) for turn in batch.turns)
        self._timeline.items[:] = map(_trimmed, self._timeline.items)
        return batch.more

    @property
    def can_go_on(self) -> bool:
        """Whether a later read hears only what is new, as it does of a file that only grows."""
        return self._cursor is not None and self._cursor.own is None and not self._cursor.messages

    def items(self) -> list[Activity]:
        """Returns the activity in order, not redacted. The turns come without their text."""
        return sorted([*self._timeline.items, *without_replays(self._turns)], key=lambda item: item.line)

    def _hear(self, event: Event, line: int) -> None:
        if not isinstance(event, AgentText):
            self._timeline.add(event, line)


def _trimmed(item: Activity) -> Activity:
    """A call keeps its input until its result has come."""
    if not isinstance(item, ToolCall) or not item.input or (item.ok is None and not item.output):
        return item
    if _VERSION_CONTROL.search(item.command):
        return msgspec.structs.replace(item, input={})
    return msgspec.structs.replace(item, input={}, command="", text="", tasks=(), output="")
