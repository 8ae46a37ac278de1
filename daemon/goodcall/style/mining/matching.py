"""Finds the requests that ask for a practice of the catalogue, or for its reverse."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from goodcall.style.mining.catalogue import Practice
from goodcall.style.mining.meaning import Meaning
from goodcall.style.mining.requests import Request, Statement
from goodcall.style.mining.terms import plain

# Cosines with a practice's nearest example.
_NEAR = 0.55  # enough for a direct request that names the practice's subjects
_VERY_NEAR = 0.86
_WORTH_OF_GIST = 0.85
_CLEAR_LEAD = 0.1  # by which an example that takes no side must be the nearest


class Match(NamedTuple):
    practice: Practice
    request: Request
    likeness: float
    supports: bool  # or else it asks for the reverse


class _Example(NamedTuple):
    statement: Statement
    practice: Practice
    supports: bool | None  # None if it is on the same topic, and takes no side


def find_matches(requests: Iterable[Request], practices: Iterable[Practice], meaning: Meaning) -> list[Match]:
    """A request goes by its nearest example, which may speak for a practice, against it, or neither."""
    examples = [
        _Example(Statement(plain(text)), practice, supports)
        for practice in practices
        for supports, texts in (
            (True, [*practice.says, practice.rule]),
            (False, practice.against),
            (None, practice.unlike),
        )
        for text in texts
    ]
    requests = list(requests)
    texts = [example.statement.plain for example in examples]
    to_whole = meaning.neighbours([request.plain for request in requests], texts, _NEAR)
    to_gist = meaning.neighbours([request.gist for request in requests], texts, _NEAR / _WORTH_OF_GIST)
    matches = []
    for request, by_whole, by_gist in zip(requests, to_whole, to_gist, strict=True):
        near = [*by_whole.items(), *((index, _WORTH_OF_GIST * likeness) for index, likeness in by_gist.items())]
        near.sort(key=lambda pair: _CLEAR_LEAD * (examples[pair[0]].supports is None) - pair[1])
        if match := _best_match(request, [(examples[index], likeness) for index, likeness in near]):
            matches.append(match)
    return matches


def _best_match(request: Request, nearest_first: Sequence[tuple[_Example, float]]) -> Match | None:
    fitting = [
        (example, likeness)
        for example, likeness in nearest_first
        if likeness >= _VERY_NEAR or (request.is_direct and example.practice.is_named_in(request.plain))
    ]
    if not fitting:
        return None
    practice = fitting[0][0].practice
    for example, likeness in fitting:
        if example.practice is practice and _on_one_side(example.statement, request):
            return None if example.supports is None else Match(practice, request, likeness, example.supports)
    example, likeness = fitting[0]
    return Match(practice, request, likeness, supports=False) if example.supports and request.is_refusal else None


def _on_one_side(example: Statement, request: Request) -> bool:
    return example.is_negated == request.is_negated and example.agrees_with(request)
