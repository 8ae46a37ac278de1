"""A prompt that is typed or sent again in its session is one moment, not two."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from goodcall.moments.judgment import Assessment
from goodcall.privacy.vocabulary import is_generic, word_list
from goodcall.turn import Turn

NEAR = 100  # turns; how far apart a turn and its repeat may be
_RANKS = {"capture": 2, "review": 1}
_SHORTEST_RESENT = 40  # characters
_LONG_OPENING = 200
_FEWEST_ADDED_WORDS = 4
_LONGEST_COMPARED = 400  # words
_SHARED_WORDS = 0.6
_SAME_SPELLING = 0.75
# Function words that make another decision of a sentence.
_TURNING = frozenset({"no", "not", "never", "dont", "before", "after", "with", "without", "up", "down", "on", "off"})


def rank(verdict: str) -> int:
    """How high a verdict is: 2 for a capture, 1 for review, and 0 for the rest."""
    return _RANKS.get(verdict, 0)


def among_repeats(turn: Turn, own: Assessment, others: Iterable[tuple[Turn, Assessment]]) -> Assessment:
    """A turn's assessment, given the screen's own view of the other turns of its session.

    Of a turn and its retypings, the best is the moment, and the earliest among equals. So the result does not depend
    on the order in which they were screened. A capture that was sent again with more added waits for review, in case
    the addition is the better half.
    """
    found = own
    for other, theirs in others:
        is_earlier = (other.ts, other.line) < (turn.ts, turn.line)
        lead = rank(theirs.verdict) - rank(own.verdict)
        if other.id == turn.id or not rank(theirs.verdict) or lead < 0 or (lead == 0 and not is_earlier):
            continue
        if own.verdict == "capture" and _adds_to(turn, other):
            found = Assessment("review", own.category, own.score)
        elif is_retyped(turn, other):
            return Assessment("none", own.category, own.score)
    return found


def is_retyped(one: Turn, other: Turn) -> bool:
    """Whether two turns differ only by spelling, small words and a few words more. Another noun or number is not."""
    shorter_text, longer_text = sorted((one.own_words, other.own_words), key=lambda text: (len(text), text))
    if 2 * len(shorter_text) < len(longer_text):
        return False
    first, second = _words(shorter_text), _words(longer_text)
    longer = max(len(first), len(second))
    if not longer or longer > _LONGEST_COMPARED:
        return bool(longer) and first == second
    if len(set(first) & set(second)) < _SHARED_WORDS * len(set(first) | set(second)) - 2:
        return False
    changed = 0
    for kind, start, end, other_start, other_end in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        old, new = first[start:end], second[other_start:other_end]
        if kind != "equal" and not _is_small_change(old, new):
            return False
        changed += 0 if kind == "equal" else max(len(old), len(new))
    return changed <= (1 - _SHARED_WORDS) * longer


def _is_small_change(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    if "".join(old) == "".join(new):
        return True
    if not _TURNING.isdisjoint(old + new) or any(map(str.isdigit, "".join(old + new))):
        return False
    before, after = ([word for word in side if word not in word_list("function_words")] for side in (old, new))
    if not (before and after):
        return True
    # "import" and "export" are spelt alike too, but a typing slip is no word.
    is_slip = not all(map(is_generic, before + after)) or "".join(before).rstrip("s") == "".join(after).rstrip("s")
    return is_slip and SequenceMatcher(None, "".join(before), "".join(after)).ratio() >= _SAME_SPELLING


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", re.sub("['’]", "", text.lower()).replace("do not", "dont")))


def _adds_to(turn: Turn, earlier: Turn) -> bool:
    """Whether `turn` goes on from where `earlier` ended, or opens as it does at length, with no reply between."""
    first, again = earlier.own_words, turn.own_words
    if turn.agent != earlier.agent or len(first) < _SHORTEST_RESENT or not again.startswith(first[:_LONG_OPENING]):
        return False
    addition = again.removeprefix(first)
    if addition == again:  # it changed after its opening
        return not is_retyped(turn, earlier)
    return len(addition.split()) >= _FEWEST_ADDED_WORDS and not addition[0].isalnum()
