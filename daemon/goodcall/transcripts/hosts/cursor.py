"""Cursor: the transcripts of the IDE and the CLI, and the IDE's database, which alone has older chats.

The database also holds credentials. Only `cursorDiskKV` and `composerHeaders` are read.
"""

import functools
import glob
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import msgspec

from goodcall.hosts import CURSOR_FOLDERS
from goodcall.transcripts.conversation import Conversation, Prompt
from goodcall.transcripts.cursor import Cursor, digest
from goodcall.transcripts.database import SQLITE_HEAD, Newest, SessionDatabase, first_new_row, table_names
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, tool_call
from goodcall.transcripts.records import (
    DECODE_ERRORS,
    Json,
    ShapeError,
    as_dict,
    as_list,
    as_text,
    dicts_in,
    mended,
    parse,
    reason_for,
    text_of,
    time_from_milliseconds,
    utc_time,
)
from goodcall.transcripts.rewritten import RewrittenFile, session_named_by, whole_lines
from goodcall.transcripts.side_files import read_object, side_path, workspace_folder
from goodcall.transcripts.wrappers import Typed, typed_text
from goodcall.user_text import decode, with_plain_line_ends

if TYPE_CHECKING:
    from sqlite3 import Connection

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("Write", "StrReplace", "Delete", "ApplyPatch", "EditNotebook"), "edit"),
    **dict.fromkeys(("edit_file", "edit_file_v2", "search_replace", "write", "delete_file", "apply_patch"), "edit"),
    **dict.fromkeys(("Shell", "run_terminal_cmd", "run_terminal_command_v2"), "shell"),
    **dict.fromkeys(("Read", "ReadFile", "read_file", "read_file_v2"), "read"),
    **dict.fromkeys(("Grep", "Glob", "SemanticSearch", "WebSearch", "grep", "codebase_search"), "search"),
    **dict.fromkeys(("TodoWrite", "todo_write"), "todo"),
    **dict.fromkeys(("CreatePlan", "create_plan"), "plan"),
    "AskQuestion": "question",
    "Task": "delegate",
}
_BUTTON_OPENINGS = (
    "Execute the selected diff-tab",
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up",
)
_PLAN_BUTTON = "Implement the plan as specified, it is attached"
_EXPANDED_COMMAND = "--- Cursor Command: "
_HOME_MARKS = ("/.cursor/projects/", "/.config/Cursor/", "/Library/Application Support/Cursor/")
_EDITOR_FOLDERS = ("${XDG_CONFIG_HOME:-~/.config}/Cursor/User", "~/Library/Application Support/Cursor/User")
_ENDINGS = ("/*.jsonl", ".jsonl", ".txt")
_SHORTEST_COPIED = 40  # characters
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIMESTAMP = re.compile(
    r"<timestamp>\w{1,12}, (\w{3})\w{0,6} (\d{1,2}), (\d{4}),? (?:at )?(\d{1,2}):(\d\d)\s?([AP]M)?"
    r" \((?:UTC|GMT)(?:([-+\u2212])(\d{1,2})(?::(\d\d))?)?\)</timestamp>"
)
_FIRST_RECORD = re.compile(rb'\{\s*+(?:"role":\s*+"(?:user|assistant)",\s*+"message":|"type":\s*+"turn_ended")')
_SPEAKER = re.compile(r"^(user|assistant|A):[ \t]*$", re.MULTILINE)
_TEXT_MARKER = re.compile(r"^\[(Thinking|Tool call|Tool result)\] ?", re.MULTILINE)
_QUERY_START = re.compile(r"(?:^|(?<=>))<user_query>", re.MULTILINE)


class CursorTranscript(RewrittenFile):
    host = "cursor"

    def is_named(self, path: str) -> bool:
        return path.endswith(".txt") and "/agent-transcripts/" in path

    def ignores(self, path: str) -> bool:
        in_project = "/.cursor/projects/" in path
        return in_project and ("/agent-transcripts/" not in path or os.path.dirname(path).endswith("/subagents"))

    def owns(self, path: str, head: bytes) -> bool:
        if "/agent-transcripts/" in path:
            return True
        return bool(_FIRST_RECORD.match(head)) or head.startswith((b"user:\n", b"user:\r\n"))

    def began(self, head: bytes) -> str | None:
        return _stated_time(decode(head, "replace"))

    def load(self, path: str, data: bytes, cursor: Cursor) -> Conversation:
        session = session_named_by(path)
        conversation = Conversation(session, cursor.context.cwd or _working_folder(path, session))
        conversation.automated = os.path.dirname(path).endswith("/subagents")
        is_json = path.endswith(".jsonl") or mended(data[:100]).startswith(b"{")
        messages = list(_json_messages(data, conversation) if is_json else _text_messages(data))
        conversation.records = len(messages)
        queries = {line: _split_query(text_of(content)) for line, role, content in messages if role == "user"}
        stated = {line: _stated_time(before) for line, (before, _) in queries.items()}
        written, seen = time_from_milliseconds(os.path.getmtime(path) * 1000), Counter[str]()
        # A query with no time was typed just now if the file is being followed, and else near those that have one.
        ts = next(filter(None, stated.values()), written)
        so_far, length = "", 0
        for line, role, content in messages:
            if role == "assistant":
                conversation.add(line, *_events(content))
            elif role == "user" and queries[line][1] is not None:
                typed, minute = _typed(queries[line][1] or ""), stated[line]
                ts = minute or (written if cursor.own else ts)
                is_just_written = ts[:16] == written[:16] and line == max(queries)
                # With no time, a copy of the chat is told by the queries up to here, once they are too long for chance.
                words = typed.text if typed else ""
                so_far, length = digest(so_far, words), length + len(words)
                spot = minute or (so_far if length >= _SHORTEST_COPIED else None)
                conversation.add(line, _prompt(typed, written if is_just_written else ts, spot, session, seen))
        return conversation


class CursorDatabase(SessionDatabase):
    host = "cursor"
    tables = frozenset({"cursorDiskKV"})

    def is_named(self, path: str) -> bool:
        return path.endswith("/Cursor/User/globalStorage/state.vscdb")

    def owns(self, path: str, head: bytes) -> bool:
        return head.startswith(SQLITE_HEAD) and path.endswith(".vscdb")

    def changed_sessions(self, db: "Connection", newest: Newest) -> list[str]:
        """A row that is written again gets a new number."""
        is_first, first_row = newest == Newest(), first_new_row(db, "cursorDiskKV", "key", newest)
        if is_first:
            rows = db.execute("SELECT key FROM cursorDiskKV WHERE key GLOB 'composerData:*' ORDER BY +rowid")
        else:
            rows = db.execute("SELECT key FROM cursorDiskKV WHERE rowid >= ? ORDER BY rowid", (first_row,))
        keys = (as_text(key).split(":") for (key,) in rows)
        return list(dict.fromkeys(key[1] for key in keys if key[0] in ("composerData", "bubbleId") and key[1:]))

    def message_ids(self, db: "Connection", session: str) -> list[str]:
        chat = _value(db, f"composerData:{session}")
        listed = dicts_in(chat.get("fullConversationHeadersOnly") or chat.get("conversation"))
        return [as_text(header.get("bubbleId")) for header in listed]

    def load(self, db: "Connection", path: str, session: str, messages: Sequence[tuple[int, str]]) -> Conversation:
        chat, header = _value(db, f"composerData:{session}"), _header(db, session)
        conversation = Conversation(session, records=len(messages))
        # A chat that has a transcript is read from there.
        conversation.automated = (
            not messages or _is_subagent(db, session, chat, header) or _has_transcript(path, session)
        )
        if conversation.automated:
            return conversation
        workspace = as_text(header.get("workspaceId") or as_dict(chat.get("workspaceIdentifier")).get("id"))
        storage = os.path.join(os.path.dirname(os.path.dirname(path)), "workspaceStorage", os.path.basename(workspace))
        conversation.cwd = workspace_folder(storage) if workspace else None
        inline = {as_text(bubble.get("bubbleId")): bubble for bubble in dicts_in(chat.get("conversation"))}
        ts, seen = _time(chat.get("createdAt")) or time_from_milliseconds(os.path.getmtime(path) * 1000), Counter[str]()
        for line, id in messages:
            bubble = inline.get(id) or _value(db, f"bubbleId:{session}:{id}")
            ts = _time(bubble.get("createdAt")) or ts
            if bubble.get("type") == 1:
                typed = None if bubble.get("isSimulatedMsg") else _typed(as_text(bubble.get("text")))
                # Counting repeats needs the whole chat. A copy of a chat keeps the ids of its bubbles.
                anchor = _prompt(typed, ts, None, session, seen).anchor if messages[0][0] == 1 else None
                conversation.add(line, Prompt(typed, ts, f"{id}\0{bubble.get('text')}", anchor), ts=ts)
            elif bubble.get("type") == 2:
                conversation.add(line, *_bubble_events(bubble), ts=ts)
        return conversation


def _prompt(typed: Typed | None, ts: str, spot: str | None, session: str, seen: Counter[str]) -> Prompt:
    """Messages have no ids, so a turn is known by its words, its `spot`, and how often they came there before."""
    text = typed.text if typed else ""
    at_spot = f"{spot or session}\0{text}"
    seen.update((text, at_spot))
    return Prompt(typed, ts, f"{at_spot}\0{seen[at_spot]}", f"{session} {seen[text]}")


def _typed(query: str) -> Typed | None:
    if query.strip().startswith(_BUTTON_OPENINGS) or _PLAN_BUTTON in query:
        return None
    return typed_text(query.partition(_EXPANDED_COMMAND)[0])


def _split_query(message: str) -> tuple[str, str | None]:
    """What comes before the user's query, and the query. An attached file may hold the same tags."""
    _, marker, rest = message.rpartition("</attached_files>")
    rest = rest if marker and "<user_query>" in rest else message
    start = _QUERY_START.search(rest)
    query, closed, _ = rest[start.end() if start else 0 :].rpartition("</user_query>")
    if not (start and closed):
        return message, None
    return message[: len(message) - len(rest) + start.start()], query


def _stated_time(text: str) -> str | None:
    if not (found := _TIMESTAMP.findall(text)):
        return None
    month, day, year, hour, minute, half, sign, zone_hours, zone_minutes = found[-1]
    hours = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
    offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0)) * (1 if sign == "+" else -1)
    try:
        local = datetime(int(year), _MONTHS.index(month) + 1, int(day), hours, int(minute), tzinfo=UTC)
        return utc_time((local - offset).isoformat())
    except (ValueError, OverflowError):
        return None


def _json_messages(data: bytes, conversation: Conversation) -> Iterator[tuple[int, str, object]]:
    for line, text in whole_lines(data):
        try:
            record = as_dict(msgspec.json.decode(text))
            role, content = as_text(record.get("role")), as_dict(record.get("message")).get("content")
            if role in ("user", "assistant") and not isinstance(content, str | list):
                raise ShapeError("a message without content")
            yield line, role, content
        except (ShapeError, *DECODE_ERRORS) as error:
            conversation.damage.append((line, reason_for(error)))


def _text_messages(data: bytes) -> Iterator[tuple[int, str, object]]:
    """The older plain text, in the shape of the JSON. A speaker's name inside a query is part of the query."""
    text, line, position = with_plain_line_ends(decode(data, "replace")), 1, 0
    while speaker := _SPEAKER.search(text, position):
        line += text.count("\n", position, speaker.start())
        following = _SPEAKER.search(text, speaker.end())
        position = following.start() if following else len(text)
        body = text[speaker.end() : position]
        if speaker[1] == "user" and "<user_query>" in body and "</user_query>" not in body:
            closing = text.find("</user_query>", position)
            position = len(text) if closing < 0 else closing + len("</user_query>")
            body = text[speaker.end() : position]
        yield (line, "user", body) if speaker[1] == "user" else (line, "assistant", list(_text_blocks(body)))
        line += body.count("\n")


def _text_blocks(body: str) -> Iterator[Json]:
    pieces = ["", *_TEXT_MARKER.split(body)]
    for marker, piece in zip(pieces[::2], pieces[1::2], strict=True):
        own, _, prose = piece.partition("\n\n") if marker else ("", "", piece)
        if marker == "Tool call":
            name, *lines = own.split("\n")
            arguments = {key.strip(): value.strip() for key, _, value in (line.partition(": ") for line in lines)}
            yield {"type": "tool_use", "name": name.strip(), "input": arguments}
        # A call's arguments and its result may have blank lines of their own.
        elif marker != "Tool result" or "\n" not in own.strip():
            yield {"type": "text", "text": prose if marker != "Thinking" or prose.strip() else own.partition("\n")[2]}


def _events(content: object) -> Iterator[Event]:
    for block in dicts_in(content) or [{"type": "text", "text": content}]:
        if block.get("type") == "text":
            yield AgentText(as_text(block.get("text")).strip().removesuffix("[REDACTED]").strip())
        elif block.get("type") == "tool_use":
            arguments = block.get("input")
            named = {"patchText": arguments} if isinstance(arguments, str) else arguments
            yield tool_call(block.get("id"), block.get("name"), named, _TOOLS)


def _working_folder(path: str, session: str) -> str | None:
    """A project's name cannot be turned back into its folder, so it is compared with the folders that Cursor knows."""
    for chats in _side_folders(path, CURSOR_FOLDERS):
        for meta in glob.glob(f"{chats}/chats/*/{glob.escape(session)}/meta.json"):
            if cwd := as_text(read_object(meta).get("cwd")):
                return cwd
    name = _project_name(os.path.basename(path.rpartition("/agent-transcripts/")[0]))
    editors = _side_folders(path, _EDITOR_FOLDERS) if name else []
    known = (workspace_folder(storage) for user in editors for storage in glob.glob(f"{user}/workspaceStorage/*"))
    fitting = {folder for folder in known if folder and _project_name(folder) == name}
    return fitting.pop() if len(fitting) == 1 else None


def _project_name(folder: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", folder).strip("-")


def _side_folders(path: str, templates: Sequence[str]) -> list[str]:
    """Returns the host's other folders, escaped for a glob."""
    return [glob.escape(folder) for template in templates if (folder := side_path(template, path, *_HOME_MARKS))]


def _has_transcript(path: str, session: str) -> bool:
    folders, name = _side_folders(path, CURSOR_FOLDERS), glob.escape(session)
    return any(
        glob.glob(f"{folder}/projects/*/agent-transcripts/{name}{end}") for folder in folders for end in _ENDINGS
    )


def _value(db: "Connection", key: str) -> Json:
    row = db.execute("SELECT CAST(value AS BLOB) FROM cursorDiskKV WHERE key = ?", (key,)).fetchone()
    return as_dict(parse(row[0])) if row and row[0] else {}


def _header(db: "Connection", session: str) -> Json:
    if "composerHeaders" not in table_names(db):
        return {}
    rows = db.execute("SELECT * FROM composerHeaders WHERE composerId = ?", (session,))
    return dict(zip((column[0] for column in rows.description), rows.fetchone() or (), strict=False))


def _is_subagent(db: "Connection", session: str, chat: Json, header: Json) -> bool:
    """Whether a chat is a subagent's. Older chats have no header, and only their parent says so."""
    if header or chat.get("subagentInfo"):
        return bool(header.get("isSubagent") or chat.get("subagentInfo"))
    return session in _listed_subagents(db)


@functools.lru_cache(maxsize=1)  # for as long as one connection lasts
def _listed_subagents(db: "Connection") -> set[str]:
    rows = db.execute(
        "SELECT CAST(value AS BLOB) FROM cursorDiskKV WHERE key GLOB 'composerData:*'"
        """ AND instr(value, '"subagentComposerIds"') AND NOT instr(value, '"subagentComposerIds":[]')"""
    )
    return {as_text(id) for (value,) in rows for id in as_list(as_dict(parse(value)).get("subagentComposerIds"))}


def _time(value: object) -> str | None:
    try:
        return utc_time(value) if isinstance(value, str) else time_from_milliseconds(value)
    except ShapeError:
        return None


def _bubble_events(bubble: Json) -> Iterator[Event]:
    yield AgentText(as_text(bubble.get("text")))
    if (call := as_dict(bubble.get("toolFormerData"))).get("name"):
        arguments = as_dict(parse(as_text(call.get("params")))) | as_dict(parse(as_text(call.get("rawArgs"))))
        arguments.setdefault("path", arguments.get("relativeWorkspacePath"))
        yield tool_call(call.get("toolCallId"), call["name"], arguments, _TOOLS)
        if call.get("status") in ("completed", "error", "cancelled"):
            result = as_dict(parse(as_text(call.get("result"))))
            ok = call["status"] == "completed" and call.get("userDecision") != "rejected" and not result.get("exitCode")
            yield ToolResult(as_text(call.get("toolCallId")), ok, as_text(result.get("output")))
