"""OpenCode: its database, the JSON files that came before it, and its exports.

The database also holds credentials. Only `session`, `message` and `part` are read, and two more tables counted.
"""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from goodcall.transcripts.conversation import Conversation, Prompt
from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.database import SQLITE_HEAD, Newest, SessionDatabase, first_new_row, opened, table_names
from goodcall.transcripts.events import AgentText, Event, ToolKind, ToolResult, tool_call
from goodcall.transcripts.records import (
    Json,
    ShapeError,
    as_dict,
    as_list,
    as_text,
    dicts_in,
    mended,
    parse,
    reason_for,
    time_from_milliseconds,
)
from goodcall.transcripts.rewritten import RewrittenFile
from goodcall.transcripts.side_files import read_object, side_path
from goodcall.transcripts.source import read_small_file
from goodcall.transcripts.templates import Template, as_command_arguments, template_arguments, templates_in
from goodcall.transcripts.wrappers import Typed, typed_text

if TYPE_CHECKING:
    from sqlite3 import Connection

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("edit", "multiedit", "write", "patch", "apply_patch"), "edit"),
    **dict.fromkeys(("grep", "glob", "list", "webfetch", "websearch", "codesearch"), "search"),
    "bash": "shell",
    "read": "read",
    "todowrite": "todo",
    "plan_exit": "plan",
    "question": "question",
    "task": "delegate",
}
_USUAL_PLACE = "/.local/share/opencode/"
_COMING_TABLES = ("session_message", "session_input")
_REJECTION = "The user rejected permission to use this specific tool call with the following feedback:"
_BUILT_IN_COMMANDS = (
    "Please analyze this codebase and create an AGENTS.md file",
    "Create or update `AGENTS.md` for this repository",
)
# Some plugins prompt the agent without setting `synthetic`, and sign their text instead.
_PLUGIN_PROMPT = re.compile(r"<!-- [A-Z]{1,20}_INTERNAL_INITIATOR -->\Z")
_SESSION_START = re.compile(rb'\{\s*+(?:"info":\s*+\{\s*+)?"id":\s*+"ses_')


class OpenCodeDatabase(SessionDatabase):
    host = "opencode"
    tables = frozenset({"session", "message", "part"})

    def is_named(self, path: str) -> bool:
        return path.endswith(".db") and os.path.basename(path).startswith("opencode")

    def ignores(self, path: str) -> bool:
        """Whether the file is of the prompt log, snapshots or worktrees that lie beside the sessions."""
        _, inside, rest = path.rpartition(_USUAL_PLACE)
        in_folder = bool(inside) and "/" in rest and not rest.startswith("storage/session/")
        is_side_file = path.rsplit("/", 3)[1:-1] in (["storage", "session_diff"], ["storage", "todo"])
        return in_folder or is_side_file or path.endswith("/prompt-history.jsonl")

    def owns(self, path: str, head: bytes) -> bool:
        return head.startswith(SQLITE_HEAD) and not path.endswith(".vscdb")

    def working_folders(self, path: str) -> list[str]:
        with opened(path) as db:
            return [folder for (folder,) in db.execute("SELECT directory FROM session WHERE parent_id IS NULL")]

    def changed_sessions(self, db: "Connection", newest: Newest) -> list[str]:
        """Returns the sessions with a newer row or new parts, which can come alone, or with an older time."""
        is_first, first_row = newest == Newest(), first_new_row(db, "part", "id", newest)
        rows = db.execute(
            "SELECT id, time_updated FROM session WHERE parent_id IS NULL AND"
            " (time_updated > ? OR id IN (SELECT session_id FROM part NOT INDEXED WHERE rowid >= ?))"
            " ORDER BY time_created, id",
            (-1, newest.row + 1) if is_first else (newest.time, first_row),
        ).fetchall()
        newest.time = max([newest.time, *(time for _, time in rows if isinstance(time, int))])
        return [session for session, _ in rows]

    def message_ids(self, db: "Connection", session: str) -> list[str]:
        rows = db.execute("SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id", (session,))
        return [id for (id,) in rows]

    def load(self, db: "Connection", path: str, session: str, messages: Sequence[tuple[int, str]]) -> Conversation:
        row = db.execute("SELECT directory, parent_id, permission FROM session WHERE id = ?", (session,)).fetchone()
        directory, parent, permission = row or (None, None, None)
        loader = _Loader(
            path, {"id": session, "directory": directory, "parentID": parent, "permission": parse(permission or "")}
        )
        for line, id in () if loader.conversation.automated else messages:
            query = "SELECT time_created, CAST(data AS BLOB) FROM message WHERE id = ?"
            created, data = db.execute(query, (id,)).fetchone()
            parts = db.execute("SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id", (id,))
            loader.take(line, parse(data), [parse(part) for (part,) in parts], created, line == messages[-1][0])
        return loader.conversation

    def unexplained(self, db: "Connection") -> int:
        """Rows of the format that seems to be coming, in sessions that have none in today's."""
        return sum(
            db.execute(
                f"SELECT count(*) FROM (SELECT session_id FROM {table} ORDER BY rowid DESC LIMIT 100) AS latest"
                " WHERE NOT EXISTS (SELECT 1 FROM message WHERE message.session_id = latest.session_id)"
            ).fetchone()[0]
            for table in table_names(db).intersection(_COMING_TABLES)
        )


class OpenCodeFiles(RewrittenFile):
    """An export, or a session's file in `storage/`, whose messages and parts are in files of their own."""

    host = "opencode"
    first_time = re.compile(rb'"created":\s*+(\d{13})')

    def is_named(self, path: str) -> bool:
        return path.endswith(".json") and os.path.basename(path).startswith("ses_")

    def owns(self, path: str, head: bytes) -> bool:
        return self.is_named(path) or _SESSION_START.match(head) is not None

    def load(self, path: str, data: bytes, cursor: Cursor) -> Conversation:
        document = as_dict(msgspec.json.decode(mended(data)))
        loader = _Loader(path, as_dict(document.get("info")) or document)
        if "info" in document:
            messages = [(it.get("info"), as_list(it.get("parts"))) for it in dicts_in(document.get("messages"))]
        else:
            messages = [] if loader.conversation.automated else _stored_messages(path, loader.conversation.session)
        for line, (info, parts) in enumerate(messages, 1):
            loader.take(line, info, parts, _created(info), line == len(messages))
        return loader.conversation


class _Loader:
    """Builds a conversation from the objects that all three forms share."""

    def __init__(self, path: str, session: Json) -> None:
        self._path = path
        denied = {
            rule.get("permission") for rule in dicts_in(session.get("permission")) if rule.get("action") == "deny"
        }
        self.conversation = Conversation(
            as_text(session.get("id")),
            as_text(session.get("directory")) or None,
            automated=bool(session.get("parentID")) or {"question", "plan_enter"} <= denied,
        )

    def take(self, line: int, info: object, parts: list[object], created: object, is_last: bool) -> None:
        conversation = self.conversation
        conversation.records += 1
        if not all(isinstance(record, dict) for record in (info, *parts)):
            conversation.damage.append((line, "not valid JSON"))
        message = as_dict(info)
        try:
            ts = time_from_milliseconds(created)
            if message.get("role") == "user" and parts:  # they land a moment after their message
                conversation.add(line, self._prompt(message, dicts_in(parts), ts), ts=ts)
            elif message.get("role") == "assistant" and not message.get("summary"):
                is_streaming = is_last and "completed" not in as_dict(message.get("time"))
                for part in dicts_in(parts):
                    conversation.add(line, *_agent_items(part, ts, is_streaming), ts=ts)
        except ShapeError as error:
            conversation.damage.append((line, reason_for(error)))

    def _prompt(self, message: Json, parts: list[Json], ts: str) -> Prompt:
        own = [
            part for part in parts if part.get("type") == "text" and not (part.get("synthetic") or part.get("ignored"))
        ]
        if not all(isinstance(part.get("text"), str) for part in own):
            raise ShapeError("a text part without text")
        text = "\n".join(part["text"] for part in own).strip()
        provider = as_text(as_dict(message.get("model")).get("providerID")) or None
        # The id rests neither on side files, which roll over, nor on parts that land later.
        return Prompt(self._typed(text), ts, f"{ts}\0{own[0]['text']}" if own else None, provider=provider)

    def _typed(self, text: str) -> Typed | None:
        """A command is stored expanded and unmarked, so it is told by its template, or by the log of typed prompts."""
        if not text or text.startswith(_BUILT_IN_COMMANDS) or _PLUGIN_PROMPT.search(text):
            return None
        prompts, commands = self._prompt_log
        if text not in prompts:
            arguments = template_arguments(text, self._templates)
            if arguments is None:
                arguments = next((words for words in commands if _follows_a_label(words, text)), None)
            if arguments is not None:
                return as_command_arguments(arguments)
        return typed_text(text)

    @cached_property
    def _prompt_log(self) -> tuple[set[str], list[str]]:
        """The latest prompts as they were typed, and the prose that followed commands, the longest first."""
        log = side_path("${XDG_STATE_HOME:-~/.local/state}/opencode/prompt-history.jsonl", self._path, _USUAL_PLACE)
        typed = {_as_sent(as_dict(parse(line))) for line in (read_small_file(log or "") or b"").splitlines()}
        commands = (typed_text(text) for text in typed if text.startswith("/"))
        return typed, sorted((it.text for it in commands if it and it.via == "command_args"), key=len, reverse=True)

    @cached_property
    def _templates(self) -> list[Template]:
        personal = side_path("${XDG_CONFIG_HOME:-~/.config}/opencode", self._path, _USUAL_PLACE)
        project = self.conversation.cwd and os.path.join(self.conversation.cwd, ".opencode")
        folders = (f"{folder}/{name}" for folder in (personal, project) if folder for name in ("command", "commands"))
        return templates_in(folders)


def _follows_a_label(words: str, text: str) -> bool:
    """Whether `text` holds `words` as a template would set them, and not inside a sentence."""
    before, found, _ = text.rpartition(words)
    return bool(found) and before.rstrip(" ").endswith((":", "\n", ">", '"', "`"))


def _as_sent(entry: Json) -> str:
    """A logged prompt, with its pastes in place of their labels."""
    text = as_text(entry.get("input"))
    for part in dicts_in(entry.get("parts")):
        label = as_text(as_dict(as_dict(part.get("source")).get("text")).get("value"))
        if label and part.get("type") == "text":
            text = text.replace(label, as_text(part.get("text")), 1)
    return text.strip()


def _agent_items(part: Json, ts: str, is_streaming: bool) -> Iterator[Event | Prompt]:
    if part.get("type") == "text" and not part.get("synthetic"):
        if not is_streaming or "end" in as_dict(part.get("time")):
            yield AgentText(as_text(part.get("text")))
    elif part.get("type") == "tool":
        state, call_id = as_dict(part.get("state")), as_text(part.get("callID"))
        yield tool_call(call_id, part.get("tool"), state.get("input"), _TOOLS)
        if state.get("status") in ("completed", "error"):
            ok = state["status"] == "completed" and not as_dict(state.get("metadata")).get("exit")
            yield ToolResult(call_id, ok, as_text(state.get("output") or state.get("error")))
            for typed in filter(None, _typed_into_call(part.get("tool"), state)):
                ended = as_dict(state.get("time")).get("end")
                yield Prompt(typed, time_from_milliseconds(ended) if ended else ts)


def _typed_into_call(tool: object, state: Json) -> Iterator[Typed | None]:
    """A rejection's reason, and answers in the user's words. An option that they picked is in the agent's."""
    if (error := as_text(state.get("error")).removeprefix("Error: ")).startswith(_REJECTION):
        yield typed_text(error.removeprefix(_REJECTION), "tool_rejection")
    if tool == "question":
        questions = dicts_in(as_dict(state.get("input")).get("questions"))
        labels = [option.get("label") for question in questions for option in dicts_in(question.get("options"))]
        for answers in as_list(as_dict(state.get("metadata")).get("answers")):
            yield from (typed_text(as_text(it), "question_answer") for it in as_list(answers) if it not in labels)


def _stored_messages(path: str, session: str) -> list[tuple[object, list[object]]]:
    storage = glob.escape(os.path.dirname(os.path.dirname(os.path.dirname(path))))

    def files(kind: str, owner: str) -> list[str]:
        return sorted(glob.glob(f"{storage}/{kind}/{glob.escape(os.path.basename(owner))}/*.json"))

    messages: list[tuple[object, list[object]]] = [
        (read_object(file) or None, [read_object(it) or None for it in files("part", file.removesuffix(".json"))])
        for file in files("message", session)
    ]
    return sorted(messages, key=lambda message: _created(message[0]))


def _created(info: object) -> int:
    created = as_dict(as_dict(info).get("time")).get("created")
    return created if isinstance(created, int) else 0
