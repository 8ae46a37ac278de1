"""Codex: the terminal client, the editor extension and the desktop app."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import RecordPlace
from goodcall.transcripts.events import (
    PATCHED_FILE,
    AgentText,
    Event,
    ToolCall,
    ToolKind,
    ToolResult,
    option_labels,
    succeeded,
    tool_call,
)
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.hosts.codex_messages import typed_in
from goodcall.transcripts.hosts.codex_prompts import Template, templates_for
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_list, as_text, parse, text_of, utc_time
from goodcall.transcripts.wrappers import Typed, typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("exec_command", "shell", "shell_command"), "shell"),
    "apply_patch": "edit",
    "update_plan": "todo",
    **dict.fromkeys(("request_user_input", "request_user_input_async"), "question"),
    "spawn_agent": "delegate",
}
_CALLS = ("function_call", "custom_tool_call")
_IMPORTED = "external-import-"  # how the ids of turns start that were copied from another agent's session
_FLAT_HEADER = frozenset({"id", "timestamp", "instructions", "git", "cwd"})
_FLAT_FOLDER = re.compile(r"<cwd>([^<\n]{1,4096})</cwd>|Current working directory: ([^\n]{1,4096})")
_OPEN_QUESTIONS = 8
_SCRIPTED_COMMAND = re.compile(r"""\bcmd"?: ?("(?>[^"\\]|\\.){0,20000}+")""")


class _Item(msgspec.Struct, gc=False):
    type: str = ""
    content: Raw = ABSENT


class _ThreadSettings(msgspec.Struct, gc=False):
    model_provider_id: str | None = None


class _Payload(msgspec.Struct, gc=False):
    type: str = ""
    role: str | None = None
    name: str | None = None
    turn_id: str | None = None
    cwd: str | None = None
    message: Raw = ABSENT
    item: _Item | None = None
    thread_settings: _ThreadSettings | None = None


class _Record(msgspec.Struct, gc=False):
    type: str = ""
    payload: _Payload | None = None
    timestamp: str | None = None


class CodexReader(Reader[_Record]):
    host = "codex"
    known_types = frozenset({"session_meta", "turn_context", "event_msg", "response_item"})
    decoder = msgspec.json.Decoder(_Record)

    @staticmethod
    def recognizes(record: Json) -> bool:
        return _is_flat_header(record) or (
            "payload" in record and as_text(record.get("type")) in CodexReader.known_types
        )

    def take(self, record: _Record, place: RecordPlace) -> None:
        payload, context = record.payload, self.context
        if payload is None:
            self._take_flat(record.type, place)
            return
        context.exchange = payload.turn_id or context.exchange
        if record.type == "response_item":
            self._take_model_item(payload, record.timestamp, place)
        elif record.type == "event_msg":
            self._take_event(payload, record.timestamp, place)
        elif record.type == "turn_context":
            context.cwd = payload.cwd or context.cwd
        elif record.type == "session_meta" and context.session is None:  # later ones are copies of a parent's
            self._take_identity(as_dict(self.record_at(place).get("payload")))

    def events(self, record: Json) -> Iterator[Event]:
        payload = as_dict(record.get("payload", record))
        kind, item = payload.get("type"), as_dict(payload.get("item"))
        if kind == "message" and payload.get("role") == "assistant":
            yield AgentText(text_of(payload.get("content")))
        elif kind == "agent_message" and record.get("type") == "event_msg":
            yield AgentText(as_text(payload.get("message")))
        elif item.get("type") == "AgentMessage":
            yield AgentText(text_of(item.get("content")))
        elif kind in _CALLS:
            yield _call(payload)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            output = text_of(payload.get("output"))
            yield ToolResult(as_text(payload.get("call_id")), succeeded(output), output)
        elif kind == "exec_command_end":
            output = as_text(payload.get("aggregated_output"))
            yield ToolResult(as_text(payload.get("call_id")), payload.get("exit_code") == 0, output)

    def _take_identity(self, meta: Json) -> None:
        context, git, source = self.context, as_dict(meta.get("git")), meta.get("source")
        context.session, context.cwd = as_text(meta.get("id")) or None, as_text(meta.get("cwd")) or None
        context.branch, context.remote = as_text(git.get("branch")) or None, as_text(git.get("repository_url")) or None
        self.note_provider(as_text(meta.get("model_provider")))
        context.automated = (
            isinstance(source, dict)
            or source in ("exec", "mcp")
            or meta.get("originator") == "codex_exec"
            or meta.get("thread_source") in ("subagent", "automation")
        )

    def _take_flat(self, kind: str, place: RecordPlace) -> None:
        """Rollouts of mid-2025 are the model's items with no wrapper, after a header that holds their only time."""
        context, record = self.context, self.record_at(place)
        if kind in self.known_types:
            raise ShapeError("no payload")
        if context.session is None and _is_flat_header(record):
            context.started = utc_time(as_text(record["timestamp"]))
            self._take_identity(record)
        elif context.started and kind in _CALLS:
            self.note_action(place)
        elif context.started and record.get("role") == "assistant":
            self.note_words(place)
        elif context.started and record.get("role") == "user":
            text = text_of(record.get("content"))
            if text.startswith("<environment_context>") and (folder := _FLAT_FOLDER.search(text)):
                context.cwd = folder[1] or folder[2]
            # A millisecond a line keeps the turns in order, and gives the same words said twice an id each.
            time = datetime.fromisoformat(context.started) + timedelta(milliseconds=place[2])
            self._take_message(text, time.isoformat(), place)

    def _take_model_item(self, payload: _Payload, stamp: str | None, place: RecordPlace) -> None:
        if payload.type in _CALLS:
            self.note_action(place)
            self.context.question = place if payload.name == "request_user_input" else None
            if payload.name == "request_user_input_async":
                self.context.open_questions = [*self.context.open_questions, place][-_OPEN_QUESTIONS:]
        elif payload.role == "assistant":
            self.note_words(place)
        elif payload.type == "function_call_output" and self.context.question:
            call, result = (as_dict(self.record_at(at).get("payload")) for at in (self.context.question, place))
            for answer in _typed_answers(call, result):
                self._add(stamp, typed_text(answer, "question_answer"), place)

    def _take_event(self, payload: _Payload, stamp: str | None, place: RecordPlace) -> None:
        item = payload.item if payload.type == "item_completed" else None
        if payload.type == "user_message" or (item and item.type == "UserMessage"):
            content = parse(item.content if item else payload.message)
            if not isinstance(content, str | list):
                raise ShapeError("a user message without text")
            self._take_message(text_of(content), stamp, place)
        elif payload.type == "agent_message" or (item and item.type == "AgentMessage"):
            self.note_words(place)
        elif payload.thread_settings:
            self.note_provider(payload.thread_settings.model_provider_id)

    def _take_message(self, message: str, stamp: str | None, place: RecordPlace) -> None:
        is_imported = (self.context.exchange or "").startswith(_IMPORTED)  # it counts where it was typed
        turns = [] if is_imported else typed_in(message, self._offered_options, lambda: self._templates)
        for typed in turns:
            self._add(stamp, typed, place)
        if not turns:
            self.note_other_prompt()

    def _offered_options(self) -> set[str]:
        calls = (as_dict(self.record_at(place).get("payload")) for place in self.context.open_questions)
        return {label for call in calls for label in option_labels(parse(as_text(call.get("arguments"))))}

    @cached_property
    def _templates(self) -> list[Template]:
        return templates_for(self.path, self.context.cwd)

    def _add(self, stamp: str | None, typed: Typed | None, place: RecordPlace) -> None:
        # Older forks replay their parent with new times, but keep its turn ids.
        exchange = self.context.exchange
        is_unique = exchange is not None and len(exchange) >= 32  # some clients count turns from 0 in each session
        self.add_turn(typed, place[2], stamp, anchor=exchange if is_unique else None)


def _is_flat_header(record: Json) -> bool:
    return {"id", "timestamp"} <= record.keys() <= _FLAT_HEADER


def _typed_answers(call: Json, result: Json) -> Iterator[str]:
    if call.get("call_id") != result.get("call_id"):
        return
    labels = option_labels(parse(as_text(call.get("arguments"))))
    for reply in as_dict(as_dict(parse(text_of(result.get("output")))).get("answers")).values():
        for answer in map(as_text, as_list(as_dict(reply).get("answers"))):
            if answer not in labels and answer != "None of the above":
                yield answer.removeprefix("user_note:")


def _call(payload: Json) -> ToolCall:
    script = as_text(payload.get("input"))
    arguments = {"input": script} if script else parse(as_text(payload.get("arguments")))
    name, namespace = as_text(payload.get("name")), as_text(payload.get("namespace"))
    if namespace.startswith("mcp__"):  # as earlier versions spell it
        name = f"{namespace.rstrip('_')}__{name}"
    call = tool_call(payload.get("call_id"), name, arguments, _TOOLS)
    if paths := PATCHED_FILE.findall(as_text(call.input.get("input")) or call.command):
        return msgspec.structs.replace(call, kind="edit", paths=tuple(dict.fromkeys(paths)), command="")
    if call.name == "exec" and (commands := _SCRIPTED_COMMAND.findall(script)):  # JavaScript that calls the tools
        return msgspec.structs.replace(call, kind="shell", command="\n".join(as_text(parse(c)) for c in commands))
    return call
