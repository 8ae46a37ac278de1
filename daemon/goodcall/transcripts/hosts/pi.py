"""Pi."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

import msgspec
from msgspec import Raw

from goodcall.hosts import PI_FOLDER
from goodcall.transcripts.cursor import Move, RecordPlace
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, tool_call
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_text, dicts_in, parse, text_of, utc_time
from goodcall.transcripts.side_files import side_path
from goodcall.transcripts.templates import Template, as_command_arguments, template_arguments, templates_in
from goodcall.transcripts.wrappers import Typed, typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("edit", "write"), "edit"),
    **dict.fromkeys(("grep", "find", "ls"), "search"),
    "bash": "shell",
    "read": "read",
    "subagent": "delegate",
}
_ATTACHED_FILE = re.compile(r'<file name="[^"\n]{1,1000}">')
_QUICKEST_TYPIST_SECONDS = 1
_SLOWEST_START_SECONDS = 20


class _Message(msgspec.Struct, gc=False):
    role: str
    content: Raw = ABSENT
    provider: str | None = None


class _Record(msgspec.Struct, gc=False):
    type: str
    id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    provider: str | None = None
    message: _Message | None = None


class PiReader(Reader[_Record]):
    host = "pi"
    known_types = frozenset({"session", "message"})
    decoder = msgspec.json.Decoder(_Record)

    @staticmethod
    def recognizes(record: Json) -> bool:
        return record.get("type") == "session" and "id" in record and "timestamp" in record

    def take(self, record: _Record, place: RecordPlace) -> None:
        context, message = self.context, record.message
        self.note_provider(message.provider if message else record.provider)
        if record.type == "session" and context.session is None:
            context.session, context.cwd = record.id, record.cwd
            context.started, context.starting = utc_time(record.timestamp), True
        elif record.type == "thinking_level_change" and context.starting and context.started:
            context.started = max(context.started, utc_time(record.timestamp))  # the end of its start-up, however slow
        elif record.type != "message":
            return
        elif message is None:
            raise ShapeError("no message")
        elif message.role == "user":
            self._take_prompt(record, parse(message.content), place)
        elif message.role == "assistant":
            kinds = {block.get("type") for block in dicts_in(parse(message.content))}
            if "text" in kinds:
                self.note_words(place)
            if "toolCall" in kinds:
                self.note_action(place)

    def events(self, record: Json) -> Iterator[Event]:
        message = as_dict(record.get("message")) if record.get("type") == "message" else {}
        content = message.get("content")
        if message.get("role") == "assistant":
            yield AgentText(text_of(content))
            for block in dicts_in(content):
                if block.get("type") == "toolCall":
                    yield tool_call(block.get("id"), block.get("name"), block.get("arguments"), _TOOLS)
        elif message.get("role") == "toolResult":
            yield ToolResult(as_text(message.get("toolCallId")), not message.get("isError"), text_of(content))

    def _take_prompt(self, record: _Record, content: object, place: RecordPlace) -> None:
        """Takes a prompt. Nothing marks a headless run, but its one prompt is there before anyone could type it.

        So such a prompt counts only once another follows. An add-on's subagent is told by how its prompt starts.
        """
        if not isinstance(content, str | list):
            raise ShapeError("a user message without content")
        context, text, ts = self.context, text_of(content), utc_time(record.timestamp)
        if context.starting and context.started and ts >= context.started:  # earlier ones are a fork's copies
            context.starting = False
            waited = (datetime.fromisoformat(ts) - datetime.fromisoformat(context.started)).total_seconds()
            context.automated = text.startswith("Task: ") and waited < _SLOWEST_START_SECONDS
            if 0 < waited < _QUICKEST_TYPIST_SECONDS:
                context.held = place
                self.note_other_prompt()
                return
        if held := context.held:
            first, context.held = self.record_at(held), None
            words, at = text_of(as_dict(first.get("message")).get("content")), utc_time(first.get("timestamp"))
            self.add_turn(self._typed(words), held[2], at, identity=f"{at}\0{words}", move=Move())
        self.add_prompt(self._typed(text), place[2], ts, identity=f"{ts}\0{text}")

    def _typed(self, text: str) -> Typed | None:
        text = text.strip()
        if _ATTACHED_FILE.match(text):
            return typed_text(text.rpartition("</file>")[2], "after_wrapper")
        if text.startswith("<skill "):
            return as_command_arguments(text.rpartition("</skill>")[2])
        arguments = template_arguments(text, self._templates)
        return typed_text(text) if arguments is None else as_command_arguments(arguments)

    @cached_property
    def _templates(self) -> list[Template]:
        in_project = self.context.cwd and os.path.join(self.context.cwd, ".pi", "prompts")
        return templates_in([side_path(f"{PI_FOLDER}/prompts", self.path, "/.pi/agent/"), in_project])
