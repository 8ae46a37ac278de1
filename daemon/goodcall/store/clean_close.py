"""A note of how the database was left, which spares the next start from reading all of it to check it."""

import contextlib
import os
from pathlib import Path

from goodcall.store.files import signature


def note_clean_close(database: Path) -> None:
    with contextlib.suppress(OSError):  # a lost or torn note only costs a check
        _note_of(database).write_bytes(_state_of(database))


def take_clean_close(database: Path) -> bool:
    """Whether the database is untouched since a clean close. The note is used up, so that a crash leaves none."""
    try:
        noted = _note_of(database).read_bytes()
        _note_of(database).unlink()
        return noted == _state_of(database) and not os.path.exists(f"{database}-wal")
    except OSError:
        return False


def _note_of(database: Path) -> Path:
    return Path(f"{database}.closed")


def _state_of(database: Path) -> bytes:
    status = database.stat()
    return f"{signature(status)} {status.st_ctime_ns}\n".encode()
