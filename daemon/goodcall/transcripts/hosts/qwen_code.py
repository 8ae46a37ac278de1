"""Qwen Code."""

import hashlib
import os
from collections.abc import Iterator
from functools import cached_property

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import RecordPlace
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, succeeded, tool_call
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.hosts.gemini_cli import logged_prompts
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_text, dicts_in, parse
from goodcall.transcripts.source import read_small_file
from goodcall.transcripts.wrappers import typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("write_file", "edit", "replace"), "edit"),
    **dict.fromkeys(("grep_search", "glob", "web_search", "web_fetch"), "search"),
    **dict.fromkeys(("task", "agent"), "delegate"),
    "run_shell_command": "shell",
    "read_file": "read",
    "todo_write": "todo",
    "exit_plan_mode": "plan",
    "ask_user_question": "question",
}


class _Message(msgspec.Struct, gc=False):
    parts: Raw = ABSENT


class _Record(msgspec.Struct, gc=False, rename="camel"):
    type: str = ""
    provenance: str | None = None
    session_id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    is_sidechain: bool | None = None
    message: _Message | None = None
    system_payload: Raw = ABSENT
    tool_call_result: Raw = ABSENT


class QwenCodeReader(Reader[_Record]):
    host = "qwen-code"
    known_types = frozenset({"user", "assistant"})
    decoder = msgspec.json.Decoder(_Record)

    @staticmethod
    def recognizes(record: Json) -> bool:
        """The envelope is Claude Code's, but the body is not."""
        has_body = "parts" in as_dict(record.get("message")) or "systemPayload" in record
        return has_body and "sessionId" in record and "uuid" in record

    def take(self, record: _Record, place: RecordPlace) -> None:
        context = self.context
        if record.is_sidechain:
            return
        context.session = record.session_id or context.session
        if record.cwd:
            context.cwd, context.branch = record.cwd, record.git_branch or None
        if record.type == "user":
            self._take_prompt(record, place[2])
        elif record.type == "assistant" and record.message:
            parts = dicts_in(parse(record.message.parts))
            if any("text" in part for part in parts):
                self.note_words(place)
            if any("functionCall" in part for part in parts):
                self.note_action(place)
                context.question = place
        elif record.type == "tool_result" and context.question:
            for answer in self._typed_answers(as_dict(parse(record.tool_call_result)), context.question):
                self.add_turn(typed_text(answer, "question_answer"), place[2], record.timestamp)

    def events(self, record: Json) -> Iterator[Event]:
        parts = [] if record.get("isSidechain") else dicts_in(as_dict(record.get("message")).get("parts"))
        for part in parts if record.get("type") != "user" else ():
            if call := as_dict(part.get("functionCall")):
                yield tool_call(call.get("id"), call.get("name"), call.get("args"), _TOOLS)
            elif result := as_dict(part.get("functionResponse")):
                response = as_dict(result.get("response"))
                output = as_text(response.get("output") or response.get("error"))
                ok = "error" not in response and succeeded(output) is not False
                yield ToolResult(as_text(result.get("id")), ok, output)
            elif record.get("type") == "assistant" and not part.get("thought"):
                yield AgentText(as_text(part.get("text")))

    def _take_prompt(self, record: _Record, line: int) -> None:
        if record.message is None:
            raise ShapeError("no message")
        shown = as_text(as_dict(parse(record.system_payload)).get("displayText"))
        # Later parts are files and hook text. In older files, the editor's context may come first.
        texts = [shown] if shown else [as_text(part.get("text")) for part in dicts_in(parse(record.message.parts))]
        own = next((text for text in texts if not _is_only_context(text)), "")
        logged = self._logged_prompts
        is_person = record.provenance in (None, "real_user") and (logged is None or self.context.session in logged)
        self.add_prompt(typed_text(own) if is_person else None, line, record.timestamp)

    def _typed_answers(self, result: Json, call: RecordPlace) -> list[str]:
        """An option that the user picked is in the agent's words."""
        if not (answers := dicts_in(as_dict(result.get("resultDisplay")).get("answers"))):
            return []
        asked = "\n".join(getattr(event, "text", "") for event in self.events(self.record_at(call))).split("\n")
        typed = (as_text(answer.get("answer")) for answer in answers)
        return [
            text
            for text in typed
            if not any(all(f"- {it}" in asked for it in way) for way in ([text], text.split(", ")))
        ]

    @cached_property
    def _logged_prompts(self) -> set[str] | None:
        """A headless run has no marker: it is only missing from the project's log of typed prompts."""
        project = hashlib.sha256((self.context.cwd or "").encode(errors="replace")).hexdigest()
        log = os.path.join(self.path.rpartition("/projects/")[0], "tmp", project, "logs.json")
        return logged_prompts(read_small_file(log)) if "/projects/" in self.path else None


def _is_only_context(text: str) -> bool:
    return text.strip().startswith("<system-reminder>") and text.strip().endswith("</system-reminder>")
