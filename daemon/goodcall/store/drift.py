"""Hosts whose files keep growing and yield no turns, as they would after a change of format."""

import os

import msgspec

from goodcall.store.database import Database
from goodcall.transcripts.storage import Batch

_FACT = "unexplained_records"
_FEWEST_IN_A_FILE = 4  # hosts end many a session with a few records of bookkeeping
_FEWEST_IN_ALL = 20
_MOST_FILES = 20

_Counts = dict[str, dict[str, int]]  # by host and file


def note_yield(db: Database, host: str, path: str, batch: Batch) -> None:
    """Counts the records that were not understood since the host's last turn."""
    counts = _counts(db)
    before = counts.get(host, {})
    files = {} if batch.turns else {file: count for file, count in before.items() if file != path}
    if batch.cursor.unexplained >= _FEWEST_IN_A_FILE:
        files[path] = batch.cursor.unexplained
    if files != before:
        db.set_fact(_FACT, msgspec.json.encode(counts | {host: dict(list(files.items())[-_MOST_FILES:])}).decode())


def drifting_hosts(db: Database) -> dict[str, str]:
    """The latest such file of each such host."""
    drifting = {}
    for host, counts in _counts(db).items():
        files = [file for file in counts if os.path.exists(file)]
        if host != "custom" and sum(counts[file] for file in files) >= _FEWEST_IN_ALL:
            drifting[host] = files[-1]
    return drifting


def _counts(db: Database) -> _Counts:
    return msgspec.json.decode(db.fact(_FACT) or "{}", type=_Counts)
