"""Brings a database file up to today's schema."""

import sqlite3
from pathlib import Path

from goodcall.errors import StoreError
from goodcall.store import schema


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Runs the steps that the file at `path` lacks, each in a transaction with the new version number."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(schema.MIGRATIONS):
        raise StoreError(f"{path} was written by a newer goodcall. Upgrade goodcall.")
    for number, step in enumerate(schema.MIGRATIONS[version:], version + 1):
        with connection:
            if isinstance(step, str):
                connection.executescript(f"BEGIN; {step}")
            else:
                connection.execute("BEGIN")
                step(connection)
            connection.execute(f"PRAGMA user_version={number}")
