"""Handing a file's records to its host's reader, and noting those that are damaged."""

from typing import Any

import msgspec

from goodcall.transcripts.cursor import Context, RecordPlace
from goodcall.transcripts.hosts.base import Reader
from goodcall.transcripts.options import Options
from goodcall.transcripts.records import (
    DECODE_ERRORS,
    Damage,
    ShapeError,
    as_dict,
    as_text,
    mended,
    parse,
    reason_for,
    whole_records,
)
from goodcall.transcripts.registry import READERS
from goodcall.transcripts.source import Source


class Feed:
    def __init__(self, path: str, source: Source, context: Context, options: Options) -> None:
        self.path = path
        self.source = source
        self.context = context
        self.options = options
        self.damage: list[Damage] = []
        self.reader = self._reader_for(context.host) if context.host else None

    def report(self, line: int, reason: str) -> None:
        self.damage.append(Damage(self.path, line, reason))

    def take_lines(self, block: bytes, offset: int, line: int) -> tuple[int, int]:
        """Takes the whole lines of `block`, which starts at `offset` in `line`. Returns the offset and line after."""
        view, find, start = memoryview(block), block.find, 0
        reader = None if self.options.on_event else self.reader
        while (end := find(b"\n", start)) >= 0:
            place = (offset + start, end - start, line)
            if reader is None:
                self.take(block[start:end], place)
                reader = None if self.options.on_event else self.reader
            else:
                try:  # nearly every byte of every transcript passes here, so it repeats a little of `take`
                    reader.take(reader.decoder.decode(view[start:end]), place)
                except (ShapeError, *DECODE_ERRORS):
                    self._take_with_care(block[start:end], place)
            start = end + 1
            line += 1
        return offset + start, line

    def take(self, data: bytes, place: RecordPlace) -> None:
        try:
            if self.reader is None:
                raise ShapeError("the host is not known yet")
            self.reader.take(self.reader.decoder.decode(data), place)
        except (ShapeError, *DECODE_ERRORS):
            self._take_with_care(data, place)
        if self.reader and self.options.on_event:
            for event in self.reader.events(as_dict(parse(data))):
                self.options.on_event(event, place[2])

    def _take_with_care(self, data: bytes, place: RecordPlace) -> None:
        """The slow way, for a file's first lines and for those that the host's decoder refused."""
        if data.startswith(b"\0"):
            self.report(place[2], "NUL bytes where a write was lost")
        line = data
        if not (data := mended(data)):
            return
        try:
            record = msgspec.json.decode(data)
        except DECODE_ERRORS as error:
            if not (self.damage and self.damage[-1].line == place[2]):
                self.report(place[2], reason_for(error))
            for start, end in whole_records(line):
                if end - start < len(line):
                    self.take(line[start:end], (place[0] + start, end - start, place[2]))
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
                self.context.host, self.reader = host, self._reader_for(host)
                break
        return self.reader

    def _reader_for(self, host: str) -> Reader[Any]:
        reader = READERS[host](self.path, self.source, self.context)
        reader.text_only = self.options.text_only
        return reader
