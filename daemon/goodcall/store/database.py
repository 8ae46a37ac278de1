"""The SQLite state: one connection that all threads share."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from goodcall.errors import StoreError
from goodcall.store.files import explaining
from goodcall.store.migrations import migrate

_WRITER_WAIT_SECONDS = 10
_READER_WAIT_SECONDS = 1  # capture waits meanwhile


class CorruptDatabaseError(StoreError):
    pass


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.found_corrupt = False
        self._lock = threading.RLock()
        with explaining("open", path):
            # SQLite would create it 0644, and its journal files take their mode from it.
            if not path.exists():
                path.touch(0o600)
        with self._explaining():
            self._connection = sqlite3.connect(
                path, check_same_thread=False, isolation_level=None, timeout=_WRITER_WAIT_SECONDS
            )
        try:
            self._prepare()
        except StoreError:
            self._connection.close()
            raise
        self._inode = path.stat().st_ino

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with other threads kept out. An inner transaction joins the outer one."""
        with self._lock, self._explaining():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def run(self, sql: str, *values: object) -> int:
        """Returns how many rows changed."""
        with self._lock, self._explaining():
            return self._connection.execute(sql, values).rowcount

    def rows(self, sql: str, *values: object) -> Sequence[Any]:
        with self._lock, self._explaining():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def ids_starting_with(self, table: str, prefix: str) -> list[str]:
        """The first few, which is enough to tell whether the prefix is ambiguous."""
        sql = f"SELECT id FROM {table} WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 5"
        return [id for (id,) in self.rows(sql, prefix)]

    def fact(self, name: str) -> str | None:
        fact: str | None = self.value("SELECT value FROM facts WHERE name = ?", name)
        return fact

    def set_fact(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)

    def check(self) -> None:
        """Reads every page. Raises CorruptDatabaseError."""
        if self.value("PRAGMA quick_check(1)") != "ok":
            self.found_corrupt = True
            raise CorruptDatabaseError(f"{self.path} is corrupt")

    def scrub(self) -> None:
        """Leaves no trace of deleted rows in the database's files. Raises StoreError if a reader prevents that."""
        self._empty_journal()  # first too, or each vain try would add a copy of the database to the journal
        self.run("VACUUM")
        self._empty_journal()

    @property
    def is_lost(self) -> bool:
        """Whether it has turned out corrupt, or has been deleted or replaced under us."""
        try:
            return self.found_corrupt or os.stat(self.path).st_ino != self._inode
        except FileNotFoundError:
            return True

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _empty_journal(self) -> None:
        with self._lock:
            self.rows(f"PRAGMA busy_timeout={_READER_WAIT_SECONDS * 1000}")
            try:
                is_blocked = self.value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self.rows(f"PRAGMA busy_timeout={_WRITER_WAIT_SECONDS * 1000}")
        if is_blocked:
            raise StoreError(f"another program is reading {self.path}, which keeps deleted text in its journal")

    def _prepare(self) -> None:
        # Commits need no sync of their own: the transcripts, the stores and the ledger can replay a lost one.
        for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
            self.rows(f"PRAGMA {pragma}")
        self.rows("PRAGMA cache_size=-1024")  # KiB, which an idle daemon keeps; the system caches the file anyway
        with self._explaining():
            migrate(self._connection, self.path)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self.found_corrupt = True
                raise CorruptDatabaseError(f"{self.path} is corrupt") from None
            if isinstance(error, sqlite3.OperationalError):
                raise StoreError(f"cannot use {self.path}: {error}") from None
            raise
