"""The turns that were not allowed into the index, so that no copy of one gets in later.

The file holds only hashes: ids and replay keys. Nothing can rebuild it, so the table is just a copy for looking up.
"""

from collections.abc import Iterable
from pathlib import Path

from goodcall.store.database import Database
from goodcall.store.files import append_line, explaining
from goodcall.store.jsonl import encode_line, read_records
from goodcall.turn import Turn

_LOADED_SIZE = "kept_out_size"


def keys_of(turn: Turn) -> list[str]:
    """Each copy of a turn has one of these."""
    return [turn.id, turn.replay_key] if turn.replay_key else [turn.id]


def read_keys(path: Path) -> list[str]:
    lists = (record.get("keys") for _, record in read_records(path) if record)
    return [key for keys in lists if isinstance(keys, list) for key in keys if isinstance(key, str)]


class KeptOut:
    def __init__(self, database: Database, path: Path) -> None:
        self._db, self._path = database, path

    def holds(self, turn: Turn) -> bool:
        return bool(self._db.value("SELECT 1 FROM kept_out WHERE key IN (?, ?)", turn.id, turn.replay_key))

    def add(self, keys: Iterable[str]) -> None:
        """Returns once they are on disk."""
        with self._db.transaction():
            self.load()
            if new := [key for key in keys if self._db.run("INSERT OR IGNORE INTO kept_out VALUES (?)", key)]:
                append_line(self._path, encode_line({"v": 1, "keys": new}))
                self._db.set_fact(_LOADED_SIZE, self._size())

    def load(self) -> None:
        """Brings the table up to date with the file, after a rebuild or a lost commit."""
        if (size := self._size()) != (self._db.fact(_LOADED_SIZE) or "0"):
            with self._db.transaction():
                for key in read_keys(self._path):
                    self._db.run("INSERT OR IGNORE INTO kept_out VALUES (?)", key)
                self._db.set_fact(_LOADED_SIZE, size)

    def _size(self) -> str:
        with explaining("read", self._path):
            return str(self._path.stat().st_size if self._path.exists() else 0)
