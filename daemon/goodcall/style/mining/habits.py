"""Turns matches with the catalogue into candidate rules."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from goodcall.protocol.audit_report import Receipt
from goodcall.style.mining.catalogue import Catalogue, Practice
from goodcall.style.mining.matching import Match
from goodcall.style.mining.remarks import plain
from goodcall.style.receipts.gate import FEWEST_SESSIONS, Candidate, Citation
from goodcall.turn import Turn

# The more someone types, the likelier an everyday request comes up twice by chance. Each step asks one more session.
_TURN_STEPS = (150, 1500, 4000)
_CHORE_SHARE, _CHORE_SESSIONS = 1 / 3, 12  # either shows that a chore is a habit
_FEW_SESSIONS = 10  # in more than these, two are too small a share, however short the sessions
_STANDS_ALONE = 4
_MOMENTS = {
    "committing": "commit",
    "pushing": "push",
    "merging": "merg",
    "a release": "releas",
    "opening a PR": r"(?:open|creat)\w* (?:a |the )?(?:pr|pull request)\b",
    "calling the work done": r"(?:say|call|claim|tell|mark|report)\w* (?:\S+ ){0,4}(?:done|finished|complete)",
}


class Draft(NamedTuple):
    candidate: Candidate
    against: Sequence[Citation] = ()
    sessions_needed: int = FEWEST_SESSIONS
    timed: str | None = None  # a wording with room for a moment: "Run the tests before {}."


def draft_habits(matches: list[Match], catalogue: Catalogue, turns: Collection[Turn]) -> list[Draft]:
    """A practice seen in one session is drafted too, so that the report can say why it fails."""
    support: dict[str, list[Match]] = defaultdict(list)
    reverse: dict[str, list[Match]] = defaultdict(list)
    session_count = len({turn.session for turn in turns})
    anchored = {match.practice.key for match in matches if match.supports and match.is_plain}
    for match in matches:
        if not match.supports:
            reverse[match.practice.key].append(match)
        elif match.practice.key in anchored:
            support[match.practice.key].append(match)
            if match.practice.opposite:
                reverse[match.practice.opposite].append(match)
    _merge_narrow_into_broad(support, catalogue)
    return [
        Draft(
            _candidate(practice, support[key]),
            [match.citation for match in reverse[key]],
            _sessions_needed(practice, support[key], len(turns), session_count),
            practice.timed,
        )
        for key, practice in catalogue.practices.items()
        if _sessions(support[key]) > practice.chore
    ]


def timed_wording(template: str, receipts: Sequence[Receipt]) -> str | None:
    """`template` with the moment that most of the quotes name, if they name one."""
    quotes = [plain(receipt.quote) for receipt in receipts]
    for moment, verb in _MOMENTS.items():
        naming = sum(bool(re.search(rf"\bbefore (?:\S+ ){{0,2}}{verb}", quote)) for quote in quotes)
        if naming >= FEWEST_SESSIONS and 2 * naming > len(quotes):
            return template.format(moment)
    return None


def _merge_narrow_into_broad(support: dict[str, list[Match]], catalogue: Catalogue) -> None:
    """A narrow practice stands alone only if it is well attested, or is nearly all that was said on its subject."""
    families: dict[str, list[str]] = defaultdict(list)
    for key, practice in catalogue.practices.items():
        if practice.within and support[key]:
            families[practice.within].append(key)
    for broad, members in families.items():
        enough = min(_STANDS_ALONE, max(_sessions(support[broad]) + 1, FEWEST_SESSIONS))
        weak = [key for key in members if _sessions(support[key]) < enough]
        if len(weak) > 1 or support[broad]:
            support[broad] += [match for key in weak for match in support.pop(key)]


def _sessions_needed(practice: Practice, matches: list[Match], turn_count: int, session_count: int) -> int:
    standing = _sessions(match for match in matches if match.is_standing)
    if standing >= FEWEST_SESSIONS or not (practice.routine or practice.chore):
        return FEWEST_SESSIONS
    needed = FEWEST_SESSIONS + max(bisect(_TURN_STEPS, turn_count), int(session_count > _FEW_SESSIONS))
    if practice.chore:
        return max(needed + 1, min(round(_CHORE_SHARE * session_count), _CHORE_SESSIONS))
    return needed


def _candidate(practice: Practice, matches: list[Match]) -> Candidate:
    citations = [match.citation for match in matches]
    return Candidate(
        practice.key, practice.rule, practice.layer, "catalogue", citations, practice.dont, practice.discipline
    )


def _sessions(matches: Iterable[Match]) -> int:
    return len({match.remark.turn.session for match in matches})
