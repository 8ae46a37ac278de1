"""A transcript's bytes by offset, whether or not the file is compressed."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager

_CHUNK = 1 << 20
_LOOK_BEHIND = 4 << 20
_LARGEST_SIDE_FILE = 32 << 20


class Source:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def read(self, offset: int, size: int) -> bytes:
        """`size` bytes from `offset`, or fewer at the end of the file."""
        return os.pread(self._descriptor, size, offset)


class _ZstdSource(Source):
    """Decompresses forwards, keeps a window for looking back, and starts again for anything older."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor)
        self._rewind()

    def _rewind(self) -> None:
        import zstandard

        os.lseek(self._descriptor, 0, os.SEEK_SET)
        file = os.fdopen(self._descriptor, "rb", buffering=0, closefd=False)
        self._stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        self._window, self._start = bytearray(), 0

    def read(self, offset: int, size: int) -> bytes:
        import zstandard

        if offset < self._start:
            self._rewind()
        while self._start + len(self._window) < offset + size:
            try:
                chunk = self._stream.read(_CHUNK)
            except zstandard.ZstdError:
                raise OSError(errno.EIO, "not valid Zstandard data") from None
            if not chunk:
                break
            stale = min(max(offset - _LOOK_BEHIND - self._start, 0), len(self._window))
            del self._window[:stale]
            self._start += stale
            self._window += chunk
        return bytes(self._window[offset - self._start : offset - self._start + size])


@contextmanager
def open_source(path: str) -> Iterator[Source]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # opening a named pipe would otherwise hang
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "not a regular file", path)
        yield _ZstdSource(descriptor) if path.endswith(".zst") else Source(descriptor)
    finally:
        os.close(descriptor)


def read_small_file(path: str) -> bytes | None:
    """One of a host's side files, or None if it cannot be read."""
    try:
        with open_source(path) as source:
            return source.read(0, min(os.path.getsize(path), _LARGEST_SIDE_FILE))
    except OSError:
        return None
