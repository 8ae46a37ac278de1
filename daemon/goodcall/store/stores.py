"""The main store and the sidecar: two JSONL files under one lock."""

from collections.abc import Callable, Iterable
from pathlib import Path

from goodcall.locations import Locations
from goodcall.store.database import Database
from goodcall.store.files import append_line, explaining, rewrite, signature
from goodcall.store.jsonl import Record, decode_line, encode_line, read_records
from goodcall.store.lock import StoreLock

STORE_VERSION = 1


def is_entry(record: Record) -> bool:
    """Whether a line is one of ours. Other tools write to these files too."""
    return record.get("v") == STORE_VERSION and isinstance(record.get("id"), str)


def revision(record: Record) -> int:
    rev = record.get("rev")
    return rev if isinstance(rev, int) else 0


def read_entries(path: Path) -> dict[str, Record]:
    """Our entries by id. Of lines with one id, the highest `rev` wins."""
    entries: dict[str, Record] = {}
    for _, record in read_records(path):
        if record and is_entry(record) and revision(record) >= revision(entries.get(record["id"], record)):
            entries[record["id"]] = record
    return entries


class EntryFile:
    """One store. Hold `Stores.locked` for anything but a count."""

    def __init__(self, name: str, path: Path, database: Database) -> None:
        self.path = path
        self._name, self._db = name, database

    def __contains__(self, id: str) -> bool:
        self._refresh_ids()
        return bool(self._db.value("SELECT 1 FROM stored WHERE store = ? AND id = ?", self._name, id))

    def __len__(self) -> int:
        self._refresh_ids()
        return int(self._db.value("SELECT count(*) FROM stored WHERE store = ?", self._name))

    def ids(self) -> set[str]:
        self._refresh_ids()
        return {id for (id,) in self._db.rows("SELECT id FROM stored WHERE store = ?", self._name)}

    def entries(self) -> dict[str, Record]:
        return read_entries(self.path)

    def entries_for(self, ids: Iterable[str]) -> dict[str, Record]:
        """Those of these entries that are here. The file is read only if there is one."""
        present = [id for id in ids if id in self]
        entries = self.entries() if present else {}
        return {id: entries[id] for id in present if id in entries}

    def add(self, record: Record) -> bool:
        """Appends an entry unless its id is there already, so repeating it after a crash is harmless."""
        if record["id"] in self:
            return False
        line, size = encode_line(record), self.size()
        append_line(self.path, line)
        # If anybody else wrote too, the noted version stays stale and the ids are read again.
        if self.size() == size + len(line) + 1:
            with self._db.transaction():
                self._db.run("INSERT OR IGNORE INTO stored VALUES (?, ?)", self._name, record["id"])
                self._db.set_fact(f"{self._name}_version", self.version())
        return True

    def revise(self, change: Callable[[Record], Record | None]) -> bool:
        """Passes each of our lines through `change`; None deletes it. Every other byte stays as it is."""

        def revised_line(line: bytes) -> bytes:
            record = decode_line(line)
            if record is None or not is_entry(record):
                return line
            changed = change(record)
            if changed is None:
                return b""
            return line if changed == record else encode_line(changed) + line[len(line.rstrip(b"\r\n")) :]

        def revised(old: bytes) -> bytes:
            *ended, last = old.split(b"\n")
            return b"".join(map(revised_line, [*(line + b"\n" for line in ended), last]))

        return self.path.exists() and rewrite(self.path, revised)

    def _refresh_ids(self) -> None:
        version = self.version()
        if self._db.fact(f"{self._name}_version") == version:
            return
        ids = [record["id"] for _, record in read_records(self.path) if record and is_entry(record)]
        with self._db.transaction():
            # `status` counts without the lock, and must not put its older list over a writer's.
            if self._db.fact(f"{self._name}_version") == self.version():
                return
            self._db.run("DELETE FROM stored WHERE store = ?", self._name)
            for id in ids:
                self._db.run("INSERT OR IGNORE INTO stored VALUES (?, ?)", self._name, id)
            self._db.set_fact(f"{self._name}_version", version)

    def version(self) -> str:
        with explaining("read", self.path):
            return f"{self.path} {signature(self.path.stat()) if self.path.exists() else None}"

    def size(self) -> int:
        with explaining("read", self.path):
            return self.path.stat().st_size if self.path.exists() else 0


class Stores:
    def __init__(self, locations: Locations, database: Database) -> None:
        self.main = EntryFile("main", locations.store, database)
        self.sidecar = EntryFile("sidecar", locations.sidecar, database)
        self.locked = StoreLock(locations).held

    def version(self) -> str:
        """Changes whenever either file does."""
        return f"{self.main.version()} {self.sidecar.version()}"
