"""Transcripts that are one JSON document with a list of messages, which the host rewrites as it grows."""

import re

import msgspec

from goodcall.transcripts.cursor import Cursor, RecordPlace
from goodcall.transcripts.feed import Feed
from goodcall.transcripts.records import BOM, DECODE_ERRORS, mended, reason_for

LARGEST_DOCUMENT = 64 << 20

_OPENING = re.compile(rb'\s*+\{[ \t\r]*+\n\s*+"')


class _Document(msgspec.Struct, rename="camel", omit_defaults=True):
    session_id: str | None = None
    project_hash: str | None = None
    kind: str | None = None
    messages: list[msgspec.Raw] = []


def is_document(path: str, head: bytes) -> bool:
    return path.endswith(".json") or _OPENING.match(head.removeprefix(BOM)) is not None


def read_document(feed: Feed, cursor: Cursor, size: int) -> bool:
    """Takes the messages that `cursor` has not passed. Returns whether it had to start from the first again."""
    if size > LARGEST_DOCUMENT:
        feed.report(1, f"a JSON document over {LARGEST_DOCUMENT >> 20} MiB")
        return False
    data = feed.source.read(0, size)
    aligned = _same_length(data)
    try:
        document = msgspec.json.decode(aligned, type=_Document)
    except DECODE_ERRORS as error:
        if data.strip() and (feed.options.final or "truncated" not in str(error)):  # else the host is still writing it
            feed.report(1, reason_for(error))
        return False
    shrank = len(document.messages) < cursor.messages
    feed.take(msgspec.json.encode(msgspec.structs.replace(document, messages=[])), (0, 0, 1))
    # Earlier messages may have grown, so their places are found anew and only their turns are left out.
    known = 0 if shrank else cursor.messages
    for number, (message, place) in enumerate(_placed(document.messages, aligned), 1):
        feed.take(message, place)
        if number == known and feed.reader:
            feed.reader.turns.clear()
            feed.damage.clear()
    cursor.messages, cursor.offset = len(document.messages), len(data)
    return shrank


def _same_length(data: bytes) -> bytes:
    """`data` mended with every offset kept."""
    start = max(data.find(b"{"), 0)
    return data[:start].replace(BOM, b"   ") + mended(data[start:])


def _placed(messages: list[msgspec.Raw], data: bytes) -> list[tuple[bytes, RecordPlace]]:
    placed = []
    offset, line = 0, 1
    for message in map(bytes, messages):
        start = data.index(message, offset)
        line += data.count(b"\n", offset, start)
        placed.append((message, (start, len(message), line)))
        offset, line = start + len(message), line + message.count(b"\n")
    return placed
