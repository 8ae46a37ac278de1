"""Ids as people type them: whole, or just the start."""

from collections.abc import Iterable

from goodcall.errors import UsageError
from goodcall.terminal import one_line

_SHORTEST_PREFIX = 4
_LISTED = 5


def complete_id(typed: str, known: Iterable[str], noun: str) -> str | None:
    """The one known id that starts with `typed`, if there is any."""
    matching = sorted({id for id in known if id.startswith(typed)})
    if typed in matching:
        return typed
    if len(typed) < _SHORTEST_PREFIX:
        raise UsageError(f"give at least {_SHORTEST_PREFIX} characters of the {noun}'s id")
    if len(matching) > 1:
        listed = ", ".join(one_line(id, 40) for id in matching[:_LISTED])
        raise UsageError(f"more than one {noun} starts with {one_line(typed, 40)}: {listed}")
    return matching[0] if matching else None


def entry_id(typed: str, known: Iterable[str]) -> str:
    if found := complete_id(typed, known, "entry"):
        return found
    raise UsageError(f"no entry has the id {one_line(typed, 40)}. See: goodcall log")
