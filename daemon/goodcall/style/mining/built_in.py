"""Drafting with no language model: from the catalogue, then from the user's own words."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.habits import Draft, draft_habits
from goodcall.style.mining.instructions import Group, Instruction, group_instructions, instructions_in
from goodcall.style.mining.matching import find_matches
from goodcall.style.mining.meaning import Meaning
from goodcall.style.mining.remarks import Remark
from goodcall.style.receipts.gate import Candidate, Citation, Gate


class Drafts(NamedTuple):
    worded: list[Draft]
    unworded: Sequence[Group] = ()


def draft_built_in(
    remarks: Sequence[Remark], gate: Gate, meaning: Meaning | None, cancelled: Callable[[], bool]
) -> Drafts:
    catalogue = Catalogue()
    matches = find_matches(remarks, catalogue, meaning, cancelled)
    worded = draft_habits(matches, catalogue, {remark.turn.id: remark.turn for remark in remarks}.values())
    claimed = Counter(match.remark for match in matches if match.supports)
    by_citation = {match.citation: match.remark for match in matches}
    worded = [_in_own_words(draft, by_citation, claimed, gate) for draft in worded]
    unworded = []
    for group in group_instructions(instructions_in(remark for remark in remarks if remark not in claimed), meaning):
        if wording := group.centre.general_wording:
            worded.append(_own_words_draft(group, wording))
        else:
            unworded.append(group)
    return Drafts(worded, unworded)


def _in_own_words(draft: Draft, remarks: dict[Citation, Remark], claimed: Counter[Remark], gate: Gate) -> Draft:
    """The user's own general instruction replaces the catalogue's wording, if every session bears it out."""
    said = {remarks[it]: Instruction(remarks[it].plain, remarks[it]) for it in draft.candidate.citations}
    sessions = {remark.turn.session for remark in said}
    for remark in sorted(said, key=lambda remark: remark.turn.ts):
        if claimed[remark] == 1 and (wording := said[remark].general_wording):
            bearing = [it for it in said if said[it].supports(said[remark]) and said[it].agrees_with(said[remark])]
            if {it.turn.session for it in bearing} == sessions and gate.examine([said[remark].citation])[0]:
                citations = [said[it].citation for it in (remark, *bearing)]
                candidate = replace(
                    draft.candidate, rule=wording, origin="own words", citations=citations, dont=_as_dont(wording)
                )
                return draft._replace(candidate=candidate, timed=None)
    return draft


def _as_dont(wording: str) -> str | None:
    return f"Don't {wording.removeprefix('Never ')}" if wording.startswith("Never ") else None


def _own_words_draft(group: Group, wording: str) -> Draft:
    centre = group.centre
    citations = [saying.citation for saying in group.members if saying.supports(centre)]
    candidate = Candidate(centre.key, wording, centre.layer, "own words", citations, _as_dont(wording))
    return Draft(candidate, [saying.citation for saying in group.opponents])
