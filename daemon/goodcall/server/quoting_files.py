"""The user's own files, such as audit cards, that quote what goodcall erases. They are named, and left alone."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from goodcall.errors import GoodcallError
from goodcall.markup import unescaped
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place
from goodcall.privacy.quotations import Passages
from goodcall.store.files import read_bytes

_QUOTING_SKIPPED = "files_quoting_skipped"


class _Quoting(msgspec.Struct):
    places: list[Place]
    files: list[str]


def files_quoting(space: Workspace, passages: Passages) -> tuple[list[str], list[str]]:
    """The files that quote these passages, and why any could not be checked."""
    from goodcall.style.knowledge import files_with_receipts

    quoting: list[str] = []
    unchecked: list[str] = []
    try:
        space.config.current()  # the knowledge folder may just have been moved
        paths = files_with_receipts(space)
    except GoodcallError as error:
        return quoting, [str(error)]
    for path in paths:
        try:
            if passages.are_quoted_in(unescaped(read_bytes(path).decode(errors="replace"))):
                quoting.append(str(path))
        except GoodcallError as error:
            unchecked.append(str(error))
    return quoting, unchecked


def note_files_quoting_skipped(space: Workspace, places: Sequence[Place], passages: Passages) -> None:
    """Notes them while the skipped turns' words are still at hand."""
    if files := files_quoting(space, passages)[0]:
        noted = [*_noted(space), _Quoting(list(places), files)]
        space.db.set_fact(_QUOTING_SKIPPED, msgspec.json.encode(noted).decode())


def files_quoting_skipped(space: Workspace, covers: Callable[[Place], bool]) -> list[str]:
    """The files that quoted such a place when it was skipped, and are still there."""
    files = (file for noted in _noted(space) if any(map(covers, noted.places)) for file in noted.files)
    return sorted({file for file in files if Path(file).exists()})


def _noted(space: Workspace) -> list[_Quoting]:
    return msgspec.json.decode(space.db.fact(_QUOTING_SKIPPED) or "[]", type=list[_Quoting])
