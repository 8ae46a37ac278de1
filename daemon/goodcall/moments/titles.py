"""A moment's title: one private line that tells its owner what it was."""

import re
from typing import NamedTuple

import msgspec

from goodcall.moments.spans import DECIDING, clauses, own_sentences, reason_weight
from goodcall.privacy.redaction import redact
from goodcall.privacy.vocabulary import word_list
from goodcall.terminal import one_line
from goodcall.turn import Turn

SHORTEST_TITLE, LONGEST_TITLE = 10, 140
_LONGEST_READ = 6000  # characters

# A link, path or hash would fill the line, and its end says the most.
_LONG_PATH = re.compile(r"(?<![\w/.:@~-])(?=[\w/.:@~-]{30})[\w.:@~-]{0,200}+(?>/[\w.:@~-]{0,200}+(?=/[\w.]))++(?=/)")
_LONG_HASH = re.compile(r"\b(?=[a-f-]{0,8}\d)([0-9a-f]{8})[0-9a-f-]{12,200}+")
_ASIDE = re.compile(r" \([^()\n]{20,200}+\)")
_LEADS_IN = re.compile(
    r"(?i)(?>(?:ok|okay|yes|yeah|yep|oh|ah|eh+|erm|hm+|q|well|wait|sorry|thanks|also|and|but|so(?! that)|then"
    r"|actually|btw|please|i (?:think|guess|feel|believe)(?: that| like)?|what i mean is that)[,.:!]{0,3} "
    r"|(?:[-*•]|\d{1,2}[.)]) )*+"
)
_POINTS_BACK = re.compile(
    r"(?i)(?:(?:is|does|would|wo|should)(?:n't)? )?(?:it|its|they|that|this|these|those)\b|(?:like|or|which)\b"
)
_NEXT_POINT = re.compile(r"(?:[2-9]|\d\d)[.)] ")
_ONLY_EXPLAINS = re.compile(r"(?i)(?:because|since|otherwise|so that|(?:this|that) way)\b")
_PROPOSES = re.compile(r"(?i)\b(?:needs?|ha(?:s|ve) to|better|want|we (?:can|could)|how about|what about|make sure)\b")
# These hold a deciding word, but are about the conversation.
_ONLY_TALK = re.compile(
    r"(?i)\b(?:don'?t (?:know|understand|see)|(?:want|need) (?:you|inputs?|help)|let'?s (?:commit|say|see|discuss))\b"
)


class _Clause(NamedTuple):
    start: int
    end: int
    opens_sentence: bool
    ends_sentence: bool
    decides: bool
    reason: int


def title_of(turn: Turn) -> str:
    """The user's own decisive words: the run of clauses that says the most within a title's length."""
    text = _LONG_HASH.sub(r"\1…", _LONG_PATH.sub("…", (turn.own_words or turn.text)[:_LONGEST_READ]))
    if len(_as_line(text)) > LONGEST_TITLE:
        text = _ASIDE.sub(" …", text)
    whole = _as_line(text)
    if len(whole) > LONGEST_TITLE and (found := _clauses_of(msgspec.structs.replace(turn, text=text, pastes=()))):
        best = max((_run_from(text, found, first) for first in range(len(found))), key=lambda run: run[0])[1]
        whole = best if len(best) >= SHORTEST_TITLE else whole
    if len(whole) < SHORTEST_TITLE:  # such as a "no" that the user marked by hand
        question = _as_line(turn.agent.words[-_LONGEST_READ:].strip().rpartition("\n")[2])
        whole = f"“{whole}”, in answer to: {question}" if question else f"“{whole}”, said on {turn.date}"
    return _cut(whole)


def given_title(text: str | None) -> str | None:
    """A model's title as it may be stored: one redacted line of a title's length. None if it is too short."""
    line = _cut(one_line(redact(text or ""), _LONGEST_READ))
    return line if len(line) >= SHORTEST_TITLE else None


def _clauses_of(turn: Turn) -> list[_Clause]:
    return [
        _Clause(
            *(start, end, start == sentence[0], end == sentence[1]),
            decides=_decides(turn.text[start:end]),
            reason=reason_weight(turn.text[start:end]),
        )
        for sentence in own_sentences(turn)
        for start, end in clauses(turn.text, sentence)
    ]


def _decides(clause: str) -> bool:
    said = _ONLY_TALK.sub("", clause)
    return not _ONLY_EXPLAINS.match(said) and bool(DECIDING.search(said) or _PROPOSES.search(said))


def _run_from(text: str, found: list[_Clause], first: int) -> tuple[float, str]:
    """The worth and the words of the longest run that starts with this clause. Only a short one ends in a cut."""
    run, line = [found[first]], _as_line(text[found[first].start : found[first].end])
    for clause in found[first + 1 :]:
        longer = _as_line(text[run[0].start : clause.end])
        is_whole = clause.opens_sentence and line.endswith((".", "?", "!")) and not line.endswith("..")
        is_roomy = len(line) < LONGEST_TITLE * (0.65 if is_whole else 0.85)
        if _NEXT_POINT.match(text, clause.start) or (len(longer) > LONGEST_TITLE and not is_roomy):
            break
        run, line = [*run, clause], longer
    is_cut = len(line) > LONGEST_TITLE
    line = _cut(line)
    subjects = {
        word for word in re.findall(r"\b[^\W\d]{4,}\b", line.lower()) if word not in word_list("function_words")
    }
    shown = run[:-1] if is_cut and len(run) > 1 else run
    worth = (
        0.45 * len(subjects)
        + 3 * any(clause.decides for clause in shown)
        + run[0].decides
        + 0.4 * min(5, max(clause.reason for clause in shown))
        + 1.5 * run[0].opens_sentence
        + (first == 0)  # it tends to name the subject
        - 2 * (run[0].reason < 0 and not run[0].decides)  # an errand
        - 2 * (text.startswith("so ", run[0].start) and not run[0].decides)
        - 2.5 * bool(_POINTS_BACK.match(line) or _ONLY_EXPLAINS.match(line))
        - 2 * bool(_ONLY_TALK.search(line))
        - is_cut
    )
    return worth, line if is_cut or run[-1].ends_sentence else _cut(line + "…")


def _as_line(text: str) -> str:
    """One printable line, without the words that only lead in."""
    line = one_line(text, _LONGEST_READ)
    rest = _LEADS_IN.sub("", line, count=1)
    return rest if len(rest) >= SHORTEST_TITLE else line


def _cut(line: str) -> str:
    if len(line) <= LONGEST_TITLE:
        return line
    words = line[:LONGEST_TITLE].rpartition(" ")[0]
    return (words if len(words) > LONGEST_TITLE // 2 else line[: LONGEST_TITLE - 1]).rstrip(",;:.…") + "…"
