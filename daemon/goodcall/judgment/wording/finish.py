"""Judging whether a phrase says enough, and turning it into text."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, takewhile

from goodcall.judgment.wording.phrases import NARROWS, Phrase, Piece, count, is_troubling, lemmas, plain
from goodcall.judgment.wording.recasting import recasts
from goodcall.judgment.wording.word_classes import LIGHT_VERBS, PREPOSITIONS, words

_EMPTY_NOUNS = words(
    "thing stuff way issue problem case idea point one lot bit change approach option reason question sense part"
)
_MOST_WORDS = 24


def is_specific_summary(phrase: Phrase) -> bool:
    """Whether it names what the decision was about, to a reader who does not have the conversation."""
    topics = lemmas(phrase, "noun") - _EMPTY_NOUNS
    first = next(
        (piece.role for piece in phrase if piece.role in ("noun", "pronoun", "vague") and piece.text != "there"), ""
    )
    dangles = first == "pronoun" or any(b.role == "pronoun" and a.text in PREPOSITIONS for a, b in pairwise(phrase))
    return (
        _is_sayable(phrase)
        and bool(topics or count(phrase, "pointer"))
        and not dangles
        and _substance(phrase) >= 2 - (len(topics) > 0 and not count(phrase, "gap", "vague", "pronoun"))
    )


def is_specific_reason(phrase: Phrase, *, after_object: bool) -> bool:
    """`after_object`: the summary names something for an "it" to be."""
    opening = next((piece for piece in phrase if piece.role in ("noun", "verb", "quality", "pronoun", "vague")), None)
    stands_alone = (
        opening
        and opening.role in ("noun", "verb")
        and not count(phrase, "vague", "gap")
        and len(_text(phrase).split()) > 3
    )
    refers_back = (
        after_object
        and phrase[0].text in ("it", "they")
        and (is_troubling(phrase) or len(phrase) > 4 or NARROWS.search(_text(phrase)))
    )
    needed = 1 if stands_alone or refers_back or (is_troubling(phrase) and len(phrase) > 4) else 2
    dangles = phrase[-1].role == "pronoun" and phrase[-1].text in ("that", "those")
    return _is_sayable(phrase) and _substance(phrase) >= needed and count(phrase, "pronoun") < 3 and not dangles


def adds_to_remark(phrase: Phrase) -> bool:
    """After "Questioned the need for the flag", "It was redundant" would only say the same again."""
    said = [piece for piece in phrase if piece.text and piece.role != "spare" and piece.text not in ("seemed", "to")]
    is_long = len(said) > 4 or count(phrase, "noun") or any(piece.text[:1].isdigit() for piece in said)
    return is_specific_reason(phrase, after_object=True) and bool(is_long) and count(phrase, "pronoun") < 2


def _is_sayable(phrase: Phrase) -> bool:
    if count(phrase, "unsayable") or count(phrase, "vague", "gap") > 1:
        return False
    if count(phrase, "lost") and (NARROWS.search(_text(phrase)) or _substance(phrase) < 3):
        return False
    supplied = sum(piece.lemma == "supplied" for piece in phrase)
    named = [piece.text for piece in phrase if piece.role == "noun" and piece.lemma in ("", "product")]
    return supplied < 3 and len(named) == len(set(named)) and len(phrase) <= _MOST_WORDS


def _substance(phrase: Phrase) -> int:
    content = lemmas(phrase, "noun", "verb", "quality") - _EMPTY_NOUNS - LIGHT_VERBS
    has_number = any(piece.text[:1].isdigit() for piece in phrase)
    return (
        len(content)
        + has_number
        + bool(
            lemmas(phrase)
            & {
                "twice",
                "yet",
                "already",
                "never",
                "nobody",
                "too",
                "nothing",
                "only",
                "anymore",
                "the same",
                "almost the same",
            }
        )
    )


def texts(phrases: Iterable[Phrase], is_specific: Callable[[Phrase], bool]) -> Iterator[str]:
    """Each phrase in full, then recast."""
    whole = [phrase for phrase in phrases if is_specific(phrase)]
    yield from map(_text, whole)
    for phrase in whole:
        yield from map(_text, filter(is_specific, recasts(phrase)))


def owning_up_to_gaps(phrase: Phrase, *, even_products: bool = True) -> Phrase:
    """Skipping "the Windows build" is skipping a particular build, and not the build."""
    pieces = list(phrase)
    for at, piece in enumerate(phrase[1:], 1):
        if (
            piece.role == "gap"
            and phrase[at - 1].text == "the"
            and phrase[at - 1].lemma != "supplied"
            and (even_products or not piece.lemma)
        ):
            nouns = list(takewhile(lambda after: after.role in ("noun", "quality"), phrase[at + 1 :]))
            is_plural = bool(nouns) and nouns[-1].text != nouns[-1].lemma
            pieces[at - 1] = Piece("certain" if is_plural else "a particular")
    return tuple(pieces)


def _text(phrase: Phrase) -> str:
    text = plain(phrase).replace(" ,", ",")
    text = re.sub(r"\ban? (\w+)", lambda found: f"{_article(found[1])} {found[1]}", text)
    return text[:1].upper() + text[1:]


def _article(word: str) -> str:
    if word[:2].isupper():
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    return "an" if re.match(r"(?!us[aeu]|uni[^mn]|uti|one|eu)[aeiou]|hour|hon|8|1[18]\b", word.lower()) else "a"
