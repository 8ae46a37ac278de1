"""How far each transcript has been read, and the damage found on the way."""

import os
from dataclasses import dataclass

import msgspec

from goodcall.store.database import Database
from goodcall.store.files import Signature
from goodcall.transcripts.tail import Batch, Cursor, Damage

_MAX_DAMAGE_PER_FILE = 100


@dataclass(frozen=True)
class Checkpoint:
    cursor: Cursor | None = None
    was_at_end: bool = False  # the file had been read to its end


class Checkpoints:
    def __init__(self, database: Database) -> None:
        self._db = database

    def signatures(self) -> dict[str, Signature]:
        """Each file that has been read to its end, with what it looked like then."""
        rows = self._db.rows("SELECT path, signature FROM files WHERE signature IS NOT NULL")
        return {path: msgspec.json.decode(text, type=Signature) for path, text in rows}

    def get(self, path: str) -> Checkpoint | None:
        for cursor, signature in self._db.rows("SELECT cursor, signature FROM files WHERE path = ?", path):
            try:
                return Checkpoint(msgspec.json.decode(cursor, type=Cursor), signature is not None)
            except msgspec.DecodeError:
                return Checkpoint()  # another release's cursor; reading again is safe, since replays count once
        return None

    def save(self, path: str, batch: Batch, signature: Signature | None) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO files (path, host, fingerprint, signature, cursor) VALUES (?, ?, ?, ?, ?)",
            *(path, batch.host, batch.cursor.fingerprint, msgspec.json.encode(signature) if signature else None),
            msgspec.json.encode(batch.cursor),
        )
        if batch.restarted or batch.whole:
            self._db.run("DELETE FROM damage WHERE file = ?", path)
        if batch.damage:
            room = _MAX_DAMAGE_PER_FILE - self._db.value("SELECT count(*) FROM damage WHERE file = ?", path)
            for damage in batch.damage[: max(room, 0)]:
                self._db.run("INSERT OR REPLACE INTO damage VALUES (?, ?, ?)", path, damage.line, damage.reason)

    def rewind_present(self) -> None:
        """Has every file that is still there read again from its start."""
        for (path,) in self._db.rows("SELECT path FROM files"):
            if os.path.exists(path):
                self._db.run("DELETE FROM files WHERE path = ?", path)

    def vanished(self, fingerprint: str) -> list[str]:
        """The known files that began with this content and are no longer there."""
        rows = self._db.rows("SELECT path FROM files WHERE fingerprint = ?", fingerprint)
        return [path for (path,) in rows if not os.path.exists(path)]

    def follow_move(self, old: str, new: str) -> None:
        """`new` takes over the checkpoint, the damage and the turns."""
        with self._db.transaction():
            self._db.run("UPDATE files SET path = ? WHERE path = ?", new, old)
            self._db.run("UPDATE OR REPLACE damage SET file = ? WHERE file = ?", new, old)
            self._db.run("UPDATE turns SET file = ? WHERE file = ?", new, old)

    def damage(self) -> list[Damage]:
        """Returns the damaged lines of files that still exist."""
        rows = self._db.rows("SELECT file, line, reason FROM damage ORDER BY file, line")
        present = {file for file in {row[0] for row in rows} if os.path.exists(file)}
        return [Damage(*row) for row in rows if row[0] in present]

    def prune_vanished(self) -> None:
        vanished = [path for (path,) in self._db.rows("SELECT path FROM files") if not os.path.exists(path)]
        with self._db.transaction():
            for path in vanished:
                self._db.run("DELETE FROM files WHERE path = ?", path)
                self._db.run("DELETE FROM damage WHERE file = ?", path)
