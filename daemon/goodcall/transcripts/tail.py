"""Reading what is new in a transcript."""

import codecs
import errno
import os
from collections.abc import Iterator

import msgspec

from goodcall.transcripts.cursor import CURSOR_VERSION, Context, Cursor, digest
from goodcall.transcripts.database import DATABASE_SUFFIXES, SQLITE_HEAD
from goodcall.transcripts.document import is_document, read_document
from goodcall.transcripts.feed import Feed
from goodcall.transcripts.options import Options
from goodcall.transcripts.records import Damage, parse
from goodcall.transcripts.registry import storage_owning
from goodcall.transcripts.source import Source, open_source
from goodcall.transcripts.storage import Batch

__all__ = ["LONGEST_LINE", "Batch", "Cursor", "Damage", "fingerprint", "read_batches", "read_head", "read_new"]

LONGEST_LINE = 32 << 20

_BUDGET = 8 << 20
_BLOCK = 256 << 10
_FOLLOWING = Options()
_CHECKED = 2048
_SHORTEST_FINGERPRINT = 32
_SHORTEST_RECOGNIZED = 128


def read_new(path: str, cursor: Cursor | None, *, budget: int = _BUDGET, options: Options = _FOLLOWING) -> Batch:
    """The turns in about `budget` bytes after `cursor`, which is left as it is. Raises OSError.

    A replayed turn comes again with the same `id` or `replay_key`.
    """
    cursor = msgspec.json.decode(msgspec.json.encode(cursor), type=Cursor) if cursor else None
    head = read_head(path, _CHECKED)
    stored = cursor if cursor and cursor.own is not None and cursor.v == CURSOR_VERSION else None
    if storage := storage_owning(path, head):
        return storage.read_new(path, stored or Cursor(), budget, options)
    if stored and len(head) < _SHORTEST_RECOGNIZED:  # caught as its host began to write it again
        return Batch([], [], stored, False, False, stored.context.host, stored.context.session)
    return _read_appended(path, cursor, budget, options)


def read_batches(path: str, options: Options, budget: int = _BUDGET) -> Iterator[Batch]:
    """Reads a transcript from its start to its end, a batch at a time. Raises OSError."""
    yield (batch := read_new(path, None, budget=budget, options=options))
    while batch.more:
        yield (batch := read_new(path, batch.cursor, budget=budget, options=options))


def read_head(path: str, size: int) -> bytes:
    """The start of a file. A database is left to SQLite, whose locks would be lost if another opening were closed."""
    if path.endswith(DATABASE_SUFFIXES):
        return SQLITE_HEAD
    with open_source(path) as source:
        return source.read(0, size)


def _read_appended(path: str, cursor: Cursor | None, budget: int, options: Options) -> Batch:
    with open_source(path) as source:
        head = source.read(0, _CHECKED)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise OSError(errno.EILSEQ, "it is UTF-16; save it as UTF-8")
        document = is_document(path, head)
        restarted = cursor is not None and not _continues(cursor, source, head, document)
        if cursor is None or restarted:
            cursor = Cursor()
        before = cursor.line + cursor.messages
        if document:
            cursor.context = Context()
        feed = Feed(path, source, cursor.context, options)
        if document:
            restarted |= read_document(feed, cursor, os.path.getsize(path))
        more = not document and _read_lines(feed, cursor, budget)
        if feed.reader and not more:
            feed.reader.reach_end(options.final)
        cursor.check, cursor.fingerprint = _check(source, head, cursor.offset), _fingerprint(head)
    context = cursor.context
    is_explained = (feed.reader and feed.reader.understood) or context.automated or _awaits_a_tool(context)
    cursor.unexplained = 0 if is_explained else cursor.unexplained + cursor.line + cursor.messages - before
    turns, replies = (feed.reader.turns, feed.reader.replies) if feed.reader else ([], [])
    holding = context.starting and context.held is not None
    return Batch(turns, feed.damage, cursor, more, restarted, context.host, context.session, replies, holding=holding)


def _awaits_a_tool(context: Context) -> bool:
    """A host may write any number of progress records while a tool runs."""
    return context.prompted and context.move.actions[-1:] >= context.move.words[-1:] and bool(context.move.actions)


def fingerprint(path: str) -> str | None:
    """A hash of the file's start that stays the same as it grows or moves. None if it is too short or unreadable."""
    try:
        return _fingerprint(read_head(path, _CHECKED))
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
    if cursor.v != CURSOR_VERSION or cursor.own is not None:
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
