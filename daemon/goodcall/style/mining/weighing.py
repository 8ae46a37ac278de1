"""How much a request says about the user's way of working, and how much must be said to show a habit."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from goodcall.style.mining.matching import Match
from goodcall.style.mining.meaning import ALIKE, Meaning
from goodcall.style.mining.requests import Request
from goodcall.style.mining.weights import Weights

_MOST_REQUESTS = 6000
_LEAST_CHANCE = 0.18
_CHANCE_IF_GENERAL = 0.9
_CHANCE_IF_FIRM = 0.45  # an order not to, or one that the user has elsewhere put as a general rule
_SHARE_OF_SENTENCE = 0.4
_BY_LIKENESS = 1.6  # what is nearly an example of the catalogue is likely, whatever the weights say
_SHORT_HISTORY = 100  # turns
_RISE = 0.08


class WeightedRequest(NamedTuple):
    request: Request
    weight: float  # from 0 to 1: the chance that it is about how to work, times its likeness to the habit


def likeliest(requests: list[Request], weights: Weights) -> list[Request]:
    """As many as the encoder has time for, chosen by their words. Their order is kept."""
    ranked = sorted(requests, key=lambda it: (not it.general_wording, -weights.by_words(it.plain)))
    kept = set(ranked[:_MOST_REQUESTS])
    return [request for request in requests if request in kept]


def chances_of(
    requests: Sequence[Request], matches: Iterable[Match], errands: Sequence[str], meaning: Meaning
) -> dict[Request, float]:
    """The requests that may be about how to work, in order, with the chance that they are."""
    texts = list(dict.fromkeys(text for request in requests for text in (request.plain, request.sentence)))
    log_odds = dict(zip(texts, meaning.about_work(texts), strict=True))
    said = [request.plain for request in requests]
    general = list(dict.fromkeys(request.plain for request in requests if request.general_wording))
    to_general, to_errands = meaning.neighbours(said, general, ALIKE), meaning.neighbours(said, errands, ALIKE)
    to_practice = {match.request: match.likeness for match in matches}
    chances = {}
    for request, generals, near_errands in zip(requests, to_general, to_errands, strict=True):
        likeness = to_practice.get(request, 0)
        mixed = _SHARE_OF_SENTENCE * log_odds[request.sentence] + (1 - _SHARE_OF_SENTENCE) * log_odds[request.plain]
        chance = max(
            1 / (1 + math.exp(-mixed)),
            _BY_LIKENESS * (likeness - 0.5),
            _CHANCE_IF_GENERAL if request.general_wording else 0,
            _CHANCE_IF_FIRM if request.is_refusal or generals else 0,
        )
        is_errand = likeness < max(near_errands.values(), default=0) and not (request.is_refusal or generals)
        if chance >= _LEAST_CHANCE and not is_errand:
            chances[request] = chance
    return chances


def strongest_first(evidence: Iterable[WeightedRequest]) -> list[WeightedRequest]:
    return sorted(evidence, key=lambda it: -it.weight)


def support_of(evidence: Iterable[WeightedRequest]) -> float:
    """The sum of each session's strongest evidence."""
    strongest: dict[str, float] = defaultdict(float)
    for request, weight in evidence:
        strongest[request.turn.session] = max(strongest[request.turn.session], weight)
    return sum(strongest.values())


def strictness(turn_count: int) -> float:
    """A factor on the support needed. The more someone types, the likelier a request recurs by chance."""
    return float(max(turn_count / _SHORT_HISTORY, 1) ** _RISE)
