"""Reporting what was said: a statement moves into the past, and an order becomes a gerund."""

import re

from goodcall.moments.writer.words import (
    OBJECTS,
    PREPOSITIONS,
    UnclearError,
    is_adverb,
    is_noun,
    is_plural,
    is_verb,
    verb_of_past_form,
    verb_of_s_form,
    word_set,
)
from goodcall.privacy.vocabulary import is_generic, word_list
from goodcall.privacy.vocabulary.inflection import gerund, participle, past

_AUXILIARIES = {
    "is": "was", "are": "were", "am": "was", "has": "had", "have": "had", "does": "did", "do": "did", "will": "would",
    "can": "could", "may": "might", "must": "had to", "was": "was", "were": "were", "had": "had", "did": "did",
    "would": "would", "could": "could", "should": "should", "might": "might",
}  # fmt: skip
_SINGULAR = word_set("it that this nobody nothing everyone everything anyone someone something one")
_PLURAL = word_set("we they i those these both")
_OUTSIDER = {"we": "the project", "us": "the project", "i": "the developer", "me": "the developer", "our": "the",
             "my": "the developer's", "these": "those", "this": "that"}  # fmt: skip
_JOINS = word_set("and or but which that who")  # a verb may follow these with no subject of its own
_LINKS = _JOINS | word_set("so when whenever if while until once before after because where unless whether what how")
_REPORTS = word_set("mean say assume think show know expect")
_UNSAYABLE = re.compile(r"\b(?:your?|yourself|ours|ourselves|myself|mine|please|let's|today|tomorrow|yesterday)\b|'d\b")


def statement(text: str) -> str:
    """A statement as it is reported afterwards: "we need it" gives "the project needed it"."""
    first, *rest = _pieces(text.split())
    while (verb := _finite_verb(first)) is None and rest and rest[0][0] in ("and", "or"):
        first += rest.pop(0)  # a subject of two parts
    if not verb or first[0] in PREPOSITIONS or first[0] in _LINKS - {"that", "if", "when", "once"}:
        raise UnclearError
    said = _in_the_past(first, verb)
    for piece in rest:
        if piece[0] == "so" and piece[1] != "that" and _finite_verb(piece[1:]) and not said[-1].endswith(","):
            said[-1] += ","
        said += _later_piece(piece, first[verb])
    return _from_outside(said)


def order(text: str) -> tuple[str, str]:
    """The verb of an order, and the rest as it follows the verb's gerund."""
    verb, *words = text.split()
    first, *rest = _pieces([verb, *words])
    has_two_words = len(words) > 1 and is_verb(words[0]) and words[1] in OBJECTS  # "copy paste the"
    if (
        not (is_verb(verb) or is_generic(gerund(re.sub("^(?:re|auto|pre)-", "", verb))))
        or has_two_words
        or not _AUXILIARIES.keys().isdisjoint(first)
    ):
        raise UnclearError
    said = first[1:]
    for link, *piece in rest:
        if link in ("and", "or") and piece and _starts_with_verb(piece, piece[0] if is_verb(piece[0]) else None):
            if (link == "and" and said) or piece[0] in _AUXILIARIES:
                raise UnclearError  # the "don't" may not reach this far
            said += [link, gerund(piece[0]), *piece[1:]]
        elif link in ("but", "so", "because") or (link in ("and", "or") and _finite_verb(piece) is not None):
            raise UnclearError
        else:
            said += _later_piece([link, *piece], "is")
    return verb, _from_outside(said)


def _pieces(words: list[str]) -> list[list[str]]:
    """The words, cut before each one that may open a clause."""
    pieces = [words[:1]]
    for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
        points = word == "that" and (before in PREPOSITIONS | _LINKS or not after or after in PREPOSITIONS)
        opens = (word in _LINKS and not points) or (word.lower() in ("we", "they", "i") and before not in _LINKS)
        if opens and after:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _later_piece(piece: list[str], main_verb: str) -> list[str]:
    link, words = (piece[:1], piece[1:]) if piece[0] in _LINKS else ([], piece)
    start = next((place for place, word in enumerate(words) if not is_adverb(word)), 0)
    if words and piece[0] in _JOINS:
        word = words[start]
        shares_tense = is_verb(word) and (is_verb(main_verb) or piece[0] not in ("and", "or", "but"))
        if word in _AUXILIARIES or _starts_with_verb(words[start:], word if shares_tense else verb_of_s_form(word)):
            return link + _in_the_past(words, start)
    verb = _finite_verb(words)
    if verb is None and (not link or (piece[0] == "so" and words and is_verb(words[start]))):
        raise UnclearError
    return piece if verb is None else link + _in_the_past(words, verb)


def _starts_with_verb(words: list[str], verb: str | None) -> bool:
    """Whether the first word, which is a form of `verb`, is used as a verb and not as a noun."""
    if verb is None or not _AUXILIARIES.keys().isdisjoint(words[1:2]):
        return False
    if not is_noun(words[0]) or not OBJECTS.isdisjoint(words[1:2]):
        return True
    if len(words) > 1:
        raise UnclearError
    return False


def _finite_verb(words: list[str]) -> int | None:
    """The place of the verb that follows the subject."""
    auxiliary = next((n for n, word in enumerate(words) if word in _AUXILIARIES and words[n - 1] != "to"), None)
    found = [place for place in range(1, auxiliary or len(words)) if _agrees(words, place)]
    if auxiliary is not None:
        sure = [place for place in found if words[place + 1] in OBJECTS or words[place].removesuffix("s") in _REPORTS]
        return sure[0] if sure else auxiliary
    if len(found) > 1 and found[1] == found[0] + 1:  # "the cache stores state", or "the user records change"
        first, second = found[:2]
        if not is_noun(words[second]) or not OBJECTS.isdisjoint(words[second + 1 : second + 2]):
            return second
        if is_noun(words[first]) and words[first - 1].lower() not in _SINGULAR and not is_adverb(words[first - 1]):
            raise UnclearError
    if len(found) > 1 and is_noun(words[found[0]]) and words[found[0] + 1] in PREPOSITIONS - {"to"}:
        raise UnclearError  # "test runs on the server take an hour"
    if found and is_noun(words[found[0]]) and "".join(words[found[0] + 1 :][:1]).startswith("re-"):
        raise UnclearError  # "proxies re-sign traffic"
    return found[0] if found else None


def _agrees(words: list[str], place: int) -> bool:
    """Whether the word at `place` can be the verb of the words before it."""
    word = words[place]
    subject = [each.lower() for each in words[:place] if not is_adverb(each) and each != "all"] or ["the"]
    head = subject[-1]
    if len(subject) == 1 and head in _SINGULAR | _PLURAL:
        is_pronoun = head in ("it", "we", "they", "i", "nobody") or not is_noun(word) or place > 1
        if is_pronoun or not (OBJECTS | PREPOSITIONS).isdisjoint(words[place + 1 : place + 2]):
            return bool(verb_of_past_form(word) or (is_verb(word) if head in _PLURAL else verb_of_s_form(word)))
    if head in word_list("function_words") - {"them", "it"} or head.endswith("'s") or head.isdigit():
        return False
    if head in word_list("adjectives") and not is_noun(head):
        return False
    if verb_of_past_form(word):
        return not OBJECTS.isdisjoint(words[place + 1 : place + 2])
    return is_verb(word) if is_plural(head) else bool(verb_of_s_form(word))


def _in_the_past(words: list[str], verb: int) -> list[str]:
    said, word = list(words), words[verb]
    if word == "must" and "not" in words:
        raise UnclearError
    if base := word not in _AUXILIARIES and verb_of_past_form(word):
        said[verb] = f"had {participle(base)}"
    else:
        said[verb] = _AUXILIARIES.get(word) or past(verb_of_s_form(word) or word)
    if said[verb] == "were" and "we" in [each.lower() for each in words[:verb]]:
        said[verb] = "was"  # "we" becomes "the project"
    for place in range(verb + 1, len(words)):
        if words[place] in _AUXILIARIES and words[place] not in ("have", "do", "had"):
            said[place] = _AUXILIARIES[words[place]]
    return said


def _from_outside(words: list[str]) -> str:
    """The words, with the speaker and what they point at named as a reader would know them."""
    said = []
    for word, after in zip(words, [*words[1:], ""], strict=False):
        before_noun = word in ("this", "these") and is_noun(after.rstrip(",")) and after not in _AUXILIARIES
        said.append("the" if before_noun else "its" if (word, after) == ("our", "own") else word)
    text = " ".join(word if word == "US" else _OUTSIDER.get(word.lower(), word) for word in said)
    if _UNSAYABLE.search(text):
        raise UnclearError
    return re.sub(r"(?:^| )here\b| yet$", "", text)
