"""The sentences in which a user steers the agent, in a plain form that cues and the encoder can read."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from goodcall.store.turn_index import IndexedTurn
from goodcall.style.mining.meaning import stop_if
from goodcall.style.receipts.gate import Citation
from goodcall.style.receipts.sentences import clauses_of, sentences_of
from goodcall.turn import Span, Turn

_LONGEST_SENTENCE = 600
_MOST_SENTENCES = 40  # from each end of a very long turn
_BRIEF_LENGTH = 1500
_URL = re.compile(r"https?://\S++")
_WELL_KNOWN_FILE = re.compile(r"readme|changelog|claude\.md|agents\.md|\bdocs?/|todo|\bplans?\b|\.env|gitignore|\badr")
_PATH = re.compile(r"(?<!\S)(?:[@~]|\.{0,2}/)\S++|(?<!\S)[\w.-]++/[\w.-]*+[/.]\S*+")
_TOKEN = re.compile(r"[^\W_]++|[,?]")
_SPELLINGS = {"u": "you", "ur": "your", "pls": "please", "plz": "please", "w": "with", "up2date": "up to date"}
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
    offset: int  # of `plain` in the remark's


@dataclass(frozen=True, eq=False)
class Remark:
    turn: Turn
    span: Span
    clauses: list[Clause]
    plain: str

    @property
    def text(self) -> str:
        return self.turn.text[self.span[0] : self.span[1]]

    @cached_property
    def in_brief(self) -> bool:
        """Whether it is part of a long task description, which says more of the task than of its author."""
        return sum(end - start for start, end in self.turn.own_spans) > _BRIEF_LENGTH

    def clauses_over(self, start: int, end: int) -> list[Clause]:
        return [clause for clause in self.clauses if clause.offset < end and start < clause.offset + len(clause.plain)]

    def cite(self, clauses: list[Clause]) -> Citation:
        start, end = clauses[0].span[0], clauses[-1].span[1]
        return Citation(self.turn.id, self.turn.text[start:end], start)


def remarks_in(turns: Iterable[IndexedTurn], cancelled: Callable[[], bool]) -> list[Remark]:
    """Oldest first."""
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
                clauses.append(Clause((start + first, start + last), words, len(whole)))
                whole, last_end = whole + words, last
        if clauses:
            yield Remark(turn, (start, end), clauses, whole)


def plain(text: str) -> str:
    """Lower-case words, with no apostrophes, and with "link" and "file" for links and paths."""
    text = _PATH.sub(_file_name, _URL.sub("link", text.lower())).replace("'", "").replace("’", "")
    return " ".join(_SPELLINGS.get(token, token) for token in _TOKEN.findall(text))


def is_negated(words: str, before: int | None = None) -> bool:
    """Whether plain words hold a real negation, which "don't forget" is not, that begins `before` an offset."""
    negation = _NEGATED.search(_HARMLESS.sub(lambda harmless: " " * len(harmless[0]), words))
    return negation is not None and (before is None or negation.start() < before)


def _file_name(path: re.Match[str]) -> str:
    known = _WELL_KNOWN_FILE.search(path[0])
    name = known[0] if known else "file" if "/" in path[0] or "." in path[0] else path[0]
    return name + "?" * path[0].endswith("?")
