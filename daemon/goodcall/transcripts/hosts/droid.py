"""Factory's Droid."""

from collections.abc import Iterator

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import RecordPlace
from goodcall.transcripts.events import Event, ToolKind, block_events
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.records import Json, ShapeError, as_dict, dicts_in, parse, text_of
from goodcall.transcripts.side_files import read_object
from goodcall.transcripts.wrappers import typed_text

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("Edit", "MultiEdit", "Create", "ApplyPatch"), "edit"),
    **dict.fromkeys(("Grep", "Glob", "LS", "WebSearch", "FetchUrl"), "search"),
    "Execute": "shell",
    "Read": "read",
    "TodoWrite": "todo",
    "ExitSpecMode": "plan",
    "AskUser": "question",
    "Task": "delegate",
}
_ONE_SIDED = ("llm_only", "user_only")  # context for the model, and notices for the user


class _Message(msgspec.Struct, gc=False):
    role: str
    content: Raw
    visibility: str | None = None


class _Record(msgspec.Struct, gc=False, rename="camel"):
    type: str
    id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    calling_session_id: Raw = ABSENT
    message: _Message | None = None


class DroidReader(Reader[_Record]):
    host = "droid"
    known_types = frozenset({"session_start", "message"})
    decoder = msgspec.json.Decoder(_Record)

    @staticmethod
    def recognizes(record: Json) -> bool:
        return record.get("type") == "session_start" and "id" in record

    def take(self, record: _Record, place: RecordPlace) -> None:
        context, message = self.context, record.message
        if record.type == "session_start":
            context.session, context.cwd, context.automated = (
                record.id,
                record.cwd,
                bool(parse(record.calling_session_id)),
            )
        if record.type != "message":
            return
        if message is None:
            raise ShapeError("no message")
        content = None if message.visibility in _ONE_SIDED else parse(message.content)
        kinds = {block.get("type") for block in dicts_in(content)}
        if message.role == "user" and content and "tool_result" not in kinds:
            tags = dicts_in(read_object(f"{self.path.removesuffix('.jsonl')}.settings.json").get("tags"))
            context.automated |= any(tag.get("name") == "exec" for tag in tags)
            self.add_prompt(typed_text(text_of(content)), place[2], record.timestamp)
        elif message.role == "assistant":
            if "text" in kinds:
                self.note_words(place)
            if "tool_use" in kinds:
                self.note_action(place)

    def events(self, record: Json) -> Iterator[Event]:
        message = as_dict(record.get("message"))
        if message.get("visibility") not in _ONE_SIDED:
            yield from block_events(message.get("content"), _TOOLS, by_agent=message.get("role") == "assistant")
