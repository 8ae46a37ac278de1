"""The append-only record of the user's decisions. It holds no transcript text, and nothing can rebuild it."""

import threading
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeVar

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


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._by_kind: defaultdict[str, list[Record]] = defaultdict(list)
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        self._last_line = 0
        self.damaged_lines: list[int] = []
        for number, event in read_records(path):
            self._last_line = number
            if event is None or not (isinstance(event.get("kind"), str) and isinstance(event.get("ts"), str)):
                self.damaged_lines.append(number)
            elif event.get("v") != LEDGER_VERSION:
                raise StoreError(f"{path} line {number} was written by a newer goodcall. Upgrade goodcall.")
            else:
                self._remember(event)

    def append(self, event: _Event) -> _Event:
        """Records the event, and returns it with its time."""
        stamped = msgspec.structs.replace(event, ts=event.ts or clock.stamp())
        self.record(**msgspec.to_builtins(stamped))
        return stamped

    def read(self, *kinds: type[LedgerEvent]) -> list[Any]:
        """The events of these kinds, in the order they were recorded. One in another shape counts as damage."""
        by_tag, events = {str(kind.__struct_config__.tag): kind for kind in kinds}, []
        for record in self.events(*by_tag):
            try:
                events.append(msgspec.convert(record, by_tag[record["kind"]]))
            except msgspec.ValidationError:
                self.damaged_lines = sorted({*self.damaged_lines, record["n"]})
        return events

    def record(self, kind: str, **fields: object) -> None:
        """Returns once the decision is on disk."""
        event = {"v": LEDGER_VERSION, "ts": clock.stamp(), "kind": kind, **fields}
        with self._lock:
            append_line(self._path, encode_line(event))
            self._last_line += 1
            self._remember(event)

    def events(self, *kinds: str) -> list[Record]:
        """The events of these kinds, in the order they were recorded. `n` is an event's line."""
        with self._lock:
            return sorted((event for kind in kinds for event in self._by_kind[kind]), key=lambda event: event["n"])

    def names(self, kind: str, id: str) -> bool:
        """Whether an event of this kind lists `id` among its `ids`."""
        return id in self._ids[kind]

    def _remember(self, event: Record) -> None:
        self._by_kind[event["kind"]].append(event | {"n": self._last_line})
        self._ids[event["kind"]].update(event.get("ids", ()))
