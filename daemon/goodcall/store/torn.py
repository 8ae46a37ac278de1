"""Lines of ours that a crash cut short. Another tool's unreadable line is not ours to touch."""

from pathlib import Path

from goodcall.store.files import append_line, read_bytes, rewrite
from goodcall.store.jsonl import decode_line

_OPENING = b'{"v": 1, "id": "'


def torn_lines(path: Path) -> list[int]:
    return [number for number, line in enumerate(read_bytes(path).split(b"\n"), 1) if _is_torn(line)]


def set_aside_torn_lines(path: Path, keep_in: Path) -> None:
    """Moves the fragments to `keep_in`. A whole line that one had swallowed stays."""
    fragments: list[bytes] = []

    def mended(old: bytes) -> bytes:
        kept = []
        for line in old.splitlines(keepends=True):
            if _is_torn(line):
                fragment, line = _split(line)
                if fragment not in fragments:  # this runs again if somebody writes meanwhile
                    append_line(keep_in, fragment)
                    fragments.append(fragment)
            kept.append(line)
        return b"".join(kept)

    rewrite(path, mended)


def _is_torn(line: bytes) -> bool:
    line = line.strip(b"\0 \r\n")
    is_ours = line.startswith(_OPENING) or (len(line) > 1 and _OPENING.startswith(line))
    return is_ours and decode_line(line) is None


def _split(line: bytes) -> tuple[bytes, bytes]:
    """The fragment, and the whole record that another program appended right after it, if any."""
    start = line.find(b'{"', 1)
    for _ in range(16):  # a line of ours nests only a few objects
        if start < 0:
            break
        if decode_line(line[start:]) is not None and line[start - 2 : start] != b": ":
            return line[:start], line[start:]
        start = line.find(b'{"', start + 1)
    return line.strip(b"\0 \r\n"), b""
