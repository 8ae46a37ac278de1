"""Reading what is new in a transcript."""

import codecs
import errno
import os

import msgspec

from goodcall.transcripts.cursor import CURSOR_VERSION, Context, Cursor, digest
from goodcall.transcripts.document import is_document, read_document
from goodcall.transcripts.feed import Feed, Options
from goodcall.transcripts.records import Damage, parse
from goodcall.transcripts.replies import Reply
from goodcall.transcripts.source import Source, open_source
from goodcall.turn import Turn

__all__ = ["LONGEST_LINE", "Batch", "Cursor", "Damage", "fingerprint", "read_new"]

LONGEST_LINE = 32 << 20

_BLOCK = 256 << 10
_FOLLOWING = Options()
_CHECKED = 2048
_SHORTEST_FINGERPRINT = 32


class Batch(msgspec.Struct):
    turns: list[Turn]
    damage: list[Damage]
    cursor: Cursor
    more: bool  # the budget ran out before the file did
    restarted: bool  # the file was truncated or replaced, so reading began again at line 1
    host: str | None  # None until a record shows which host wrote the file
    session: str | None
    replies: list[Reply] = []  # to `turns`, or to a turn of an earlier batch


def read_new(path: str, cursor: Cursor | None, *, budget: int = 8 << 20, options: Options = _FOLLOWING) -> Batch:
    """The turns in about `budget` bytes after `cursor`, which is left as it is. Raises OSError.

    A replayed turn comes again with the same `id` or `replay_key`.
    """
    with open_source(path) as source:
        head = source.read(0, _CHECKED)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise OSError(errno.EILSEQ, "it is UTF-16; save it as UTF-8")
        document = is_document(path, head)
        restarted = cursor is not None and not _continues(cursor, source, head, document)
        if cursor is None or restarted:
            cursor = Cursor()
        else:
            cursor = msgspec.json.decode(msgspec.json.encode(cursor), type=Cursor)
        if document:
            cursor.context = Context()
        feed = Feed(path, source, cursor.context, options)
        if document:
            restarted |= read_document(feed, cursor, os.path.getsize(path))
        more = not document and _read_lines(feed, cursor, budget)
        if feed.reader and not more:
            feed.reader.reach_end(options.final)
        cursor.check, cursor.fingerprint = _check(source, head, cursor.offset), _fingerprint(head)
    turns, replies = (feed.reader.turns, feed.reader.replies) if feed.reader else ([], [])
    return Batch(turns, feed.damage, cursor, more, restarted, cursor.context.host, cursor.context.session, replies)


def fingerprint(path: str) -> str | None:
    """A hash of the file's start that stays the same as it grows or moves. None if it is too short or unreadable."""
    try:
        with open_source(path) as source:
            return _fingerprint(source.read(0, _CHECKED))
    except OSError:
        return None


def _fingerprint(head: bytes) -> str | None:
    end = head.find(b"\n", _SHORTEST_FINGERPRINT)
    if end < 0:
        return digest(head) if len(head) == _CHECKED else None
    return digest(head[:end])


def _check(source: Source, head: bytes, offset: int) -> str:
    start = max(offset - _CHECKED, 0)
    return digest(head[:offset], source.read(start, offset - start))


def _continues(cursor: Cursor, source: Source, head: bytes, document: bool) -> bool:
    if cursor.v != CURSOR_VERSION:
        return False
    if document:
        return cursor.fingerprint in (None, _fingerprint(head))
    return cursor.offset == 0 or cursor.check == _check(source, head, cursor.offset)


def _read_lines(feed: Feed, cursor: Cursor, budget: int) -> bool:
    """Moves `cursor` on by whole lines. Returns whether there may be more."""
    stop = cursor.offset + max(budget, 1)
    while cursor.offset < stop:
        if not cursor.in_long_line:
            block = feed.source.read(cursor.offset, min(_BLOCK, budget))
            start = cursor.offset
            cursor.offset, cursor.line = feed.take_lines(block, start, cursor.line)
            if cursor.offset > start:
                continue
        if not _read_one_line(feed, cursor):
            return False
    return bool(feed.source.read(cursor.offset, 1))


def _read_one_line(feed: Feed, cursor: Cursor) -> bool:
    """Reads a line that is longer than a block or has no end yet. Returns whether there may be more."""
    length, ended = _measure_line(feed.source, cursor.offset)
    if length > LONGEST_LINE and not cursor.in_long_line:
        feed.report(cursor.line, f"a line over {LONGEST_LINE >> 20} MiB")
        cursor.in_long_line = True
    if length and not cursor.in_long_line:
        data = feed.source.read(cursor.offset, length)
        # An object that parses is whole, even if its newline is yet to come.
        if not (ended or (data.rstrip().endswith(b"}") and isinstance(parse(data), dict))):
            if feed.options.final and b"}\r{" in data:
                feed.report(cursor.line, "lines end in a carriage return with no line feed")
            return False
        feed.take(data, (cursor.offset, length, cursor.line))
    cursor.offset += length + ended
    if ended:
        cursor.line, cursor.in_long_line = cursor.line + 1, False
    return ended or length > LONGEST_LINE


def _measure_line(source: Source, offset: int) -> tuple[int, bool]:
    """The length of the line at `offset`, counted no further than just past the limit, and whether it ends there."""
    length = 0
    while length <= LONGEST_LINE and (block := source.read(offset + length, _BLOCK)):
        if (end := block.find(b"\n")) >= 0:
            return length + end, True
        length += len(block)
    return length, False
