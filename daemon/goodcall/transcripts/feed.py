"""Handing a file's records to its host's reader, and noting those that are damaged."""

from typing import Any

import msgspec

from goodcall.transcripts.cursor import Context, Place
from goodcall.transcripts.hosts import READERS
from goodcall.transcripts.hosts.base import Reader
from goodcall.transcripts.records import DECODE_ERRORS, Damage, ShapeError, as_text, mended, reason_for
from goodcall.transcripts.source import Source


class Feed:
    def __init__(self, path: str, source: Source, context: Context) -> None:
        self.path = path
        self.source = source
        self.context = context
        self.damage: list[Damage] = []
        self.reader: Reader[Any] | None = READERS[context.host](path, source, context) if context.host else None

    def report(self, line: int, reason: str) -> None:
        self.damage.append(Damage(self.path, line, reason))

    def take_lines(self, block: bytes, offset: int, line: int) -> tuple[int, int]:
        """Takes the whole lines of `block`, which starts at `offset` in `line`. Returns the offset and line after."""
        view, find, start = memoryview(block), block.find, 0
        while (end := find(b"\n", start)) >= 0:
            self.take(view[start:end], (offset + start, end - start, line))
            start = end + 1
            line += 1
        return offset + start, line

    def take(self, data: bytes | memoryview, place: Place) -> None:
        reader = self.reader
        if reader is None:
            self._take_with_care(bytes(data), place)
            return
        try:
            reader.take(reader.decoder.decode(data), place)
        except DECODE_ERRORS:
            self._take_with_care(bytes(data), place)
        except ShapeError as error:
            self.report(place[2], reason_for(error))

    def _take_with_care(self, data: bytes, place: Place) -> None:
        """The slow way, for a file's first lines and for those that the host's decoder refused."""
        if data.startswith(b"\0"):
            self.report(place[2], "NUL bytes where a write was lost")
        if not (data := mended(data)):
            return
        try:
            record = msgspec.json.decode(data)
        except DECODE_ERRORS as error:
            if not (self.damage and self.damage[-1].line == place[2]):
                self.report(place[2], reason_for(error))
            return
        if not isinstance(record, dict):
            if self.reader:
                self.report(place[2], "not a JSON object")
            return
        if reader := self.reader or self._recognize(record):
            try:
                reader.take(reader.decoder.decode(data), place)
            except (ShapeError, *DECODE_ERRORS) as error:
                if as_text(record.get("type")) in reader.known_types:
                    self.report(place[2], reason_for(error))

    def _recognize(self, record: dict[str, Any]) -> Reader[Any] | None:
        for host, reader in READERS.items():
            if reader.recognizes(record):
                self.context.host, self.reader = host, reader(self.path, self.source, self.context)
                break
        return self.reader
