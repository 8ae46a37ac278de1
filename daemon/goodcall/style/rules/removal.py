"""Taking a rule out of the files that it was promoted or exported to. What the user added around it stays."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from goodcall.errors import GoodcallError
from goodcall.store.ledger import Ledger
from goodcall.style.ledger_events import exported_files, exported_wordings
from goodcall.style.rules import block
from goodcall.style.rules.edits import Edits
from goodcall.style.rules.entry import RECEIPT_LINE, RuleEntry, id_of_wording
from goodcall.style.rules.history import promoted_rules
from goodcall.style.text_files import bare, lines_of

_FRONT_MATTER = re.compile(r"\A\ufeff?---\r?\n.*?\n---\r?\n", re.DOTALL)


def remove_everywhere(ledger: Ledger, id: str, wordings: Iterable[str]) -> tuple[list[Path], list[str]]:
    """Returns the files that changed, and a note for each that could not. The file with the marker goes last."""
    edits, promoted = Edits(), promoted_rules(ledger).get(id)
    known = {
        *map(id_of_wording, [*wordings, *([promoted.rule] if promoted else [])]),
        *exported_wordings(ledger, id),
    }
    changed, notes = [], []
    for file in filter(Path.is_file, exported_files(ledger)):
        try:
            if edits.edit(file, partial(block.without_rule, wordings=known, path=file)):
                changed.append(file)
        except GoodcallError as error:
            notes.append(f"If rule {id} is in {file}, take it out by hand: {error}.")
    for file in promoted.files if promoted else ():
        changed += remove_promoted(edits, file, id)
    return changed, notes


def remove_promoted(edits: Edits, file: Path, id: str) -> list[Path]:
    """Takes a rule out of a file that has its marker, and returns the files that changed."""
    if not is_memory_file(file):
        edits.edit(file, lambda text: _without_entry(text, id))
        return [file]
    index, link = file.with_name("MEMORY.md"), f"]({file.name})"
    was_listed = index.exists() and edits.edit(
        index, lambda text: "".join(line for line in lines_of(text) if link not in line)
    )
    # The front matter states the rule too.
    edits.edit(file, lambda text: _FRONT_MATTER.sub("", _without_entry(text, id)))
    if not edits.read(file).strip():
        edits.delete(file)
    return [file, index] if was_listed else [file]


def is_memory_file(file: Path) -> bool:
    return file.name.startswith("feedback_")


def _without_entry(text: str, id: str) -> str:
    """An entry is the rule's line, its marker, and the reason and receipts that follow."""
    lines, marker = lines_of(text), RuleEntry(id, "").marker
    filled = [number for number, line in enumerate(lines) if bare(line)]
    at = next((index for index, number in enumerate(filled) if index and bare(lines[number]) == marker), None)
    if at is None:
        return text
    start, end = filled[at - 1], filled[at] + 1
    for number in filled[at + 1 :]:
        if not (lines[number].startswith("**Why:**") or RECEIPT_LINE.match(lines[number])):
            break
        end = number + 1
    start -= bool(start and not bare(lines[start - 1]))  # the blank line that was put before it
    return "".join(lines[:start] + lines[end:])
