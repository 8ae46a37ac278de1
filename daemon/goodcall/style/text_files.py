"""Adding to the user's Markdown files, with every byte outside the addition left as it was."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from goodcall import clock
from goodcall.errors import StoreError
from goodcall.store.files import read_bytes, rewrite

BOM = "\ufeff"


def read_text(path: Path) -> str:
    """A missing file is empty. Bytes that are not UTF-8 survive a trip through `edit_text`."""
    return _decode(read_bytes(path), path)


def modified_at(path: Path | str) -> str:
    return clock.stamp(datetime.fromtimestamp(os.stat(path).st_mtime, UTC))


def edit_text(path: Path, change: Callable[[str], str]) -> bool:
    """Says whether that changed anything."""
    return rewrite(path, lambda old: change(_decode(old, path)).encode(errors="surrogateescape"))


def legible(text: str) -> str:
    """Text from `read_text`, fit for JSON and the screen."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def lines_of(text: str) -> list[str]:
    """Lines with their endings. Only a line feed ends a line."""
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])


def bare(line: str) -> str:
    return line.removeprefix(BOM).rstrip()


def in_style_of(text: str, addition: str) -> str:
    """`addition` as whole lines, with the line ending that `text` mostly uses."""
    ending = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    return "".join(line + ending for line in addition.split("\n"))


def with_line(text: str, addition: str) -> str:
    unfinished = bool(text.removeprefix(BOM)) and not text.endswith("\n")
    return text + in_style_of(text, "\n" * unfinished + addition)


def with_paragraph(text: str, addition: str) -> str:
    """`addition` at the end, after a blank line."""
    needs_gap = bool(text) and bool(bare(lines_of(text)[-1]))
    return with_line(text, "\n" * needs_gap + addition)


def _decode(data: bytes, path: Path) -> str:
    if b"\0" in data:
        raise StoreError(f"{path} is not UTF-8 text, so it was left as it is")
    return data.decode(errors="surrogateescape")
