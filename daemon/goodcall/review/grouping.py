"""Telling when several turns of a session are about one decision."""

import re
from collections.abc import Mapping, Sequence

from goodcall.moments.moment import Moment
from goodcall.privacy.vocabulary import word_list
from goodcall.turn import Turn

_FARTHEST_APART = 3  # turns
_FEWEST_SHARED = 3
_LEAST_OVERLAP = 0.3  # of the words of both turns, on average
_LONGEST_READ = 2000
_STEM = 6
_CHATTER = frozenset(
    """
    actually also because change code doesn file files instead just know like make maybe need please really right
    still sure thing think using want work
    """.split()  # noqa: SIM905
)


def leaders(moments: Sequence[Moment], positions: Mapping[str, int]) -> dict[str, str]:
    """For each undecided moment that repeats a better one, that one's id. `positions` number the session's turns.

    What is in the stores already never follows another.
    """
    topics = {moment.id: _topic(moment.turn) for moment in moments}
    leading: list[str] = []
    found: dict[str, str] = {}
    for moment in sorted(moments, key=lambda moment: (not moment.is_captured, moment.rank)):
        id = moment.id
        near = (other for other in leading if abs(positions[other] - positions[id]) <= _FARTHEST_APART)
        leader = next((other for other in near if _overlap(topics[id], topics[other])), None)
        if leader and not moment.is_captured:
            found[id] = leader
        else:
            leading.append(id)
    return found


def _topic(turn: Turn) -> set[str]:
    words = re.findall(r"[^\W\d_]{4,}", turn.own_words[:_LONGEST_READ].lower())
    common = word_list("function_words")
    return {word.removesuffix("s")[:_STEM] for word in words if word not in common and word not in _CHATTER}


def _overlap(first: set[str], second: set[str]) -> bool:
    shared = len(first & second)
    return shared >= _FEWEST_SHARED and 2 * shared >= _LEAST_OVERLAP * (len(first) + len(second))
