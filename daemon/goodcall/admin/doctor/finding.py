"""The result of one check."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "problem"]
    message: str
    fix: str | None = None  # what the user can do
    repair: Callable[[], object] | None = None  # what `--repair` does


def ok(message: str) -> Finding:
    return Finding("ok", message)


def note(message: str, fix: str | None = None) -> Finding:
    return Finding("note", message, fix)


def problem(message: str, fix: str) -> Finding:
    return Finding("problem", message, fix)


def repairable(message: str, repair: Callable[[], object]) -> Finding:
    return Finding("problem", message, "goodcall doctor --repair", repair)
