"""Drafting with no language model: rules where the evidence is strong, and groups of quotes where it is less so."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from goodcall.protocol.audit_report import Layer
from goodcall.style.findings import Recurring
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.grouping import Group, group_requests
from goodcall.style.mining.habits import DraftRule
from goodcall.style.mining.matching import Match, find_matches
from goodcall.style.mining.meaning import Meaning, stop_if
from goodcall.style.mining.remarks import Remark
from goodcall.style.mining.requests import Request, requests_in
from goodcall.style.mining.weighing import (
    WeightedRequest,
    chances_of,
    likeliest,
    strictness,
    strongest_first,
    support_of,
)
from goodcall.style.receipts.gate import FEWEST_SESSIONS, Candidate, Citation, Gate, best_of_each_session

# The support needed in a short history: see `weighing`.
_FOR_AN_UNLISTED_RULE = 1.5
_FOR_A_RULE = 1.15
_FOR_A_GROUP = 0.55
_FOR_A_NEAR_MISS = 0.6
_LEAST_WEIGHT = 0.25  # of a quote for a practice
_FEWEST_TERMS_IN_OWN_WORDS = 3
_BORNE_OUT = 2 / 3  # the share of the sessions that must say as much as the user's own wording
_MOST_GROUPS = 15


class Drafts(NamedTuple):
    worded: list[DraftRule]
    recurring: Sequence[Recurring] = ()  # the best supported first


def draft_built_in(remarks: Sequence[Remark], gate: Gate, catalogue: Catalogue, meaning: Meaning) -> Drafts:
    requests = likeliest(requests_in(remarks, catalogue.examples, meaning.weights.verbs), meaning.weights)
    found = find_matches(requests, catalogue.practices.values(), meaning)
    chances = chances_of(requests, found, catalogue.errands, meaning)
    drafter = _Drafter(gate, chances, strictness(len({remark.turn.id for remark in remarks})))
    by_practice = defaultdict(list)
    for match in found:
        if match.request in chances or not match.supports:
            by_practice[match.practice.key].append(match)
    for matches in by_practice.values():
        drafter.add_practice(matches)
    for group in group_requests(chances, set(drafter.taken), meaning):
        stop_if(meaning.cancelled)
        drafter.add_group(group)
    best = sorted(drafter.recurring, key=lambda pair: -pair[0])[:_MOST_GROUPS]
    return Drafts(drafter.worded, [group for _, group in best])


class _Drafter:
    def __init__(self, gate: Gate, chances: dict[Request, float], factor: float) -> None:
        self._gate, self._chances, self._factor = gate, chances, factor
        self.worded: list[DraftRule] = []
        self.recurring: list[tuple[float, Recurring]] = []  # each with its support
        self.taken: list[Request] = []

    def add_practice(self, matches: Sequence[Match]) -> None:
        practice = matches[0].practice
        asking = [WeightedRequest(it.request, it.likeness * self._chances[it.request]) for it in matches if it.supports]
        evidence = strongest_first(it for it in asking if it.weight >= _LEAST_WEIGHT)
        held = self._held(evidence)
        against = _citations(match.request for match in matches if not match.supports)
        citations = _citations(it.request for it in evidence)
        candidate = Candidate(practice.key, practice.rule, practice.layer, "catalogue", citations, practice.dont)
        if self._is_enough(held, _FOR_A_RULE):
            self.worded.append(DraftRule(_in_own_words(candidate, held) or candidate, against))
            self.taken += [it.request for it in asking]
        elif self._is_enough(held, _FOR_A_GROUP):
            self._add_recurring(practice.key, practice.layer, held)
            self.taken += [it.request for it in held]
        elif not _is_spread(it.request for it in held) and support_of(evidence) >= _FOR_A_NEAR_MISS * self._factor:
            self.worded.append(DraftRule(candidate))  # the gate will refuse it, and the report will say why

    def add_group(self, group: Group) -> None:
        centre = group.centre
        if centre.general_wording:
            bearing = [it.request for it in group.members if it.request.supports(centre)]
            candidate = _worded_by(centre, Candidate(group.key, "", centre.layer, "own words"), bearing)
            self.worded.append(DraftRule(candidate, _citations(group.opponents)))
            if _is_spread(bearing):
                return
        if self._is_enough(group.members, _FOR_A_GROUP) and self._is_enough(
            held := self._held(group.members), _FOR_A_GROUP
        ):
            own = _in_own_words(Candidate(group.key, "", centre.layer, "own words"), held)
            if own and self._is_enough(held, _FOR_AN_UNLISTED_RULE):
                self.worded.append(DraftRule(own, _citations(group.opponents)))
            else:
                self._add_recurring(group.key, centre.layer, held)

    def _is_enough(self, evidence: Sequence[WeightedRequest], needed: float) -> bool:
        return _is_spread(it.request for it in evidence) and support_of(evidence) >= needed * self._factor

    def _held(self, evidence: Sequence[WeightedRequest]) -> list[WeightedRequest]:
        """The evidence that the gate accepts."""
        alone = [it for it in evidence if self._gate.examine([it.request.citation])[0]]
        quoted = {receipt.turn_id for receipt in self._gate.examine(_citations(it.request for it in alone))[0]}
        return [it for it in alone if it.request.turn.id in quoted]

    def _add_recurring(self, key: str, layer: Layer, held: Sequence[WeightedRequest]) -> None:
        requests = [it.request for it in held]
        receipts = best_of_each_session(self._gate.examine(_citations(requests))[0])
        quotes = {receipt.turn_id: receipt.quote for receipt in receipts}
        shown = [it for it in requests if " ".join(it.citation.words.split()) in quotes.get(it.turn.id, "")]
        wording = _clearest(shown).wording if shown else receipts[0].quote
        self.recurring.append((support_of(held), Recurring(key, layer, receipts, wording)))


def _in_own_words(candidate: Candidate, held: Sequence[WeightedRequest]) -> Candidate | None:
    """The candidate as the user worded it, if most of its sessions say as much."""
    requests = [it.request for it in held]
    for request in sorted(requests, key=lambda it: not it.general_wording):
        if request.stands_alone and len(request.terms) >= _FEWEST_TERMS_IN_OWN_WORDS:
            bearing = [it for it in requests if it.supports(request)]
            if _session_count(bearing) >= _BORNE_OUT * _session_count(requests):
                return _worded_by(request, candidate, [request, *bearing])
    return None


def _worded_by(request: Request, candidate: Candidate, bearing: Iterable[Request]) -> Candidate:
    wording = request.wording
    opening, _, rest = wording.replace("Do not ", "Don't ", 1).partition(" ")
    dont = f"Don't {rest}" if opening in ("Never", "Don't") else None
    return replace(candidate, rule=wording, origin="own words", citations=_citations(bearing), dont=dont)


def _clearest(requests: Sequence[Request]) -> Request:
    """An order if there is one, with the most in common with the rest."""

    def clarity(request: Request) -> float:
        shares = [len(request.terms & it.terms) / max(len(request.terms | it.terms), 1) for it in requests]
        return sum(shares) / len(shares) + request.is_order + request.stands_alone / 4

    return max(requests, key=clarity)


def _citations(requests: Iterable[Request]) -> list[Citation]:
    return [request.citation for request in requests]


def _session_count(requests: Iterable[Request]) -> int:
    return len({request.turn.session for request in requests})


def _is_spread(requests: Iterable[Request]) -> bool:
    return _session_count(requests) >= FEWEST_SESSIONS
