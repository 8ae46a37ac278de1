"""Telling when several turns of a session are about one decision."""

import functools
from collections.abc import Mapping, Sequence

from goodcall.moments.moment import Moment
from goodcall.moments.topics import topic_of
from goodcall.moments.workspace import Workspace
from goodcall.turn import Turn

_FARTHEST_APART = 3  # turns
_FEWEST_SHARED = 3
_LEAST_OVERLAP = 0.3  # of the words of both turns, on average
_RESTATING = 0.6  # the share of its words that the other has too
_SESSIONS_REMEMBERED = 256


class Episodes:
    """Names each moment's episode by the id of its first moment. It reads a session once, so use it for one request."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._of_session = functools.lru_cache(_SESSIONS_REMEMBERED)(self._group)

    def of(self, id: str, session: str) -> str:
        """A moment that stands alone, or whose turn has left the index, is an episode of its own."""
        return self._of_session(session).get(id, id)

    def _group(self, session: str) -> dict[str, str]:
        turns = [moment.turn for moment in self._space.moments.of_session(session)]
        if len(turns) < 2:
            return {}
        return episodes_of(turns, {id: place for place, id in enumerate(self._space.turns.ids_of_session(session))})


def episodes_of(turns: Sequence[Turn], positions: Mapping[str, int]) -> dict[str, str]:
    """For each of a session's moments, in order, the id of its episode's first. `positions` number all its turns."""
    topic = functools.cache(topic_of)  # most moments have no other near them, and need none
    found: dict[str, str] = {}
    for number, turn in enumerate(turns):
        before = reversed(turns[max(number - _FARTHEST_APART, 0) : number])
        near = (it for it in before if positions.get(turn.id, 0) - positions.get(it.id, 0) <= _FARTHEST_APART)
        earlier = next((it.id for it in near if _overlap(topic(turn.own_words), topic(it.own_words))), None)
        found[turn.id] = found[earlier] if earlier else turn.id
    return found


def _overlap(first: set[str], second: set[str]) -> bool:
    shared = len(first & second)
    return shared >= _FEWEST_SHARED and 2 * shared >= _LEAST_OVERLAP * (len(first) + len(second))


def restates(moment: Moment, leader: Moment) -> bool:
    """Whether `moment` adds next to nothing to another of its episode, so that keeping both would double an entry."""
    topic = topic_of(moment.turn.own_words)
    return len(topic & topic_of(leader.turn.own_words)) >= _RESTATING * len(topic)
