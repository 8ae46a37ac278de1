"""VS Code's Copilot Chat: a log of edits to a session, or, when older or exported, the session itself."""

import os
import re
from collections.abc import Iterator
from typing import Any, TypedDict

import msgspec
from msgspec import Raw

from goodcall.transcripts.conversation import Conversation, Prompt
from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, tool_call
from goodcall.transcripts.hosts.base import ABSENT
from goodcall.transcripts.records import (
    DECODE_ERRORS,
    Json,
    ShapeError,
    as_dict,
    as_list,
    as_text,
    dicts_in,
    mended,
    reason_for,
    time_from_milliseconds,
)
from goodcall.transcripts.rewritten import RewrittenFile, session_named_by, whole_lines
from goodcall.transcripts.side_files import workspace_folder
from goodcall.transcripts.wrappers import Typed, typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("findTextInFiles", "findFiles", "searchCodebase", "listDirectory", "fetchWebPage"), "search"),
    **dict.fromkeys(("run_in_terminal", "runInTerminal"), "shell"),
    **dict.fromkeys(("askQuestions", "vscode_askQuestions"), "question"),
    "readFile": "read",
    "edit": "edit",
    "manage_todo_list": "todo",
    "runSubagent": "delegate",
}
_LOG_START = re.compile(rb'\{\s*+"kind":\s*+0\s*+,\s*+"v":|\{\s*+"v":\s*+\{')
_SESSION_KEY = re.compile(
    rb'"(?:(?:requester|responder)Username|initialLocation)":|"requests":\s*+\[\s*+\{\s*+"requestId"'
)
_PARTICIPANT = re.compile(r"@(?:agent|workspace|terminal|vscode|github)\s++")
_BUTTON = re.compile(
    r'@\w{1,40} (?:Try Again|[A-Z][\w ]{1,30}: "[^\n]{1,300}")$|\[Terminal [^\]\n]{1,80} notification:'
    r"|Start implementation$|#createFile the plan as is into an untitled file"
)
_DENIED = (False, {"type": 0}, {"type": 5})
_UNFINISHED = ({"value": 0}, {"value": 4})


# Naming the fields spares building the others, which hold whole files and rendered prompts.
class _Request(TypedDict, total=False):
    requestId: Any
    timestamp: Any
    message: Any
    response: Any
    modelId: Any
    modelState: Any
    confirmation: Any
    isSystemInitiated: Any


class _Session(msgspec.Struct, rename="camel"):
    requests: list[_Request]
    session_id: str | None = None
    creation_date: float | None = None


class _Edit(msgspec.Struct):
    kind: int
    k: list[str | int] = []
    v: Raw = ABSENT
    i: int | None = None


class VsCodeChat(RewrittenFile):
    host = "vscode-chat"
    first_time = re.compile(rb'"(?:creationDate|timestamp)":\s*+(\d{13})')

    def is_named(self, path: str) -> bool:
        return path.endswith(".json") and _is_in_chat_folder(path)

    def ignores(self, path: str) -> bool:
        """Extensions keep their logs and their copies of chats in the same storage."""
        return "/User/workspaceStorage/" in path and not os.path.dirname(path).endswith("/chatSessions")

    def owns(self, path: str, head: bytes) -> bool:
        is_session = head.startswith(b"{") and not path.endswith(".jsonl") and _SESSION_KEY.search(head)
        return bool(_LOG_START.match(head) or is_session or _is_in_chat_folder(path))

    def load(self, path: str, data: bytes, cursor: Cursor) -> Conversation:
        conversation = Conversation(session_named_by(path), workspace_folder(os.path.dirname(os.path.dirname(path))))
        if path.endswith(".jsonl") or _LOG_START.match(mended(data[:100])):
            session, requests = _replay(data, conversation)
        else:
            session = msgspec.json.decode(mended(data), type=_Session)
            requests = list(zip(_lines_of(session.requests, data), session.requests, strict=True))
        conversation.session, conversation.records = session.session_id or conversation.session, len(requests)
        created = session.creation_date or os.path.getmtime(path) * 1000
        for number, (line, request) in enumerate(requests, 1):
            try:
                conversation.add(line, _prompt(request, created, f"{conversation.session} {number}"))
            except ShapeError as error:
                conversation.damage.append((line, reason_for(error)))
            events = list(_events(dicts_in(request.get("response"))))
            if number == len(requests) and request.get("modelState") in _UNFINISHED:
                events.pop()  # the prose that is still being written
            conversation.add(line, *events)
        return conversation


def _is_in_chat_folder(path: str) -> bool:
    return os.path.dirname(path).endswith(("/chatSessions", "/emptyWindowChatSessions"))


def _replay(data: bytes, conversation: Conversation) -> tuple[_Session, list[tuple[int, _Request]]]:
    """The session, and every request that it ever had with the line that added it. A rewound one was still typed."""
    session = _Session([])
    every: dict[object, tuple[int, _Request]] = {}
    for line, text in whole_lines(data):
        try:
            edit, added = msgspec.json.decode(text, type=_Edit), []
            if edit.kind == 0:
                session = msgspec.json.decode(edit.v, type=_Session)
                added = session.requests
            elif edit.k[:1] == ["requests"]:
                added = _apply(edit, session.requests)
        except (ShapeError, *DECODE_ERRORS) as error:
            conversation.damage.append((line, reason_for(error)))
            continue
        for request in added:
            key = as_text(request.get("requestId")) or id(request)
            every[key] = every.get(key, (line,))[0], request
    return session, list(every.values())


def _apply(edit: _Edit, requests: list[_Request]) -> list[_Request]:
    """Carries out an edit somewhere under `requests`. Returns the requests that it added."""
    if len(edit.k) > 2 and edit.k[2] not in _Request.__annotations__:
        return []
    is_list = len(edit.k) == 1 or edit.kind == 2
    shape: Any = Any if len(edit.k) > 2 else list[_Request] if is_list else _Request
    value = msgspec.json.decode(edit.v, type=shape) if edit.v else None
    parent: Any = {"requests": requests}
    try:
        for key in edit.k[:-1]:
            parent = parent[key]
        key = edit.k[-1]
        if edit.kind == 2 or len(edit.k) == 1:
            items = parent[key] = as_list(parent.get(key))
            items[0 if edit.kind != 2 else len(items) if edit.i is None else edit.i :] = as_list(value)
        else:
            parent[key] = value if value is not None or len(edit.k) > 2 else {}
    except (LookupError, TypeError, AttributeError):
        raise ShapeError("an edit to something that is not there") from None
    return [] if len(edit.k) > 2 or not value else value if is_list else [value]


def _lines_of(requests: list[_Request], data: bytes) -> Iterator[int]:
    position, line = 0, 1
    for request in requests:
        found = data.find(as_text(request.get("requestId")).encode(), position)
        line, position = line + data.count(b"\n", position, max(found, 0)), max(found, position)
        yield line


def _prompt(request: _Request, created: float, spot: str) -> Prompt:
    message, stamp = request.get("message"), request.get("timestamp")
    text = message if isinstance(message, str) else as_dict(message).get("text")
    if not isinstance(text, str):
        raise ShapeError("a request without text")
    typed: Typed | None = None
    if not (request.get("isSystemInitiated") or request.get("confirmation") or _BUTTON.match(text.strip())):
        participant = _PARTICIPANT.match(text)
        typed = typed_text(text[participant.end() :] if participant else text)
    ts = time_from_milliseconds(stamp if isinstance(stamp, int | float) and stamp > 0 else created)
    anchor = as_text(request.get("requestId"))
    vendor, named, _ = as_text(request.get("modelId")).partition("/")
    # Old ones count their requests from 0 in each session, and have no time of their own.
    return Prompt(
        typed,
        ts,
        None if stamp else f"{spot}\0{text}",
        anchor if len(anchor) >= 32 else None,
        vendor if named else None,
    )


def _events(response: list[Json]) -> Iterator[Event]:
    """Always ends with the prose after the last call, even if there is none."""
    prose = ""
    for part in response:
        kind = part.get("kind")
        if kind in (None, "markdownContent"):
            prose += as_text(as_dict(part.get("content")).get("value") or part.get("value"))
        elif kind == "inlineReference":
            reference = as_dict(part.get("inlineReference"))
            prose += as_text(part.get("name") or reference.get("name")) or os.path.basename(_path_in(reference))
        elif kind in ("toolInvocationSerialized", "textEditGroup") and not part.get("subAgentInvocationId"):
            yield AgentText(_without_empty_fences(prose))
            prose = ""
            yield from _call(part)
    yield AgentText(_without_empty_fences(prose))


def _without_empty_fences(prose: str) -> str:
    """An edit is shown inside a code fence, whose halves are left in the prose around it."""
    prose = prose.strip()
    return prose.removesuffix("```").removeprefix("```").strip() if prose.count("```") % 2 or len(prose) < 12 else prose


def _call(part: Json) -> Iterator[Event]:
    if part["kind"] == "textEditGroup":
        yield tool_call("", "edit", {"path": _path_in(as_dict(part.get("uri")))}, _TOOLS)
        yield ToolResult("", True, "")
        return
    details, call_id = as_dict(part.get("toolSpecificData")), as_text(part.get("toolCallId"))
    files = as_dict(as_dict(part.get("invocationMessage")).get("uris")).values()
    arguments = {
        "command": as_dict(details.get("commandLine")).get("original") or details.get("command"),
        "path": next((_path_in(as_dict(file)) for file in files), None),
        "todos": [
            {"content": task.get("title"), "status": as_text(task.get("status")).replace("-", "_")}
            for task in dicts_in(details.get("todoList"))
        ],
    }
    name = as_text(part.get("toolId")).removeprefix("copilot_")
    yield tool_call(call_id, name, {key: value for key, value in arguments.items() if value}, _TOOLS)
    code = as_dict(details.get("terminalCommandState")).get("exitCode")
    failed = part.get("isConfirmed") in _DENIED or as_dict(part.get("resultDetails")).get("isError") or code
    output = as_text(as_dict(details.get("terminalCommandOutput")).get("text"))
    yield ToolResult(call_id, False if failed else True if code == 0 else None, output)


def _path_in(reference: Json) -> str:
    return as_text((as_dict(reference.get("uri")) or reference).get("path"))
