"""Transcripts of one session whose host changes what it has written, so that each change is read from the start."""

import io
import os
from abc import abstractmethod
from collections.abc import Iterator

import msgspec

from goodcall.transcripts.conversation import Conversation, Given, add_to_batch
from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.options import Options
from goodcall.transcripts.records import DECODE_ERRORS, Damage, ShapeError, mended, parse, reason_for
from goodcall.transcripts.source import open_source
from goodcall.transcripts.storage import Batch, Storage

LARGEST_REWRITTEN = 256 << 20


class RewrittenFile(Storage):
    @abstractmethod
    def load(self, path: str, data: bytes, cursor: Cursor) -> Conversation:
        """The session in `data`. `cursor` is as the last read left it. Raises what `reason_for` explains."""

    def read_new(self, path: str, cursor: Cursor, budget: int, options: Options) -> Batch:
        context = cursor.context
        batch = Batch([], [], cursor, False, False, self.host, context.session, whole=True)
        with open_source(path) as source:
            if (size := os.path.getsize(path)) > LARGEST_REWRITTEN:
                batch.damage.append(Damage(path, 1, f"a rewritten file over {LARGEST_REWRITTEN >> 20} MiB"))
                return batch
            data = source.read(0, size)
        if not data.strip():
            return batch
        try:
            conversation = self.load(path, data, cursor)
        except (ShapeError, *DECODE_ERRORS) as error:
            if options.final or "truncated" not in str(error):  # else the host is still writing it
                batch.damage.append(Damage(path, 1, reason_for(error)))
            return batch
        # A file that is caught half rewritten must not make its later turns look new.
        given = msgspec.convert(cursor.own or [], Given)
        cursor.own = list(dict.fromkeys(given + add_to_batch(batch, path, conversation, given, options)))
        cursor.offset, cursor.unexplained = len(data), conversation.unexplained
        context.host, context.cwd, context.remote = self.host, conversation.cwd, conversation.remote
        context.session = batch.session = conversation.session
        return batch


def session_named_by(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def whole_lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The lines that hold something, with their numbers. An unfinished last line is left out."""
    if b"\n" not in data and b"}\r{" in data:
        raise ShapeError("lines end in a carriage return with no line feed")
    for number, line in enumerate(io.BytesIO(data), 1):
        if (text := mended(line)) and (line.endswith(b"\n") or isinstance(parse(text), dict)):
            yield number, text
