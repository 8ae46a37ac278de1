"""Shorter ways to say a phrase, for when its plain report would repeat six of the user's words."""

from collections.abc import Iterator
from itertools import chain, islice

from goodcall.judgment.wording.phrases import NARROWS, Phrase, Piece, Role, count, is_troubling, lemmas, plain, say
from goodcall.judgment.wording.word_classes import words
from goodcall.privacy.vocabulary.inflection import past

_MOST_RECASTS = 60
_INESSENTIAL = words("new existing full original given initial final small little good general overall usual normal")
_TRAILING = words("in on at inside within during for via through across with")
_TAKE_UN = words("available able necessary safe clear reliable used supported aware related changed")
_HANGS_ON_NOT = words("all any every both or and yet anymore enough")
_WORDY = {
    "used in relation to": "used for", "make use of": "use", "making use of": "using", "made use of": "used",
    "was able to": "could", "were able to": "could", "was going to": "would", "were going to": "would",
    "was never going to": "would never", "were never going to": "would never", "was not going to": "would not",
    "were not going to": "would not", "the usage of": "", "making sure that": "ensuring that",
    "more than once": "repeatedly", "multiple times": "repeatedly", "at the same time": "at once",
    "did not have a": "had no", "did not have an": "had no", "was not a": "was no",
    "know anything about": "know about", "most of the": "most", "all of the": "all the", "some of the": "some",
    "and the": "and", "available on every machine": "available everywhere", "that was already": "already",
    "that were already": "already",
}  # fmt: skip


def recasts(phrase: Phrase) -> Iterator[Phrase]:
    """Those that lose nothing come first, then those that leave out a detail."""
    exact = [phrase, *_condensed(phrase)]
    exact += [twice for once in exact[1:] for twice in _condensed(once)]
    briefer = [brief for whole in exact[:4] for brief in _with_less_detail(whole)]
    briefest = (again for brief in briefer for again in _with_less_detail(brief))
    return islice(dict.fromkeys(chain(exact[1:], briefer, briefest)), _MOST_RECASTS)


def _condensed(phrase: Phrase) -> Iterator[Phrase]:
    if count(phrase, "spare"):
        yield tuple(piece for piece in phrase if piece.role != "spare")
    for start in range(len(phrase)):
        for end in range(start + 1, min(start + 4, len(phrase)) + 1):
            wordy = plain(phrase[start:end])
            needs_earlier_article = wordy == "and the" and "the" not in plain(phrase[max(0, start - 3) : start]).split()
            if wordy in _WORDY and phrase[start].text and not needs_earlier_article:
                role: Role = "quality" if count(phrase[start:end], "verb", "quality") else ""
                yield (*phrase[:start], Piece(_WORDY[wordy], role), *phrase[end:])
        yield from _as_possessive(phrase, start)
        yield from _with_opposite(phrase, start)
        denial = phrase[start : start + 3]  # "did not make any changes" is "made no changes"
        if len(denial) == 3 and (denial[0].text, denial[1].role, denial[2].text) == ("did not", "verb", "any"):
            yield (*phrase[:start], denial[1]._replace(text=past(denial[1].lemma)), *say("no"), *phrase[start + 3 :])


def _with_opposite(phrase: Phrase, at: int) -> Iterator[Phrase]:
    """Says "might not be available" as "might be unavailable", so long as no "every" or "any" hangs on the "not"."""
    length = 2 + (plain(phrase[at : at + 2]) == "not be")
    said = phrase[at : at + length]
    is_denied = len(said) == length and said[0].text == "not" and said[-1].text in _TAKE_UN
    if is_denied and not lemmas(phrase[at + length :]) & _HANGS_ON_NOT:
        yield (*phrase[:at], *said[1:-1], Piece("un" + said[-1].text, "quality"), *phrase[at + length :])


def _as_possessive(phrase: Phrase, at: int) -> Iterator[Phrase]:
    """Says "the size of the repo" as "the repo's size"."""
    five = phrase[at : at + 5]
    if len(five) < 5 or plain((five[0], five[2], five[3])) != "the of the" or count(five, "noun") != 2:
        return
    owned, owner, rest = five[1], five[4], phrase[at + 5 :]
    goes_on = rest and (rest[0].role in ("noun", "verb", "gap") or rest[0].text in ("that", "of", "which", "and", "or"))
    if not goes_on and not owner.text.endswith("s") and owned.lemma not in ("rest", "end", "top", "part", "middle"):
        yield (*phrase[:at], Piece("the"), owner._replace(text=owner.text + "'s"), owned, *rest)


def _with_less_detail(phrase: Phrase) -> Iterator[Phrase]:
    for at in range(1, len(phrase) - 1):
        is_modifier = phrase[at].text in _INESSENTIAL and phrase[at + 1].role == "noun"
        if is_modifier and phrase[at - 1].text in ("the", "a", "an") and not is_troubling(phrase[at : at + 1]):
            yield (*phrase[:at], *phrase[at + 1 :])
    for at in reversed(range(2, len(phrase))):
        piece, rest = phrase[at], phrase[at + phrase[at].adjunct :]
        if piece.adjunct and piece.text in _TRAILING and phrase[at - 1].role in ("noun", "pronoun"):
            clause_start = max((index for index in range(at) if phrase[index].text == ","), default=0)
            is_last = not rest or rest[0].text == ","
            if is_last and not NARROWS.search(plain(phrase[clause_start : at + piece.adjunct])):
                yield (*phrase[:at], *rest)
