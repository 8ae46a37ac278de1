"""A whole session in order, for summaries: what the user typed, and what the agent said and did."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

import msgspec

from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.events import AgentText, Event, PullRequest, Task, ToolCall, ToolResult
from goodcall.transcripts.feed import Options
from goodcall.transcripts.read import without_replays
from goodcall.transcripts.records import Damage
from goodcall.transcripts.tail import read_new
from goodcall.turn import Turn

__all__ = ["Activity", "AgentText", "PullRequest", "Task", "ToolCall", "read_activity"]

Activity = Turn | AgentText | ToolCall | PullRequest

_LONGEST_OUTPUT = 20_000
_OPENS_PULL_REQUEST = re.compile(r"\bgh pr create\b|\bglab mr create\b|create_(?:pull|merge)_request")
_PULL_REQUEST_URL = re.compile(r"https://[\w./-]{1,300}?/(?:pull|merge_requests)/\d{1,9}")


class _Timeline:
    """Joins each call to its result, and drops what a host records twice."""

    def __init__(self) -> None:
        self.items: list[Activity] = []
        self._calls: dict[str, int] = {}
        self._links: set[str] = set()

    def add(self, event: Event, line: int) -> None:
        if isinstance(event, ToolResult):
            self._settle(event, line)
        elif isinstance(event, PullRequest):
            if event.url and event.url not in self._links:
                self._links.add(event.url)
                self.items.append(PullRequest(event.url, line))
        elif isinstance(event, AgentText):
            if event.text.strip():
                self.items.append(AgentText(event.text, line))
        elif not event.id or event.id not in self._calls:
            self._calls[event.id] = len(self.items)
            self.items.append(msgspec.structs.replace(event, line=line))

    def _settle(self, result: ToolResult, line: int) -> None:
        index = self._calls.get(result.id)
        if index is None or not isinstance(call := self.items[index], ToolCall):
            return
        ok = call.ok if result.ok is None else result.ok
        self.items[index] = msgspec.structs.replace(call, ok=ok, output=_shortened(result.output) or call.output)
        opened = ok is not False and _OPENS_PULL_REQUEST.search(call.command or call.name)
        if opened and (url := _PULL_REQUEST_URL.search(result.output)):
            self.add(PullRequest(url[0]), line)


def read_activity(path: str, on_damage: Callable[[Damage], None] = lambda damage: None) -> Iterator[Activity]:
    """Everything in the transcript at `path`, by line, and not redacted. Raises OSError.

    Tool output over 20,000 characters keeps its start and its end.
    """
    timeline = _Timeline()
    options = Options(final=True, on_event=timeline.add)
    turns: list[Turn] = []
    cursor: Cursor | None = None
    more = True
    while more:
        batch = read_new(path, cursor, options=options)
        cursor, more = batch.cursor, batch.more
        turns += batch.turns
        for damage in batch.damage:
            on_damage(damage)
    items = sorted([*timeline.items, *without_replays(turns)], key=lambda item: item.line)
    return (next(same) for _, same in groupby(items, lambda item: item.text if type(item) is AgentText else id(item)))


def _shortened(output: str) -> str:
    """Cuts at spaces, because a secret cut in two would get past redaction."""
    if len(output) <= _LONGEST_OUTPUT:
        return output
    half = _LONGEST_OUTPUT // 2
    return f"{output[:half].rpartition(' ')[0]}\n[…]\n{output[-half:].partition(' ')[2]}"
