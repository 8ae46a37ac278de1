"""Changes to the user's files, which are either made or only worked out, so that they can be shown first."""

import difflib
from collections.abc import Callable
from pathlib import Path

from goodcall.protocol.rules import FileChange
from goodcall.store.files import explaining
from goodcall.style.text_files import bare, edit_text, legible, lines_of, read_text


class Edits:
    def read(self, path: Path) -> str:
        return read_text(path)

    def edit(self, path: Path, change: Callable[[str], str]) -> bool:
        """Says whether that changed anything."""
        return edit_text(path, change)

    def delete(self, path: Path) -> None:
        with explaining("delete", path):
            path.unlink(missing_ok=True)


class PreviewedEdits(Edits):
    def __init__(self) -> None:
        self._texts: dict[Path, str] = {}

    def read(self, path: Path) -> str:
        return self._texts[path] if path in self._texts else read_text(path)

    def edit(self, path: Path, change: Callable[[str], str]) -> bool:
        before = self.read(path)
        self._texts[path] = change(before)
        return self._texts[path] != before

    def delete(self, path: Path) -> None:
        self._texts[path] = ""

    def changes(self) -> list[FileChange]:
        changes = [_change(path, read_text(path), text) for path, text in self._texts.items()]
        return [change for change in changes if change.added or change.removed]


def _change(path: Path, before: str, after: str) -> FileChange:
    old, new = ([legible(bare(line)) for line in lines_of(text)] for text in (before, after))
    change = FileChange(str(path))
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            change.removed += old[start:end]
            change.added += new[new_start:new_end]
    return change
