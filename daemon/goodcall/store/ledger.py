"""The append-only record of the user's decisions. It holds no transcript text, and nothing can rebuild it."""

import threading
from collections import defaultdict
from pathlib import Path

from goodcall import clock
from goodcall.errors import StoreError
from goodcall.store.files import append_line
from goodcall.store.jsonl import Record, encode_line, read_records

LEDGER_VERSION = 1


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._by_kind: defaultdict[str, list[Record]] = defaultdict(list)
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        self._count = 0
        self.damaged_lines: list[int] = []
        for number, event in read_records(path):
            if event is None or not (isinstance(event.get("kind"), str) and isinstance(event.get("ts"), str)):
                self.damaged_lines.append(number)
            elif event.get("v") != LEDGER_VERSION:
                raise StoreError(f"{path} line {number} was written by a newer goodcall. Upgrade goodcall.")
            else:
                self._remember(event)

    def record(self, kind: str, **fields: object) -> None:
        """Returns once the decision is on disk."""
        event = {"v": LEDGER_VERSION, "ts": clock.stamp(), "kind": kind, **fields}
        with self._lock:
            append_line(self._path, encode_line(event))
            self._remember(event)

    def events(self, *kinds: str) -> list[Record]:
        """The events of these kinds, in the order they were recorded. `n` is an event's place in that order."""
        with self._lock:
            return sorted((event for kind in kinds for event in self._by_kind[kind]), key=lambda event: event["n"])

    def names(self, kind: str, id: str) -> bool:
        """Whether an event of this kind lists `id` among its `ids`."""
        return id in self._ids[kind]

    def _remember(self, event: Record) -> None:
        self._count += 1
        self._by_kind[event["kind"]].append(event | {"n": self._count})
        self._ids[event["kind"]].update(event.get("ids", ()))
