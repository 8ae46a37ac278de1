"""A second copy of the turn index, for the turns whose transcripts the hosts have since deleted."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

import msgspec

from goodcall.store.database import Database
from goodcall.store.files import explaining, sync
from goodcall.store.turn_index import TURN_COLUMNS, IndexedTurn, indexed_turn

_one_at_a_time = threading.Lock()


def write_backup(database: Database, path: Path) -> None:
    """A compact copy, so nothing that was deleted from the index lingers in it."""
    partial = path.with_suffix(".partial")
    with _one_at_a_time, explaining("write", path):
        try:
            partial.unlink(missing_ok=True)
            partial.touch(0o600)
            database.run("VACUUM INTO ?", str(partial))
            with partial.open("rb+") as file:
                sync(file.fileno())
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def salvage_turns(path: Path) -> Iterator[IndexedTurn]:
    """As many turns as can be read from a backup, or from a damaged database."""
    if not path.exists():
        return
    with contextlib.suppress(sqlite3.DatabaseError), contextlib.closing(sqlite3.connect(path)) as connection:
        for row in connection.execute(f"SELECT {TURN_COLUMNS} FROM turns"):
            with contextlib.suppress(msgspec.DecodeError, TypeError):
                yield indexed_turn(*row)
