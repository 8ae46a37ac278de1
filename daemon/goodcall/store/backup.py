"""A second copy of the turn index, for the turns whose transcripts the hosts have since deleted."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from goodcall.locations import Locations
from goodcall.store.database import Database
from goodcall.store.files import explaining, sync
from goodcall.store.migrations import migrate
from goodcall.store.search_index import SearchIndex
from goodcall.store.turn_index import TURN_COLUMNS, IndexedTurn, indexed_turn

_one_at_a_time = threading.Lock()


def write_backup(database: Database, path: Path) -> None:
    """A compact copy, so nothing that was deleted from the index lingers in it."""
    SearchIndex(database).clear_remains()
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


def erase_copies(database: Database, locations: Locations) -> None:
    """Leaves no trace of deleted or changed rows: not in the database's files, the backup or a set-aside database."""
    with explaining("delete", locations.corrupt_database):
        locations.corrupt_database.unlink(missing_ok=True)
    SearchIndex(database).drop_wording()
    write_backup(database, locations.index_backup)
    database.scrub()


def salvage_turns(path: Path, on_error: Callable[[str], None]) -> Iterator[IndexedTurn]:
    """As many turns as can be read from a backup or a damaged database, once it is migrated to today's schema.

    `on_error` is told why some could not be. Raises StoreError if the file is from a newer release.
    """
    if not path.exists():
        return
    unreadable = 0
    try:
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
            try:
                migrate(connection, path)
            except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
                # The damage may lie in another table, so the turns are still worth a try.
                on_error(f"cannot migrate {path}: {error}")
            for row in connection.execute(f"SELECT {TURN_COLUMNS} FROM turns"):
                try:
                    yield indexed_turn(*row)
                except (msgspec.DecodeError, TypeError):
                    unreadable += 1
    except sqlite3.DatabaseError as error:
        on_error(f"cannot read {path}: {error}")
    if unreadable:
        on_error(f"cannot read {unreadable} of the turns in {path}")
