"""Transcripts in another program's SQLite database, which holds many sessions.

It is opened read-only, for one batch at a time. `file` is the database, and `line` a message's place in its session.
"""

import contextlib
import errno
import os
import time
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

import msgspec

from goodcall.transcripts.conversation import Conversation, Given, add_to_batch
from goodcall.transcripts.cursor import Cursor, digest
from goodcall.transcripts.options import Options
from goodcall.transcripts.storage import Batch, Signature, Storage, file_signature

if TYPE_CHECKING:
    from sqlite3 import Connection

SQLITE_HEAD = b"SQLite format 3\0"
DATABASE_SUFFIXES = (".db", ".vscdb", ".sqlite", ".sqlite3")

_BUSY_SECONDS = 1
_BYTES_PER_SECOND = 20 << 20  # turns a budget into time, which also bounds how long the database is held open
_FOLLOWED = 8  # the latest sessions are looked at after every change, since their rows change in place
_OVERLAP = 40  # messages read again, for rows that were unfinished, and for the agent's move
_ROWS_REUSED = 500
_IN_SESSION = " in session "


class Newest(msgspec.Struct):
    """What was newest at the last look."""

    time: int = 0
    row: int = 0
    key: str = ""  # of that row


class _Followed(msgspec.Struct):
    messages: int = 0
    check: str = ""  # a hash of their ids, to notice a rewind
    given: Given = []


class _Progress(msgspec.Struct):
    inode: int = 0
    newest: Newest = msgspec.field(default_factory=Newest)
    pending: list[str] = []  # the next to read is last
    followed: dict[str, _Followed] = {}  # the latest is last


class SessionDatabase(Storage):
    tables: ClassVar[frozenset[str]]  # those that it must have
    settle_seconds = 2  # a commit reaches the log before readers may see it, and showing it touches no file

    @abstractmethod
    def changed_sessions(self, db: "Connection", newest: Newest) -> list[str]:
        """The sessions that may have changed since `newest`, which it moves on. The oldest comes first."""

    @abstractmethod
    def message_ids(self, db: "Connection", session: str) -> list[str]:
        """Returns the ids of a session's messages, in order."""

    @abstractmethod
    def load(self, db: "Connection", path: str, session: str, messages: Sequence[tuple[int, str]]) -> Conversation:
        """These messages of a session, each given by its place and its id."""

    def unexplained(self, db: "Connection") -> int:
        """How many rows are in a format that cannot be read yet."""
        return 0

    def signature(self, path: str) -> Signature:
        """Writes go to the log. An empty one does not count, since opening the database makes it."""
        inode, size, written = file_signature(path)
        with contextlib.suppress(FileNotFoundError):
            _, log_size, logged = file_signature(f"{path}-wal")
            if log_size:
                return inode, size + log_size, max(written, logged)
        return inode, size, written

    def read_new(self, path: str, cursor: Cursor, budget: int, options: Options) -> Batch:
        progress, inode = msgspec.convert(cursor.own or {}, _Progress), os.stat(path).st_ino
        replaced = progress.inode not in (0, inode)
        progress = _Progress(inode) if progress.inode != inode else progress
        batch = Batch([], [], cursor, False, replaced, None, None)
        deadline = time.monotonic() + budget / _BYTES_PER_SECOND
        with opened(path) as db:
            present = table_names(db)
            cursor.offset = len(present)
            if not self.tables <= present:
                cursor.unexplained += bool(present)
                return batch
            batch.host = cursor.context.host = self.host
            for session in self._most_urgent(db, progress, options):
                self._read_session(db, path, session, progress, batch, options)
            while progress.pending:
                self._read_session(db, path, progress.pending.pop(), progress, batch, options)
                if time.monotonic() > deadline:
                    break
            cursor.unexplained = max(cursor.unexplained, self.unexplained(db))
        batch.more, cursor.own = bool(progress.pending), msgspec.to_builtins(progress)
        return batch

    def _most_urgent(self, db: "Connection", progress: _Progress, options: Options) -> list[str]:
        """Queues the sessions that have changed, and returns those that must not wait behind history."""
        if options.session:
            return [options.session]
        if options.final and progress.pending:
            return []
        is_first = progress.newest == Newest()
        changed = self.changed_sessions(db, progress.newest)
        if options.on_event:  # whoever hears events takes them for one session's
            return changed[-1:]
        is_following = not (is_first or progress.pending)
        urgent = dict.fromkeys([*progress.followed] * is_following + ([] if is_first else changed[-_FOLLOWED:]))
        progress.pending = [it for it in dict.fromkeys([*progress.pending, *reversed(changed)]) if it not in urgent]
        return list(urgent)

    def _read_session(
        self, db: "Connection", path: str, session: str, progress: _Progress, batch: Batch, options: Options
    ) -> None:
        ids = self.message_ids(db, session)
        before = progress.followed.get(session, _Followed())
        start = max(before.messages - _OVERLAP, 0) if before.check == digest(*ids[: before.messages]) else 0
        conversation = self.load(db, path, session, list(enumerate(ids, 1))[start:])
        conversation.damage = [(line, reason + _IN_SESSION + session) for line, reason in conversation.damage]
        now = _Followed(len(ids), digest(*ids), add_to_batch(batch, path, conversation, before.given, options))
        if conversation.automated or not ids:
            progress.followed.pop(session, None)
            return
        if now.check != before.check:
            progress.followed.pop(session, None)
            if times := [ts for _, _, ts in conversation.items if ts]:
                batch.activity[session] = max(times)
            if start == 0:
                batch.cursor.unexplained = conversation.unexplained and batch.cursor.unexplained + len(ids)
        progress.followed = dict(list((progress.followed | {session: now}).items())[-_FOLLOWED:])


def damaged_session(reason: str) -> str | None:
    """The one session that damage in a database bears on. None for damage that bears on all of its file."""
    return reason.partition(_IN_SESSION)[2] or None


def table_names(db: "Connection") -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def first_new_row(db: "Connection", table: str, key: str, newest: Newest) -> int:
    """The lowest rowid of `table` that may have been added since `newest`, which it moves on."""
    last = db.execute(f"SELECT rowid, {key} FROM {table} ORDER BY rowid DESC LIMIT 1").fetchone() or (0, "")
    seen = db.execute(f"SELECT {key} FROM {table} WHERE rowid = ?", (newest.row,)).fetchone()
    # SQLite uses the numbers of the last rows again once they are deleted.
    first = newest.row + 1 if seen == (newest.key,) else min(newest.row, last[0]) - _ROWS_REUSED
    newest.row, newest.key = last
    return int(first)


@contextlib.contextmanager
def opened(path: str) -> Iterator["Connection"]:
    import sqlite3
    from urllib.parse import quote

    if not os.path.isfile(path):
        raise OSError(errno.EINVAL, "not a regular file", path)
    # SQLite must make its log's index beside the file. Where it cannot, and there is no log, the file is all there is.
    is_archived = not (os.access(os.path.dirname(path) or ".", os.W_OK) or os.path.exists(f"{path}-wal"))
    address = f"file:{quote(os.fsencode(path))}?mode=ro{'&immutable=1' * is_archived}"
    try:
        with contextlib.closing(sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True, isolation_level=None)) as db:
            db.execute("BEGIN")  # one snapshot for all the queries
            yield db
    except sqlite3.Error as error:
        raise OSError(errno.EIO, f"SQLite says: {str(error).partition(' with text')[0]}", path) from None
