"""Finds the remarks that ask for a practice of the catalogue, or for its reverse."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from goodcall.style.mining.catalogue import Catalogue, Practice
from goodcall.style.mining.meaning import Meaning, stop_if
from goodcall.style.mining.remarks import Clause, Remark, is_negated, plain
from goodcall.style.receipts.gate import Citation

# Cosines with a practice's nearest example.
_ENOUGH_ALONE = 0.72
_PLAIN_ALONE = 0.8
_ENOUGH_WITH_CUE = 0.25
_CLEAR_LEAD = 0.05
_CUE_WORTH = 0.3
_MOST_WORDS_ENCODED = 24
_FEWEST_WORDS_TELLING = 5

# The user tells what they did or will do themselves, or what something else does.
_NARRATION = re.compile(
    r"\b(?:i(?: have|ve| just| already| also| will|ll| can| am|m| was| had| did| tried to| am going to|m going to)*"
    r"|i (?:\w+ly )?\w+[^e]ed(?: the| a)?|(?:when|whenever|if|while|after) (?:i|we|you|they|users?)"
    r"|(?:it|that|which|he|she|they|users?) (?:will|can|would|could)|he|she|they|users?|how to|let me|supposed to"
    r"|makes|creates|does|has|had|runs|adds|uses|made|created|\w+[^e]ed to \w+) $"
)
_OPINION = re.compile(r"(?:dont|do not|didnt|did not|never|want|need|prefer|like)\b")
_NARRATED = re.compile(r"\b(?:someone|the user|users? (?:decide|run|do|want|can|will)\w*|because|maybe if)\b")
_REQUEST = re.compile(
    r"(?>(?:and|then|also|but|so|ok|okay|yes|yeah|no|now|just|first|please|maybe) )*+"
    r"(?:(?:can|could|should|shall|would|did|do|have) (?:you|we)|(?:you|we) (?:should|must|need|have to)|are there|lets"
    r"|i (?:want|prefer|would like)|id (?:like|prefer|rather)|always|never|dont|do not|stop|avoid|remember|ensure|be"
    r"|make|keep|use|add|write|create|run|check|verify|test|try|update|remove|delete|fix|put|split|follow|show|give"
    r"|explain|review|look|read|find|ask|leave|do|open|commit|document|reuse|move|tell|start|get|go|cover|bring)\b"
)
# An order not to. "They don't follow it" is a complaint, and no refusal.
_REFUSAL = re.compile(
    r"(?:^(?>(?:and|but|so|no|ok|please|also|just|we|i) )*+(?:dont|do not|never|stop|skip)|\bno need (?:to|for)"
    r"|\b(?:shouldnt|should not|lets not|(?:dont|do not) (?:need|have|want) to)) (?:\S+ ){0,2}$"
)
_STANDING = re.compile(
    r"\b(?:always|never|every time|whenever|each time|from now on|going forward|as usual|forg[eo]t|remember|again"
    r"|too(?= ,| \?|$)|as well|before|first|make sure|ensure|dont|do not)\b"
)
_PUT_OFF = re.compile(r"\b(?:for now|this time|just this once)\b")


@dataclass(frozen=True)
class Match:
    practice: Practice
    remark: Remark
    clauses: list[Clause]
    supports: bool  # or else it asks for the reverse
    cued: bool
    reach: tuple[int, int]  # the words of the remark that it rests on
    strength: float = _CUE_WORTH

    @property
    def citation(self) -> Citation:
        return self.remark.cite(self.clauses)

    @property
    def is_plain(self) -> bool:
        """Whether it is sure enough to put a practice forward. Others only add to its evidence."""
        return self.cued or self.strength >= _PLAIN_ALONE

    @property
    def is_standing(self) -> bool:
        """Whether it is put as a standing expectation, and not just as the next thing to do."""
        return bool(_STANDING.search(self.words))

    @property
    def examples(self) -> list[str]:
        """The encoder hardly hears a "not", so without a cue only examples of the same polarity count."""
        negated = is_negated(self.words)
        return [example for example in self.practice.says if self.cued or _is_negated_example(example) == negated]

    @property
    def words(self) -> str:
        first, last = self.clauses[0], self.clauses[-1]
        words = self.remark.plain[first.offset : last.offset + len(last.plain)].split()
        skipped = max(self.remark.plain.count(" ", first.offset, self.reach[0]) - _MOST_WORDS_ENCODED // 3, 0)
        return " ".join(words[skipped : skipped + _MOST_WORDS_ENCODED])


def find_matches(
    remarks: Iterable[Remark], catalogue: Catalogue, meaning: Meaning | None, cancelled: Callable[[], bool]
) -> list[Match]:
    """The most telling first. The same words never count for two practices."""
    matches: list[Match] = []
    for remark in remarks:
        stop_if(cancelled)
        matches += _possible_matches(remark, catalogue, by_meaning=meaning is not None)
    if meaning:
        matches = list(_weighed(matches, meaning))
    return [match for match in _one_practice_each(matches) if not _is_incidental(match)]


def _is_incidental(match: Match) -> bool:
    """An everyday request beside pasted output, or within a long task description, is about that task alone."""
    everyday = match.practice.routine or match.practice.chore
    return everyday and not match.is_standing and (match.remark.in_brief or bool(match.remark.turn.pastes))


def _possible_matches(remark: Remark, catalogue: Catalogue, by_meaning: bool) -> Iterator[Match]:
    mentioned = catalogue.mentioned_in(remark.plain)
    uncued = set()
    for key, all_subjects in mentioned.items():
        practice = catalogue.practices[key]
        cue = practice.cue_pattern.search(remark.plain)
        if not (cue or all_subjects) or practice.unless_pattern.search(remark.plain):
            continue
        if cue:
            yield from _cued_match(practice, remark, cue)
        else:
            uncued.add(key)
    if by_meaning and uncued and not remark.in_brief:
        for clause in filter(_is_request, remark.clauses):
            reach = (clause.offset, clause.offset + len(clause.plain))
            for key, all_subjects in catalogue.mentioned_in(clause.plain).items():
                if all_subjects and key in uncued:
                    yield Match(catalogue.practices[key], remark, [clause], supports=True, cued=False, reach=reach)


def _is_request(clause: Clause) -> bool:
    return clause.plain.count(" ") >= 2 and bool(_REQUEST.match(clause.plain)) and not _NARRATED.search(clause.plain)


def _is_opinion(before: str, cued: str) -> bool:
    return before.split()[-1:] == ["i"] and bool(_OPINION.match(cued))


def _cued_match(practice: Practice, remark: Remark, cue: re.Match[str]) -> Iterator[Match]:
    clauses = remark.clauses_over(*cue.span())
    if not clauses:
        return
    before = remark.plain[clauses[0].offset : cue.start()]
    if (_NARRATION.search(before) and not _is_opinion(before, cue[0])) or _NARRATED.search(before):
        return
    if _PUT_OFF.search(remark.plain, cue.end()) and not _PUT_OFF.search(" ".join(practice.says)):
        return
    if before.endswith("the ") and cue[0].split()[0].endswith("ed"):  # "the updated docs" asks for nothing
        return
    negated = is_negated(before + cue[0], before=len(before))
    if negated and (is_negated(cue[0]) or _PUT_OFF.search(remark.plain) or not _REFUSAL.search(before)):
        return
    yield Match(practice, remark, clauses, supports=not negated, cued=True, reach=cue.span())


@cache
def _is_negated_example(example: str) -> bool:
    return is_negated(plain(example))


def _weighed(matches: Sequence[Match], meaning: Meaning) -> Iterator[Match]:
    comparisons = [
        (match.words, examples)
        for match in matches
        for examples in (match.examples, [*match.practice.unlike, *match.practice.against])
    ]
    likeness = meaning.likeness(comparisons)
    for match, like, unlike in zip(matches, likeness[::2], likeness[1::2], strict=True):
        if not match.supports:
            yield match
        elif match.cued and like >= max(_ENOUGH_WITH_CUE, unlike - 2 * _CLEAR_LEAD):
            yield replace(match, strength=like + _CUE_WORTH)
        elif like >= max(_ENOUGH_ALONE, unlike + _CLEAR_LEAD):
            yield replace(match, strength=like)


def _one_practice_each(matches: list[Match]) -> list[Match]:
    def precedence(match: Match) -> tuple[bool, bool, bool, float, int]:
        length = match.reach[1] - match.reach[0]
        return match.supports, match.cued, match.practice.within is not None, match.strength, length

    taken: dict[Remark, list[Match]] = {}
    for match in sorted(matches, key=precedence, reverse=True):
        rivals = taken.setdefault(match.remark, [])
        if not any(_share_words(match, rival) for rival in rivals):
            rivals.append(match)
    kept = [match for rivals in taken.values() for match in rivals]
    return sorted(kept, key=_weakness)


def _weakness(match: Match) -> tuple[bool, bool, bool, bool, float]:
    """The most telling quote is in a short turn that is all the user's own, and says more than the bare request."""
    bare = match.remark.plain.count(" ") < _FEWEST_WORDS_TELLING - 1
    aside = match.remark.in_brief or bool(match.remark.turn.pastes)
    return not match.cued, aside, bare, not match.is_standing, -match.strength


def _share_words(one: Match, other: Match) -> bool:
    shared = min(one.reach[1], other.reach[1]) - max(one.reach[0], other.reach[0])
    return 2 * shared > min(one.reach[1] - one.reach[0], other.reach[1] - other.reach[0])
