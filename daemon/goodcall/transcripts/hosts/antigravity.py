"""Antigravity: the editor, the app and the `agy` command."""

import os
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import Place
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, succeeded, tool_call
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_text, dicts_in, parse
from goodcall.transcripts.source import read_small_file
from goodcall.transcripts.wrappers import between, typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("write_to_file", "replace_file_content", "multi_replace_file_content"), "edit"),
    **dict.fromkeys(("grep_search", "find_by_name", "search_web"), "search"),
    "run_command": "shell",
    "view_file": "read",
    "ask_question": "question",
    "invoke_subagent": "delegate",
}
_LOGS = "/.system_generated/logs/"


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
    def folders(home: str, environ: Mapping[str, str]) -> list[str]:
        # The last is where plugins ported from Claude Code expect transcripts. Their content tells their format.
        places = ("antigravity/brain", "antigravity-ide/brain", "antigravity-cli/brain", "antigravity/transcripts")
        return [os.path.join(home, ".gemini", place) for place in places]

    @staticmethod
    def recognizes(record: Json) -> bool:
        return "step_index" in record and "source" in record

    @staticmethod
    def ignores(path: str) -> bool:
        conversation, is_log, name = path.rpartition(_LOGS)
        if not is_log:
            return "/.gemini/antigravity" in path and "/brain/" in path  # the agent's own working files
        if name == "transcript.jsonl":
            return os.path.exists(f"{conversation}{_LOGS}transcript_full.jsonl")
        return name != "transcript_full.jsonl"

    def take(self, record: _Step, place: Place) -> None:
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
        request = between(content, "USER_REQUEST")
        if request is None:
            request = content.partition("<ADDITIONAL_METADATA>")[0].strip().removeprefix("<USER_REQUEST>")
        self.context.cwd = self.context.cwd or self._logged_workspace()
        self.add_turn(typed_text(request), line, step.created_at, anchor=f"{self.context.session} {step.step_index}")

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


def _arguments(call: Json) -> Json:
    """The short transcript encodes each string as JSON a second time."""
    return {
        name: parse(value) or value if as_text(value).startswith('"') else value
        for name, value in as_dict(call.get("args")).items()
    }
