"""Turns matches with the catalogue into candidate rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from goodcall.style.mining.catalogue import Catalogue, Practice
from goodcall.style.mining.matching import Match
from goodcall.style.receipts.gate import FEWEST_SESSIONS, Candidate, Citation

_CHORE_SESSIONS = 3
_CHORE_SHARE = 0.05


class Draft(NamedTuple):
    candidate: Candidate
    against: Sequence[Citation] = ()


def draft_habits(matches: list[Match], catalogue: Catalogue, session_count: int) -> list[Draft]:
    support: dict[str, list[Match]] = defaultdict(list)
    reverse: dict[str, list[Match]] = defaultdict(list)
    for match in matches:
        (support if match.supports else reverse)[match.practice.key].append(match)
        if match.supports and match.practice.opposite:
            reverse[match.practice.opposite].append(match)
    for practice in catalogue.practices.values():
        if practice.within and _sessions(support[practice.key]) < FEWEST_SESSIONS <= _sessions(
            support[practice.key] + support[practice.within]
        ):
            support[practice.within] += support.pop(practice.key)
    return [
        Draft(_candidate(practice, support[key]), [match.citation for match in reverse[key]])
        for key, practice in catalogue.practices.items()
        if _is_habit(practice, support[key], session_count)
    ]


def _is_habit(practice: Practice, matches: list[Match], session_count: int) -> bool:
    """A practice seen in one session is drafted too, so that the gate can say why it fails."""
    if not any(match.cued for match in matches) and _sessions(matches) < FEWEST_SESSIONS:
        return False
    return not practice.chore or _sessions(matches) >= max(_CHORE_SESSIONS, _CHORE_SHARE * session_count)


def _candidate(practice: Practice, matches: list[Match]) -> Candidate:
    citations = [match.citation for match in matches]
    return Candidate(
        practice.key, practice.rule, practice.layer, "catalogue", citations, practice.dont, practice.discipline
    )


def _sessions(matches: Iterable[Match]) -> int:
    return len({match.remark.turn.session for match in matches})
