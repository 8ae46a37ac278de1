"""Durable appends and atomic rewrites. A failure at any step leaves the old bytes as they were."""

import contextlib
import fcntl
import glob
import os
import signal
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from goodcall.errors import StoreError

_REWRITE_ATTEMPTS = 5
_LATE_WRITER_SECONDS = 2
_TEMP_SUFFIX = ".goodcall-tmp"
_ABANDONED_AFTER_SECONDS = 60

Signature = tuple[int, int, int]


def signature(status: os.stat_result) -> Signature:
    """Changes whenever the file is written or replaced."""
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextlib.contextmanager
def explaining(operation: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"cannot {operation} {path}: {error.strerror or type(error).__name__}") from None


def make_private_folder(folder: Path) -> None:
    """Creates `folder` and its missing parents for the owner only. Folders that exist stay as they are."""
    with explaining("create", folder):
        for missing in reversed([up for up in (folder, *folder.parents) if not up.exists()]):
            missing.mkdir(mode=0o700, exist_ok=True)


def read_bytes(path: Path) -> bytes:
    """A missing file is empty; one that cannot be read is an error."""
    with explaining("read", path):
        try:
            return path.read_bytes()
        except FileNotFoundError:
            return b""


def append_line(path: Path, line: bytes) -> None:
    """Adds one whole line and syncs it. The caller holds whatever lock guards the file."""
    path = Path(os.path.realpath(path))
    make_private_folder(path.parent)
    with explaining("write to", path):
        descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            size = os.fstat(descriptor).st_size
            # Without this, a torn last line would swallow ours.
            unfinished = size > 0 and os.pread(descriptor, 1, size - 1) != b"\n"
            _append_or_undo(descriptor, b"\n" * unfinished + line + b"\n", size)
        finally:
            os.close(descriptor)
        if size == 0:
            _sync_folder(path.parent)


def rewrite(path: Path, transform: Callable[[bytes], bytes]) -> bool:
    """Replaces the file's bytes with `transform` of them, and says whether that changed anything.

    A symlink and the mode survive. If somebody else writes meanwhile, `transform` runs again on their version.
    """
    path = Path(os.path.realpath(path))
    make_private_folder(path.parent)
    with explaining("rewrite", path):
        for attempt in range(_REWRITE_ATTEMPTS):
            time.sleep(0.02 * attempt)
            with contextlib.suppress(_ChangedMeanwhileError):
                return _rewrite_once(path, transform)
    raise StoreError(f"{path} keeps being changed by another program, so it was left as it is. Try again shortly.")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yields a private file that takes the place of `path` once it is whole. A symlink survives. Raises OSError.

    The caller holds whatever lock guards the file.
    """
    path = Path(os.path.realpath(path))
    remove_abandoned_copies(path, older_than=0)
    with _synced_copy(path, b"", 0o600) as copy:
        with open(copy, "wb") as file:
            yield file
            file.flush()
            sync(file.fileno())
        os.replace(copy, path)
    _sync_folder(path.parent)


def abandoned_copies(path: Path) -> list[Path]:
    path = Path(os.path.realpath(path))
    return list(path.parent.glob(f".{glob.escape(path.name)}.*{_TEMP_SUFFIX}"))


def remove_abandoned_copies(path: Path, older_than: float = _ABANDONED_AFTER_SECONDS) -> None:
    """Deletes what a killed rewrite left beside `path`: it may hold text that has since been dropped."""
    for copy in abandoned_copies(path):
        with contextlib.suppress(OSError):
            if time.time() - copy.stat().st_mtime >= older_than:
                copy.unlink()


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        # There, fsync stops at the drive's cache.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


class _ChangedMeanwhileError(Exception):
    pass


def _append_or_undo(descriptor: int, data: bytes, size: int) -> None:
    written = 0
    try:
        while written < len(data):
            written += os.write(descriptor, data[written:])
        sync(descriptor)
    except OSError:
        # Only if the tail is all ours: another program may have appended too.
        if written and os.fstat(descriptor).st_size == size + written:
            os.ftruncate(descriptor, size)
        raise


def _rewrite_once(path: Path, transform: Callable[[bytes], bytes]) -> bool:
    with contextlib.ExitStack() as stack:
        original = stack.enter_context(path.open("rb")) if path.exists() else None
        before = os.fstat(original.fileno()) if original else None
        old = original.read() if original else b""
        new = transform(old)
        if new == old and original:
            return False
        if before and not os.access(path, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        remove_abandoned_copies(path)
        copy = stack.enter_context(_synced_copy(path, new, stat.S_IMODE(before.st_mode) if before else 0o600))
        # Bytes as well as times: a write within one tick of the file clock changes no timestamp.
        if read_bytes(path) != old or _signature_of(path) != (signature(before) if before else None):
            raise _ChangedMeanwhileError
        os.replace(copy, path)
        _sync_folder(path.parent)
        if original and (late := _appended_late(original)):
            append_line(path, late.removesuffix(b"\n"))
        return True


def _appended_late(replaced: BinaryIO) -> bytes:
    """What a program that ignores our lock has added to the old file, having opened it before the rename."""
    deadline = time.monotonic() + _LATE_WRITER_SECONDS
    while _is_open_for_writing(replaced.fileno()) and time.monotonic() < deadline:
        time.sleep(0.005)
    return replaced.read()


def _is_open_for_writing(descriptor: int) -> bool:
    """Whether a process has the file open for writing. Only Linux can tell: it refuses a read lease then."""
    if sys.platform == "linux":
        try:
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease's default signal would end us
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


@contextlib.contextmanager
def _synced_copy(path: Path, data: bytes, mode: int) -> Iterator[str]:
    descriptor, copy = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=_TEMP_SUFFIX)
    try:
        try:
            os.fchmod(descriptor, mode)
            _append_or_undo(descriptor, data, 0)
        finally:
            os.close(descriptor)
        yield copy
    finally:
        Path(copy).unlink(missing_ok=True)


def _signature_of(path: Path) -> Signature | None:
    try:
        return signature(path.stat())
    except FileNotFoundError:
        return None


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some network and FUSE file systems cannot sync a folder; the file's own bytes are already safe.
        with contextlib.suppress(OSError):
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
