"""GitHub Copilot CLI. A rewind replaces its file, which is then read again from the start."""

import os
import re
import time
from collections.abc import Iterator

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import RecordPlace
from goodcall.transcripts.events import AgentText, Event, ToolCall, ToolKind, ToolResult, succeeded, tool_call
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_list, as_text, dicts_in, parse, utc_time
from goodcall.transcripts.templates import as_command_arguments
from goodcall.transcripts.wrappers import typed_text
from goodcall.turn import Via

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("edit", "create", "str_replace", "str_replace_editor", "apply_patch"), "edit"),
    **dict.fromkeys(("bash", "powershell"), "shell"),
    **dict.fromkeys(("grep", "rg", "glob", "web_fetch", "web_search"), "search"),
    "view": "read",
    "update_todo": "todo",
    "exit_plan_mode": "plan",
    "ask_user": "question",
    "task": "delegate",
}
_CLOCK = re.compile(r"<current_datetime>[^<>]{0,80}</current_datetime>")
_HEADLESS = "running in non-interactive mode"
_ANSWERED, _REJECTED = "User responded: ", "The user rejected this tool call. User feedback: "
_TYPED_RESULT = re.compile(f'"(?:{_ANSWERED}|{re.escape(_REJECTED)})'.encode())
_HOLD_SECONDS = 3
_BEFORE_SYSTEM_MESSAGE = ("hook.", "model.", "session.", "skill.", "assistant.turn_start")


class _Record(msgspec.Struct, gc=False, rename="camel"):
    type: str
    data: Raw = ABSENT
    agent_id: str | None = None
    timestamp: str | None = None


class CopilotCliReader(Reader[_Record]):
    host = "copilot-cli"
    known_types = frozenset({"session.start", "user.message", "assistant.message", "tool.execution_start"})
    decoder = msgspec.json.Decoder(_Record)

    @staticmethod
    def recognizes(record: Json) -> bool:
        return "data" in record and as_text(record.get("type")) in CopilotCliReader.known_types

    @staticmethod
    def ignores(path: str) -> bool:
        """The agent keeps its own working files in a session's folder."""
        _, inside, rest = path.rpartition("/.copilot/session-state/")
        return bool(inside) and rest.partition("/")[2] not in ("", "events.jsonl")

    def take(self, record: _Record, place: RecordPlace) -> None:
        kind, context = record.type, self.context
        if record.agent_id:
            return
        if kind == "system.message" and context.starting:
            context.automated = _HEADLESS in as_text(as_dict(parse(record.data)).get("content"))
            context.starting = False
        if context.held and (kind == "session.resume" or not kind.startswith(_BEFORE_SYSTEM_MESSAGE)):
            self._release()
        if kind in ("session.start", "session.resume", "session.context_changed"):
            self._take_start(kind, as_dict(parse(record.data)))
        elif kind == "user.message":
            self._take_prompt(record, place)
        elif kind == "assistant.message":
            context.starting = False
            self.note_words(place)
        elif kind == "tool.execution_start":
            self.note_action(place)
            context.question = place
        elif kind == "tool.execution_complete" and context.question and _TYPED_RESULT.search(record.data):
            self._take_result(as_dict(parse(record.data)), context.question, record.timestamp, place[2])
        elif kind == "session.model_change":
            self.note_provider(as_text(as_dict(parse(record.data)).get("providerId")))
        elif kind in ("permission.completed", "human_response.recorded", "session.compaction_complete"):
            self._take_answer(record, place[2])

    def reach_end(self, final: bool) -> None:
        if self.context.held and (final or abs(time.time() - os.path.getmtime(self.path)) > _HOLD_SECONDS):
            self._release()

    def events(self, record: Json) -> Iterator[Event]:
        kind, data = record.get("type"), as_dict(record.get("data"))
        if record.get("agentId") or data.get("parentToolCallId"):
            return
        if kind == "assistant.message":
            yield AgentText(as_text(data.get("content")))
        elif kind == "tool.execution_start" and data.get("toolName") != "report_intent":
            yield _call(data)
        elif kind == "tool.execution_complete":
            output = as_dict(data.get("result")).get("content") or as_dict(data.get("error")).get("message")
            failed = as_dict(data.get("shellExecution")).get("exitCode") or succeeded(as_text(output)[-80:]) is False
            yield ToolResult(as_text(data.get("toolCallId")), bool(data.get("success")) and not failed, as_text(output))

    def _take_start(self, kind: str, data: Json) -> None:
        context, where = self.context, data if kind == "session.context_changed" else as_dict(data.get("context"))
        context.session = context.session or as_text(data.get("sessionId")) or None
        self.note_provider(as_text(data.get("providerId")))
        context.starting |= kind != "session.context_changed"
        if cwd := as_text(where.get("cwd")):
            repository, server = as_text(where.get("repository")), as_text(where.get("repositoryHost")) or "github.com"
            context.cwd, context.branch = cwd, as_text(where.get("branch")) or None
            context.remote = f"https://{server}/{repository}" if repository else None

    def _take_prompt(self, record: _Record, place: RecordPlace) -> None:
        data = as_dict(parse(record.data))
        if not isinstance(data.get("content"), str):
            raise ShapeError("a user message without text")
        utc_time(record.timestamp)
        if self.context.starting:  # only the system message, which follows, tells whether a person is there
            self.context.held = place
        else:
            self._add_prompt(data, record.timestamp, place[2])

    def _release(self) -> None:
        if place := self.context.held:
            self.context.held, self.context.starting = None, False
            record = self.record_at(place)
            self._add_prompt(as_dict(record.get("data")), record.get("timestamp"), place[2])

    def _add_prompt(self, data: Json, stamp: str | None, line: int) -> None:
        by_machine = data.get("source") not in (None, "", "user") or data.get("isAutopilotContinuation")
        self.add_prompt(None if by_machine else typed_text(_CLOCK.sub("", as_text(data.get("content")))), line, stamp)

    def _take_answer(self, record: _Record, line: int) -> None:
        data = as_dict(parse(record.data))
        self.context.exchange = as_text(data.get("toolCallId")) or self.context.exchange
        if record.type == "session.compaction_complete":
            self.add_turn(as_command_arguments(as_text(data.get("customInstructions"))), line, record.timestamp)
        elif record.type == "permission.completed":
            result = as_dict(data.get("result"))
            via: Via = "approval_note" if as_text(result.get("kind")).startswith("approved") else "tool_rejection"
            self.add_turn(typed_text(as_text(result.get("feedback")), via), line, record.timestamp)
        elif data.get("actor") in (None, "human_response"):  # autopilot answers questions itself
            response = as_dict(data.get("response"))
            self.add_turn(typed_text(as_text(response.get("feedback")), "plan_rejection"), line, record.timestamp)
            for answer in _typed_answers(response):
                self.add_turn(typed_text(answer, "question_answer"), line, record.timestamp)

    def _take_result(self, data: Json, call: RecordPlace, stamp: str | None, line: int) -> None:
        """Takes an answer, or a rejection's reason, that an older release keeps only in the call's result."""
        asked = as_dict(self.record_at(call).get("data"))
        if data.get("toolCallId") == self.context.exchange:  # it had a record of its own
            return
        answer, error = (
            as_text(as_dict(data.get("result")).get("content")),
            as_text(as_dict(data.get("error")).get("message")),
        )
        arguments = as_dict(asked.get("arguments"))
        is_question = asked.get("toolName") == "ask_user" and asked.get("toolCallId") == data.get("toolCallId")
        if error.startswith(_REJECTED):
            self.add_turn(typed_text(error.removeprefix(_REJECTED), "tool_rejection"), line, stamp)
        elif is_question and answer.startswith(_ANSWERED) and "requestedSchema" not in arguments:
            for typed in _typed_answers(arguments | {"answer": answer.removeprefix(_ANSWERED)}):
                self.add_turn(typed_text(typed, "question_answer"), line, stamp)


def _call(data: Json) -> ToolCall:
    arguments = data.get("arguments")
    named = {"patchText": arguments} if isinstance(arguments, str) else as_dict(arguments)
    name = "view" if named.get("command") == "view" else data.get("toolName")
    return tool_call(data.get("toolCallId"), name, named, _TOOLS)


def _typed_answers(response: Json) -> Iterator[str]:
    """An option that the user picked is in the agent's words."""
    content = response.get("content") or response.get("answer")
    fields = as_dict(as_dict(response.get("requestedSchema")).get("properties"))
    for name, answer in content.items() if isinstance(content, dict) else [("", content)]:
        field = as_dict(fields.get(name))
        choices = as_dict(field.get("items")) or field
        offered = [field.get("default"), *as_list(choices.get("enum")), *as_list(response.get("choices"))]
        offered += (option.get("const") for option in dicts_in(choices.get("oneOf") or choices.get("anyOf")))
        yield from (as_text(item) for item in as_list(answer) or [answer] if item not in offered)
