"""Cline: the CLI and the editor extension. Each keeps a session as one document, and writes it again."""

import os
import re
from collections.abc import Iterator

import msgspec

from goodcall.transcripts.conversation import Conversation, Prompt
from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.events import AgentText, Event, ToolCall, ToolKind, ToolResult, block_events, tool_call
from goodcall.transcripts.records import (
    Json,
    as_dict,
    as_list,
    as_text,
    dicts_in,
    mended,
    parse,
    text_of,
    time_from_milliseconds,
)
from goodcall.transcripts.rewritten import RewrittenFile, session_named_by
from goodcall.transcripts.side_files import read_object
from goodcall.transcripts.source import read_small_file
from goodcall.transcripts.wrappers import typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("editor", "apply_patch", "editedExistingFile", "newFileCreated", "fileDeleted"), "edit"),
    **dict.fromkeys(("run_commands", "command"), "shell"),
    **dict.fromkeys(("read_files", "readFile"), "read"),
    **dict.fromkeys(("search_codebase", "fetch_web_content", "searchFiles"), "search"),
    **dict.fromkeys(("ask_question", "followup"), "question"),
    "spawn_agent": "delegate",
}
_CLI_START = re.compile(rb'\{\s*+"version":\s*+\d++,\s*+"updated_at":\s*+"[^"]*+",\s*+"agent":')
_TOOL_ENTRIES = ("tool", "followup", "use_mcp_server")
_EXTENSION_START = re.compile(rb'\[\s*+\{\s*+"ts":\s*+\d++,\s*+"type":\s*+"(?:say|ask)"')
_USER_INPUT = re.compile(r'<user_input(?: mode="\w{1,20}")?>')


class _Cline(RewrittenFile):
    host = "cline"
    first_time = re.compile(rb'"ts":\s*+(\d{13})')


class ClineCli(_Cline):
    def is_named(self, path: str) -> bool:
        return path.endswith(".messages.json")

    def owns(self, path: str, head: bytes) -> bool:
        return self.is_named(path) or _CLI_START.match(head) is not None

    def load(self, path: str, data: bytes, cursor: Cursor) -> Conversation:
        document = as_dict(msgspec.json.decode(mended(data)))
        about = read_object(f"{path.removesuffix('.messages.json')}.json")
        git, messages = as_dict(as_dict(about.get("metadata")).get("git")), dicts_in(document.get("messages"))
        conversation = Conversation(
            as_text(document.get("sessionId")) or session_named_by(path),
            as_text(about.get("cwd")) or None,
            as_text(git.get("branch")) or None,
            as_text(git.get("url")) or None,
            automated=document.get("agent") not in (None, "lead") or about.get("interactive") is False,
            records=len(messages),
        )
        provider, offered = as_text(about.get("provider")) or None, dict[str, list[object]]()
        for line, message in enumerate(messages, 1):
            content, by_agent = message.get("content"), message.get("role") == "assistant"
            for event in block_events(content, _TOOLS, by_agent=by_agent):
                conversation.add(line, event)
                if isinstance(event, ToolCall) and event.kind == "question":
                    offered[event.id] = as_list(event.input.get("options"))
                elif (
                    isinstance(event, ToolResult)
                    and event.ok
                    and event.output not in offered.get(event.id, [event.output])
                ):
                    answer = typed_text(event.output, "question_answer")
                    conversation.add(line, Prompt(answer, time_from_milliseconds(message.get("ts"))))
            if not by_agent and (opening := _USER_INPUT.search(text := text_of(content))):
                typed = typed_text(text[opening.end() :].rpartition("</user_input>")[0])
                conversation.add(line, Prompt(typed, time_from_milliseconds(message.get("ts")), provider=provider))
        return conversation


class ClineExtension(_Cline):
    def is_named(self, path: str) -> bool:
        return path.endswith("/ui_messages.json")

    def owns(self, path: str, head: bytes) -> bool:
        return self.is_named(path) or _EXTENSION_START.match(head) is not None

    def load(self, path: str, data: bytes, cursor: Cursor) -> Conversation:
        tasks, task = os.path.split(os.path.dirname(path))
        entries, offered = dicts_in(msgspec.json.decode(mended(data))), list[object]()
        conversation = Conversation(task, cursor.context.cwd or _task_folder(tasks, task), records=len(entries))
        for line, entry in enumerate(entries, 1):
            kind, text = as_text(entry.get("say") or entry.get("ask")), as_text(entry.get("text"))
            if kind == "user_feedback" or (line == 1 and kind in ("task", "text")):
                typed = None if text in offered else typed_text(text)
                conversation.add(line, Prompt(typed, time_from_milliseconds(entry.get("ts"))))
            elif not entry.get("partial"):
                details = as_dict(parse(text)) if kind in (*_TOOL_ENTRIES, "plan_mode_respond") else {}
                offered = as_list(details.get("options")) or offered
                conversation.add(line, *_entry_events(kind, text, details))
        return conversation


def _task_folder(tasks: str, task: str) -> str | None:
    history = parse(read_small_file(os.path.join(os.path.dirname(tasks), "state", "taskHistory.json")) or b"")
    folders = (as_text(item.get("cwdOnTaskInitialization")) for item in dicts_in(history) if item.get("id") == task)
    return next(folders, "") or None


def _entry_events(kind: str, text: str, details: Json) -> Iterator[Event]:
    if kind in ("text", "completion_result", "plan_mode_respond"):
        yield AgentText(as_text(details.get("response")) or text.removesuffix("HAS_CHANGES"))
    elif kind == "command":
        yield tool_call("", kind, {"command": text.removesuffix("REQ_APP")}, _TOOLS)
    elif kind in _TOOL_ENTRIES:
        yield tool_call("", details.get("tool") or kind, details, _TOOLS)
