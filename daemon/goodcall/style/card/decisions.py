"""How the user structures decisions, counted in their decision records rather than their messages."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from goodcall.style.aria_config import front_matter
from goodcall.style.knowledge import Knowledge
from goodcall.terminal import counted
from goodcall.user_text import read_if_possible

_REPOSITORY_FOLDERS = ("docs/adr", "docs/adrs", "doc/adr", "docs/decisions", "docs/architecture/decisions", "adr")
_MOST_FILES = 500
_TRAITS = {
    "alternatives weighed": r"alternatives?|options considered|considered options",
    "consequences stated": r"consequences|trade-?offs",
    "a point at which to revisit": r"revisit|review (?:date|trigger)",
}


def fingerprint(knowledge: Knowledge, projects: Iterable[str]) -> list[str]:
    """Counts only, so that nothing of the records' subjects shows."""
    own = [knowledge.folder / "decisions", *(knowledge.folder / "projects").glob("*/decisions")]
    shared = [Path(project) / folder for project in projects for folder in _REPOSITORY_FOLDERS]
    lines = [
        _records(_numbered_notes(own), "in your knowledge folder"),
        _records(_numbered_notes(shared), "in your repositories, by you or your team"),
        _reviews(knowledge.folder / "logs/prospect", "plan", "checked before the work began", "overall_verdict", {
            "PROCEED-WITH-CHANGES": "changed", "HOLD": "held", "KILL": "dropped", "PROCEED": "went ahead as planned",
        }),
        _reviews(knowledge.folder / "logs/retrospect", "retrospective", "written afterwards", "overall_outcome", {
            "closed": "closed", "partial": "partly closed", "mixed": "mixed", "unresolved": "unresolved",
        }),
    ]  # fmt: skip
    return [line for line in lines if line]


def _numbered_notes(folders: Iterable[Path]) -> list[str]:
    files = sorted({file for folder in folders if os.path.isdir(folder) for file in folder.glob("*.md")})
    real = [file for file in files if re.match(r"(?i)(?:adr-?)?\d", file.name) and "template" not in file.name.lower()]
    return [text for text in map(read_if_possible, real[:_MOST_FILES]) if text]


def _records(texts: list[str], where: str) -> str | None:
    if not texts:
        return None
    traits = {
        trait: sum(bool(re.search(rf"(?im)^(?:#{{1,4}} |\*\*)[^\n]{{0,30}}?(?:{heading})", text)) for text in texts)
        for trait, heading in _TRAITS.items()
    }
    found = ", ".join(f"{count} with {trait}" for trait, count in traits.items() if count)
    return f"{counted(len(texts), 'decision record')} {where}{f': {found}' if found else ''}."


def _reviews(folder: Path, noun: str, when: str, key: str, results: dict[str, str]) -> str | None:
    texts = _numbered_notes([folder])
    if not texts:
        return None
    tally = Counter(front_matter(text).get(key) for text in texts)
    found = ", ".join(f"{tally[value]} {words}" for value, words in results.items() if tally[value])
    return f"{counted(len(texts), noun)} {when}{f': {found}' if found else ''}."
