"""The sentences in which a user steers the agent, in a plain form that can be compared."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from goodcall.store.turn_index import IndexedTurn
from goodcall.style.mining.meaning import stop_if
from goodcall.style.mining.terms import plain
from goodcall.style.receipts.sentences import clauses_of, sentences_of
from goodcall.turn import Span, Turn

_LONGEST_SENTENCE = 600
_MOST_SENTENCES = 40  # from each end of a very long turn
_CODE = re.compile(r"[{}|│]|=>|:=|\(\);|^\s*[$>#]")
_FORBIDDING_HEADING = re.compile(r"\b(?:do not|donts?|never|avoid|must not|not to do)$")
_NEGATED = re.compile(
    r"\b(?:dont|do not|never|no need|not|shouldnt|mustnt|wont|stop|skip|avoid|without|instead of|rather than|forget"
    r"|no(?= \w+s\b| more| new))\b"
)
_HARMLESS = re.compile(
    r"\b(?:(?:dont|do not|never|not) (?:forget|skip|hesitate)|why (?:not|dont|didnt)"
    r"|(?:you|we) (?:still )?(?:did|have) not"
    r"|if not|or not|not sure|dont stop|(?:shouldnt|should not|dont|do not) (?:we|you)|dont (?:know|think we have))\b"
)


@dataclass(frozen=True)
class Clause:
    span: Span  # in the turn
    plain: str


@dataclass(frozen=True, eq=False)
class Remark:
    turn: Turn
    span: Span
    clauses: list[Clause]
    plain: str


def remarks_in(turns: Iterable[IndexedTurn], cancelled: Callable[[], bool]) -> list[Remark]:
    """Returns the turns' remarks, oldest first."""
    remarks: list[Remark] = []
    for item in sorted(turns, key=lambda item: (item.turn.ts, item.turn.id)):
        stop_if(cancelled)
        remarks += remarks_of(item.turn)
    return remarks


def remarks_of(turn: Turn) -> Iterator[Remark]:
    sentences = sentences_of(turn)
    if len(sentences) > 2 * _MOST_SENTENCES:
        sentences = sentences[:_MOST_SENTENCES] + sentences[-_MOST_SENTENCES:]
    for (start, end), lead in sentences:
        text = turn.text[start:end]
        heading = plain(turn.text[lead[0] : lead[1]][-_LONGEST_SENTENCE:]) if lead else ""
        forbidden = bool(_FORBIDDING_HEADING.search(heading))
        if len(text) > _LONGEST_SENTENCE or _CODE.search(text) or (is_negated(heading) and not forbidden):
            continue
        clauses: list[Clause] = []
        whole, last_end = "", 0
        for first, last in clauses_of(text):
            if words := plain(text[first:last]):
                words = f"do not {words}" if forbidden and not clauses and not is_negated(words) else words
                whole += (" , " if text[last_end:first].strip() else " ") if whole else ""
                clauses.append(Clause((start + first, start + last), words))
                whole, last_end = whole + words, last
        if clauses:
            yield Remark(turn, (start, end), clauses, whole)


def is_negated(words: str) -> bool:
    """Whether plain words hold a real negation, which "don't forget" is not."""
    return bool(_NEGATED.search(_HARMLESS.sub(" ", words)))
