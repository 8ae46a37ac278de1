"""Lines of JSON, read leniently and written strictly."""

import codecs
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from goodcall.store.files import explaining

Record = dict[str, Any]

# Some readers split lines on these, although JSON allows them raw.
_LINE_SEPARATORS = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}


def encode_line(record: Record) -> bytes:
    return json.dumps(record, ensure_ascii=False).translate(_LINE_SEPARATORS).encode(errors="backslashreplace")


def decode_line(line: bytes) -> Record | None:
    """Returns the line's JSON object, or None if it is not one."""
    try:
        try:
            record = msgspec.json.decode(line)
        except msgspec.DecodeError:
            record = json.loads(line)  # slower, but it bears a BOM and half an emoji
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def read_records(path: Path) -> Iterator[tuple[int, Record | None]]:
    """Each non-blank line's number and record. A missing file is empty."""
    with explaining("read", path):
        try:
            file = path.open("rb")
        except FileNotFoundError:
            return
        with file:
            for number, line in enumerate(file, 1):
                if line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, decode_line(line)
