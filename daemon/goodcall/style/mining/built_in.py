"""Drafting with no language model: from the catalogue, then from the user's own words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.habits import Draft, draft_habits
from goodcall.style.mining.matching import find_matches
from goodcall.style.mining.meaning import Meaning
from goodcall.style.mining.remarks import Remark
from goodcall.style.mining.sayings import Group, group_sayings, sayings_in
from goodcall.style.receipts.gate import Candidate


class Drafts(NamedTuple):
    worded: list[Draft]
    unworded: Sequence[Group] = ()


def draft_built_in(remarks: Sequence[Remark], meaning: Meaning | None, cancelled: Callable[[], bool]) -> Drafts:
    catalogue = Catalogue()
    matches = find_matches(remarks, catalogue, meaning, cancelled)
    worded = draft_habits(matches, catalogue, len({remark.turn.id for remark in remarks}))
    claimed = {match.remark for match in matches if match.supports}
    unworded = []
    for group in group_sayings(sayings_in(remark for remark in remarks if remark not in claimed), meaning):
        if wording := group.centre.general_wording:
            worded.append(_own_words_draft(group, wording))
        else:
            unworded.append(group)
    return Drafts(worded, unworded)


def _own_words_draft(group: Group, wording: str) -> Draft:
    centre = group.centre
    citations = [saying.citation for saying in group.members if saying.supports(centre)]
    candidate = Candidate(centre.key, wording, centre.layer, "own words", citations)
    if centre.layer == "rejection" and wording.startswith("Never "):
        candidate.dont = f"Don't {wording.removeprefix('Never ')}"
    return Draft(candidate, [saying.citation for saying in group.opponents])
