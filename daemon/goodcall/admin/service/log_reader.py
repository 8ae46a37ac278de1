"""Reading the daemon's log: JSON lines, of which the older ones are in `<log>.1`."""

import json
import os
from pathlib import Path
from typing import Any

from goodcall.store.files import explaining
from goodcall.terminal import one_line

Entry = dict[str, Any]

_SIGNATURE_BYTES = 256


class LogReader:
    """Gives each complete line once, also across a rotation."""

    def __init__(self, log: Path) -> None:
        self._log = log
        self._rotated = log.with_name(f"{log.name}.1")
        # A file is known by its first bytes, which hold a time: an inode can be reused at once.
        self._signature = b""
        self._offset = 0

    def last(self, count: int) -> list[Entry]:
        """The newest `count` entries. `new` goes on from here."""
        self._signature, self._offset = b"", 0
        lines = self._read_on(self._log)
        if len(lines) < count:
            lines = LogReader(self._rotated)._read_on(self._rotated) + lines
        return [_parse(line) for line in lines[max(0, len(lines) - count) :]]

    def new(self) -> list[Entry]:
        missed = self._read_on(self._rotated, only_if_known=True)
        return [_parse(line) for line in missed + self._read_on(self._log)]

    def _read_on(self, path: Path, only_if_known: bool = False) -> list[bytes]:
        with explaining("read", path):
            try:
                file = path.open("rb")
            except FileNotFoundError:
                return []
            with file:
                head = file.read(_SIGNATURE_BYTES)
                is_known = bool(self._signature) and head.startswith(self._signature)
                if not head or (only_if_known and not is_known):
                    return []
                if not is_known or os.fstat(file.fileno()).st_size < self._offset:
                    self._offset = 0
                file.seek(self._offset)
                complete, newline, _ = file.read().rpartition(b"\n")
        self._signature = head
        self._offset += len(complete) + len(newline)
        return [line for line in complete.split(b"\n") if line.strip()]


def format_entry(entry: Entry) -> str:
    """An entry as a line for people."""
    details = dict(entry)
    when, level, event = (str(details.pop(key, "")) for key in ("timestamp", "level", "event"))
    pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in details.items())
    return one_line(" ".join([when, level.upper(), event, *pairs]))


def _parse(line: bytes) -> Entry:
    """Returns the line's entry. A line torn by a crash gives one that holds only its text."""
    text = line.decode(errors="replace")
    try:
        entry = json.loads(text)
    except (ValueError, RecursionError):
        entry = None
    return entry if isinstance(entry, dict) else {"event": text, "unparsed": True}
