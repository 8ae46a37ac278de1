"""Showing an episode once, with its other turns beneath."""

from collections.abc import Iterable
from typing import Protocol, TypeVar


class _InEpisode(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def episode(self) -> str | None: ...


_T = TypeVar("_T", bound=_InEpisode)


def by_episode(items: Iterable[_T]) -> list[list[_T]]:
    """Groups the items. Each group stands where its first item stood."""
    groups: dict[str, list[_T]] = {}
    for item in items:
        groups.setdefault(item.episode or item.id, []).append(item)
    return list(groups.values())
