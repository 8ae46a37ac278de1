"""The append-only record of the user's decisions. It holds no transcript text, and nothing can rebuild it."""

import threading
from collections import defaultdict
from pathlib import Path
from typing import TypeVar

import msgspec

from goodcall import clock
from goodcall.errors import StoreError
from goodcall.store.files import append_line
from goodcall.store.jsonl import Record, encode_line, read_records

LEDGER_VERSION = 1


class LedgerEvent(msgspec.Struct, tag_field="kind", kw_only=True, omit_defaults=True):
    """A subclass is one kind of event, named by its `tag`."""

    ts: str = ""  # set when it is appended, unless it comes from a backup


_Event = TypeVar("_Event", bound=LedgerEvent)


def as_record(event: LedgerEvent) -> Record:
    """An event as a line of a ledger has it."""
    fields: Record = msgspec.to_builtins(event)
    return {"v": LEDGER_VERSION, "ts": event.ts} | fields


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._by_kind: defaultdict[str, list[tuple[int, Record]]] = defaultdict(list)  # each with its line
        self._last_line = 0
        self.damaged_lines: list[int] = []
        for number, event in read_records(path):
            self._last_line = number
            if event is None or not (isinstance(event.get("kind"), str) and isinstance(event.get("ts"), str)):
                self.damaged_lines.append(number)
            elif event.get("v") != LEDGER_VERSION:
                raise StoreError(f"{path} line {number} was written by a newer goodcall. Upgrade goodcall.")
            else:
                self._by_kind[event["kind"]].append((number, event))

    def append(self, event: _Event) -> _Event:
        """Records the event, and returns it with its time once it is on disk."""
        stamped = msgspec.structs.replace(event, ts=event.ts or clock.stamp())
        record = as_record(stamped)
        with self._lock:
            append_line(self._path, encode_line(record))
            self._last_line += 1
            self._by_kind[record["kind"]].append((self._last_line, record))
        return stamped

    def read(self, *kinds: type[_Event]) -> list[_Event]:
        """The events of these kinds, in the order they were recorded. One in another shape counts as damage."""
        by_tag, events = {str(kind.__struct_config__.tag): kind for kind in kinds}, []
        with self._lock:
            lines = sorted(line for tag in by_tag for line in self._by_kind[tag])
        for number, record in lines:
            try:
                events.append(msgspec.convert(record, by_tag[record["kind"]]))
            except msgspec.ValidationError:
                self.damaged_lines = sorted({*self.damaged_lines, number})
        return events
