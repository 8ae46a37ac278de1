"""Gemini CLI."""

import os
from collections.abc import Iterator
from functools import cached_property

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import RecordPlace
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, option_labels, succeeded, tool_call
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_text, dicts_in, parse, text_of
from goodcall.transcripts.source import read_small_file
from goodcall.transcripts.wrappers import Typed, typed_answer, typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("write_file", "replace"), "edit"),
    **dict.fromkeys(("grep_search", "search_file_content", "glob", "google_web_search", "web_fetch"), "search"),
    "run_shell_command": "shell",
    "read_file": "read",
    "write_todos": "todo",
    "exit_plan_mode": "plan",
    "ask_user": "question",
    "invoke_agent": "delegate",
}


class _Record(msgspec.Struct, gc=False, rename="camel"):
    session_id: str | None = None
    kind: str | None = None
    id: str | None = None
    type: str = ""
    timestamp: str | None = None
    content: Raw = ABSENT
    display_content: Raw = ABSENT
    tool_calls: Raw = ABSENT
    changes: dict[str, Raw] | None = msgspec.field(default=None, name="$set")
    patch: Raw = msgspec.field(default=ABSENT, name="$patch")


class GeminiCliReader(Reader[_Record]):
    host = "gemini-cli"
    known_types = frozenset({"user", "gemini"})
    decoder = msgspec.json.Decoder(_Record)

    @staticmethod
    def recognizes(record: Json) -> bool:
        return ("sessionId" in record and "projectHash" in record) or "$set" in record

    @staticmethod
    def ignores(path: str) -> bool:
        """Subagents write to a folder under `chats`, and tools leave their output beside it."""
        parts = path.split(os.sep)
        in_subfolder = parts[-3:-2] == ["chats"] and parts[-5:-4] == ["tmp"]
        return in_subfolder or ("/.gemini/tmp/" in path and parts[-2] != "chats")

    def take(self, record: _Record, place: RecordPlace) -> None:
        context = self.context
        if record.changes is not None or record.patch:
            # Compaction sets the session id, then writes its summary and the kept messages as if they were new.
            context.replaying = "sessionId" in (record.changes or ())
        elif record.session_id and context.session is None:
            context.session, context.automated = record.session_id, record.kind == "subagent"
            context.cwd = os.fsdecode(self._project_file(".project_root") or b"").strip() or None
        elif record.type == "gemini" and not context.replaying:
            self._take_reply(record, place)
        elif record.type == "user":
            self._take_user_role(record, place[2])

    def events(self, record: Json) -> Iterator[Event]:
        if record.get("type") != "gemini" or isinstance(record.get("content"), list):  # compaction's copies are lists
            return
        yield AgentText(as_text(record.get("content")))
        for call in dicts_in(record.get("toolCalls")):
            yield tool_call(call.get("id"), call.get("name"), call.get("args"), _TOOLS)
            if call.get("status") in ("success", "error", "cancelled"):
                output = _output(call)
                ok = call["status"] == "success" and succeeded(output) is not False
                yield ToolResult(as_text(call.get("id")), ok, output)

    def _take_reply(self, record: _Record, place: RecordPlace) -> None:
        # The message is written again as its calls go on. Once the user has answered one, its words are old.
        if record.id is None or record.id != self.context.exchange:
            if parse(record.content):
                self.note_words(place)
            if record.tool_calls:
                self.note_action(place)
        calls = bytes(record.tool_calls)
        for call in dicts_in(parse(calls)) if b'"ask_user"' in calls or b'"exit_plan_mode"' in calls else ():
            for typed in filter(None, _typed_responses(call)):
                self.context.exchange = record.id
                stamp = as_text(call.get("timestamp")) or record.timestamp
                self.add_turn(typed, place[2], stamp, anchor=f"{self.context.session} {record.id} {call.get('id')}")

    def _take_user_role(self, record: _Record, line: int) -> None:
        content = parse(record.display_content) or parse(record.content)
        if not isinstance(content, str | list):
            raise ShapeError("a user message without content")
        if self.context.replaying or any("functionResponse" in part for part in dicts_in(content)):
            return
        typed = typed_text(text_of(content).partition("\n--- Content from referenced files ---")[0])
        if typed and self._is_interactive(typed.text):
            self.add_turn(typed, line, record.timestamp, anchor=record.id and f"{self.context.session} {record.id}")
        else:
            self.note_other_prompt()

    def _is_interactive(self, text: str) -> bool:
        """A headless run has no marker: it is only missing from the log of typed prompts."""
        if self._typed_prompts is None:
            return True
        return self.context.session in self._typed_prompts or text in self._typed_prompts

    @cached_property
    def _typed_prompts(self) -> set[str] | None:
        return logged_prompts(self._project_file("logs.json"))

    def _project_file(self, name: str) -> bytes | None:
        return read_small_file(os.path.join(os.path.dirname(os.path.dirname(self.path)), name))


def _typed_responses(call: Json) -> Iterator[Typed | None]:
    """The user's reason for rejecting a plan, or their own words in answer to questions."""
    output = _output(call)
    if call.get("name") == "exit_plan_mode":
        feedback = output.partition("Plan rejected. User feedback:")[2]
        yield typed_text(feedback.partition("\n\nThe plan is stored at:")[0], "plan_rejection")
    elif call.get("name") == "ask_user":
        offered = option_labels(call.get("args")) | {"Yes", "No"}  # a yes-or-no question lists no options
        questions = dicts_in(as_dict(call.get("args")).get("questions"))
        several = {str(number) for number, question in enumerate(questions) if question.get("multiSelect")}
        for number, answer in as_dict(as_dict(parse(output)).get("answers")).items():
            yield typed_answer(as_text(answer), offered, takes_several=number in several)


def logged_prompts(data: bytes | None) -> set[str] | None:
    """The sessions and the prompts in a project's log of what was typed, or None if there is none to go by."""
    log = parse(data or b"")
    if not isinstance(log, list):
        return None
    return {as_text(entry.get(field)).strip() for entry in dicts_in(log) for field in ("sessionId", "message")}


def _output(call: Json) -> str:
    responses = (
        as_dict(as_dict(part.get("functionResponse")).get("response")) for part in dicts_in(call.get("result"))
    )
    return "\n".join(as_text(response.get("output") or response.get("error")) for response in responses)
