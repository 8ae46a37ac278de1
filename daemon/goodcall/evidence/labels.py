"""The words by which people know categories, projects and dates."""

import os
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from goodcall.protocol.evidence import Entry


class Label(NamedTuple):
    name: str
    meaning: str


CATEGORY_LABELS = {
    "course-correction": Label("Course correction", "Turned a plan around, with a reason"),
    "proactive-design": Label("Proactive design", "Made a design call that nobody had proposed"),
    "bug-catch": Label("Bug catch", "Caught a bug or an edge case that was missed"),
    "scope-discipline": Label("Scope discipline", "Cut work that was not needed"),
    "domain-insight": Label("Domain insight", "Supplied what the code could not tell"),
    "other": Label("Other", "Showed taste or insight of another kind"),
}


def project_name(entry: Entry) -> str | None:
    """Returns the repo if one is known, or else the name of the project's folder."""
    if not (private := entry.private):
        return entry.repo
    return private.repo or entry.repo or os.path.basename(private.project or private.cwd or "") or None


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def date_span(days: Sequence[date]) -> str:
    first, last = min(days), max(days)
    if first == last:
        return long_date(last)
    return f"{long_date(first).removesuffix(f' {last.year}')} to {long_date(last)}"
