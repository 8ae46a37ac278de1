"""Antigravity: the editor, the app and the `agy` command."""

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import RecordPlace
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, succeeded, tool_call
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_text, dicts_in, parse
from goodcall.transcripts.source import read_small_file
from goodcall.transcripts.wrappers import Typed, between, joined, typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("write_to_file", "replace_file_content", "multi_replace_file_content"), "edit"),
    **dict.fromkeys(("grep_search", "find_by_name", "search_web"), "search"),
    "run_command": "shell",
    "view_file": "read",
    "ask_question": "question",
    "invoke_subagent": "delegate",
}
_LOGS = "/.system_generated/logs/"
_LOG_NAMES = ("transcript_full.jsonl", "transcript.jsonl", "overview.txt")  # the same steps; the fullest first
_COMMENTS = "Comments on artifact URI:"
_COMMENT_PART = re.compile(
    rf'^(?=Selection:\r?\n>|Comment: "|{_COMMENTS}|The user has \w+ this document)', re.MULTILINE
)


class _Step(msgspec.Struct, gc=False):
    type: str = ""
    source: str = ""
    step_index: int | None = None
    created_at: str | None = None
    content: Raw = ABSENT
    tool_calls: Raw = ABSENT


class AntigravityReader(Reader[_Step]):
    host = "antigravity"
    known_types = frozenset({"USER_INPUT", "PLANNER_RESPONSE"})
    decoder = msgspec.json.Decoder(_Step)

    @staticmethod
    def recognizes(record: Json) -> bool:
        return "step_index" in record and "source" in record

    @staticmethod
    def ignores(path: str) -> bool:
        conversation, is_log, name = path.rpartition(_LOGS)
        if not is_log:
            return "/.gemini/antigravity" in path and "/brain/" in path  # the agent's own working files
        if name not in _LOG_NAMES:
            return True
        return any(os.path.exists(conversation + _LOGS + fuller) for fuller in _LOG_NAMES[: _LOG_NAMES.index(name)])

    def take(self, record: _Step, place: RecordPlace) -> None:
        context = self.context
        if context.session is None:
            conversation = self.path.rpartition(_LOGS)[0] or os.path.splitext(self.path)[0]
            context.session = os.path.basename(conversation)
            context.automated = record.type == "SYSTEM_MESSAGE" and not record.step_index  # a subagent's task
        if record.type == "USER_INPUT" and record.source == "USER_EXPLICIT":
            self._take_input(record, place[2])
        elif record.type == "PLANNER_RESPONSE":
            if parse(record.content):
                self.note_words(place)
            for call in dicts_in(parse(record.tool_calls)):
                self.note_action(place)
                context.cwd = context.cwd or as_text(_arguments(call).get("Cwd")) or None

    def events(self, record: Json) -> Iterator[Event]:
        if record.get("type") == "PLANNER_RESPONSE":
            yield AgentText(as_text(record.get("content")))
            for call in dicts_in(record.get("tool_calls")):
                yield tool_call("", call.get("name"), _arguments(call), _TOOLS)
        elif record.get("source") == "MODEL":  # calls have no ids: an empty one stands for the latest
            output = as_text(record.get("content"))
            yield ToolResult("", False if record.get("status") == "ERROR" else succeeded(output), output)

    def _take_input(self, step: _Step, line: int) -> None:
        if not isinstance(content := parse(step.content), str):
            raise ShapeError("user input without text")
        self.context.cwd = self.context.cwd or self._logged_workspace()
        if typed := _typed_in(content):
            self.add_turn(typed, line, step.created_at, anchor=f"{self.context.session} {step.step_index}")
        else:
            self.note_other_prompt()

    def _logged_workspace(self) -> str | None:
        """Steps name no folder, but the prompt log beside `brain` may."""
        base, in_brain, _ = self.path.rpartition("/brain/")
        log = read_small_file(f"{base}/history.jsonl") if in_brain else None
        session = (self.context.session or "").encode(errors="replace")
        for entry in (as_dict(parse(line)) for line in (log or b"").split(b"\n") if session in line):
            workspace = as_text(entry.get("workspace"))
            if workspace and entry.get("conversationId") == self.context.session:
                return unquote(workspace.removeprefix("file://")) if workspace.startswith("file://") else workspace
        return None


def _typed_in(content: str) -> Typed | None:
    """The request, after any comments that the user wrote on a plan or another of the agent's documents."""
    request = between(content, "USER_REQUEST")
    if request is None:
        request = content.partition("<ADDITIONAL_METADATA>")[0].strip().removeprefix("<USER_REQUEST>").strip()
    earlier = typed_text(request)
    only_comments = request.startswith(_COMMENTS)
    comments = request if only_comments else content.partition("<USER_REQUEST>")[0]
    if _COMMENTS not in comments or not (only_comments or "<USER_REQUEST>" in content):
        return earlier
    written = (part.strip() for part in _COMMENT_PART.split(comments) if part.startswith('Comment: "'))
    parts = [typed_text(part.removeprefix('Comment: "').removesuffix('"'), "after_wrapper") for part in written]
    found = [part for part in (*parts, None if only_comments else earlier) if part]
    return msgspec.structs.replace(joined(found), id_text=earlier and earlier.text) if found else None


def _arguments(call: Json) -> Json:
    """The short transcript encodes each string as JSON a second time."""
    return {
        name: parse(value) or value if as_text(value).startswith('"') else value
        for name, value in as_dict(call.get("args")).items()
    }
