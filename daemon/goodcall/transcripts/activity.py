"""A whole session in order, for summaries: what the user typed, and what the agent said and did."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import cast

import msgspec

from goodcall.transcripts.events import AgentText, Event, PullRequest, Task, ToolCall, ToolResult
from goodcall.transcripts.options import Options
from goodcall.transcripts.read import originals_first, without_replays
from goodcall.transcripts.records import Damage, as_dict, as_text, parse
from goodcall.transcripts.tail import read_batches
from goodcall.turn import Turn

__all__ = ["Activity", "AgentText", "PullRequest", "Task", "ToolCall", "read_activity", "read_session"]

Activity = Turn | AgentText | ToolCall | PullRequest

_LONGEST_OUTPUT = 20_000
_OPENS_PULL_REQUEST = re.compile(r"\bgh pr create\b|\bglab mr create\b|create_(?:pull|merge)_request")
_PULL_REQUEST_URL = re.compile(r"https://[\w./-]{1,300}?/(?:pull|merge_requests)/\d{1,9}")

# Codex hands back a handle for a command that is still running, and later calls fetch the rest of its output.
_STILL_RUNNING = re.compile(r'running with (session|cell) ID (\d{1,12})|"(session)_id": ?(\d{1,12})')
_HANDLE = re.compile(r"\b(session|cell)_id['\"]?: ?['\"]?(\d{1,12})")
_FETCHES_OUTPUT = ("write_stdin", "wait", "exec")


class Timeline:
    """Joins each call to its result, and drops what a host records twice."""

    def __init__(self) -> None:
        self.items: list[Activity] = []
        self._calls: dict[str, int] = {}
        self._links: set[str] = set()
        self._running: dict[str, int] = {}
        self._nameless: deque[int] = deque()  # the latest record's calls without ids, which are answered in order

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
            if not event.id:
                if self._nameless and self.items[self._nameless[0]].line != line:
                    self._nameless.clear()
                self._nameless.append(len(self.items))
            self.items.append(msgspec.structs.replace(event, line=line))

    def _settle(self, result: ToolResult, line: int) -> None:
        index = self._nameless.popleft() if self._nameless and not result.id else self._calls.get(result.id)
        if index is None or not isinstance(call := self.items[index], ToolCall):
            return
        output = result.output
        handle = _HANDLE.search(str(call.input)) if call.kind == "other" and call.name in _FETCHES_OUTPUT else None
        if handle and handle[1] + handle[2] in self._running:
            index = self._running[handle[1] + handle[2]]
            call = cast(ToolCall, self.items[index])
            output = f"{call.output}\n{output}"
        if call.kind == "shell" and (running := _STILL_RUNNING.search(result.output[:400])):
            self._running["".join(filter(None, running.groups()))] = index
        ok = call.ok if result.ok is None else result.ok
        self.items[index] = msgspec.structs.replace(call, ok=ok, output=_shortened(output) or call.output)
        opened = ok is not False and _OPENS_PULL_REQUEST.search(call.command or call.name)
        if opened and (url := _PULL_REQUEST_URL.search(result.output)):
            self.add(PullRequest(url[0]), line)


def read_activity(
    path: str, on_damage: Callable[[Damage], None] = lambda damage: None, session: str | None = None
) -> Iterator[Activity]:
    """Everything in the transcript at `path`, by line, and not redacted. Raises OSError.

    Tool output over 20,000 characters keeps its start and its end. Of a database, it reads `session` or the latest.
    """
    timeline = Timeline()
    turns: list[Turn] = []
    for batch in read_batches(path, Options(final=True, on_event=timeline.add, session=session)):
        turns += batch.turns
        for damage in batch.damage:
            on_damage(damage)
    items = sorted([*timeline.items, *without_replays(turns)], key=lambda item: item.line)
    return (next(same) for _, same in groupby(items, lambda item: item.text if type(item) is AgentText else id(item)))


def read_session(
    paths: Iterable[str], on_damage: Callable[[Damage], None] = lambda damage: None, session: str | None = None
) -> list[Activity]:
    """As `read_activity`, for a session that goes on over several files. What a later file replays comes once.

    A subagent's edits and commands follow the call that started it.
    """
    items: list[Activity] = []
    for path in originals_first(paths):
        earlier = {_identity(item) for item in items} - {""}
        subagents = _subagent_files(path)
        for item in read_activity(path, on_damage, session):
            if _identity(item) not in earlier:
                items.append(item)
                if isinstance(item, ToolCall) and item.id in subagents:
                    calls = (it for it in read_activity(subagents[item.id], on_damage) if isinstance(it, ToolCall))
                    items += (call for call in calls if call.kind in ("edit", "shell"))
    return items


def _subagent_files(path: str) -> dict[str, str]:
    """Claude Code's transcripts of a session's subagents, by the id of the call that started each."""
    files = {}
    for note in Path(path.removesuffix(".jsonl"), "subagents").glob("*.meta.json"):
        transcript = str(note).removesuffix(".meta.json") + ".jsonl"
        if note.is_file() and os.path.isfile(transcript):
            files[as_text(as_dict(parse(note.read_text("utf-8", "replace"))).get("toolUseId"))] = transcript
    return files


def _identity(item: Activity) -> str:
    if isinstance(item, Turn):
        return item.replay_key or item.id
    return item.id if isinstance(item, ToolCall) else item.text if isinstance(item, AgentText) else item.url


def _shortened(output: str) -> str:
    """Cuts at spaces, because a secret cut in two would get past redaction."""
    if len(output) <= _LONGEST_OUTPUT:
        return output
    half = _LONGEST_OUTPUT // 2
    return f"{output[:half].rpartition(' ')[0]}\n[…]\n{output[-half:].partition(' ')[2]}"
