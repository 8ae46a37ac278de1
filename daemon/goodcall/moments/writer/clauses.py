"""Reporting what was said: a statement moves into the past, and an order becomes a gerund.

A word changes only where it is surely a verb. Otherwise it stays as typed, in the present, which is as true.
"""

import re
from itertools import pairwise

from goodcall.moments.writer.words import (
    DETERMINERS,
    PREPOSITIONS,
    UnclearError,
    is_adverb,
    is_noun,
    is_plural,
    is_small,
    is_verb,
    verb_of,
    word_set,
    words_of,
)
from goodcall.privacy.vocabulary import word_list
from goodcall.privacy.vocabulary.inflection import gerund, participle, past

_AUXILIARIES = {
    "is": "was", "are": "were", "am": "was", "has": "had", "have": "had", "does": "did", "do": "did", "will": "would",
    "can": "could", "may": "might", "must": "had to", "was": "was", "were": "were", "had": "had", "did": "did",
    "would": "would", "could": "could", "should": "should", "might": "might",
}  # fmt: skip
_OBJECTS = DETERMINERS - {"every"} | word_set("it them us me everything anything nothing everyone")
_SUBJECTS = word_set("it we they i nobody nothing everyone everything anyone someone something that which who")
_JOINS = word_set("and or but")
_LINKS = _JOINS | word_set("so which that who when whenever if while until once before after where unless whether")
_OUTSIDER = {
    "y?our own": " the project's own", "[Ww]e|(?<!of )us": " the project", "[Oo]ur": " the",
    "[Ii](?= )|me": " the developer", "my": " the developer's", "ourselves": " in-house", "these": " those",
    "this": " that", "(?:yet|anyway|for that|please)(?! )": "",
}  # fmt: skip
_UNSAYABLE = re.compile(r"\b(?:your?|yourself|ours|myself|mine|of us|please|let's|today|tomorrow|yesterday)\b|'d\b")


def statement(text: str, *, first_only: bool = False) -> str:
    """A statement, or only its first main clause, as it is reported: "we need it" gives "the project needed it"."""
    first, *rest = _pieces(words_of(text))
    while not _verbs(first) and rest and rest[0][0] in ("and", "or"):
        first += rest.pop(0)  # a subject of two parts
    has_verb = _verbs(first) or (rest and len(_verbs(rest[0])) > 1)  # "the bugs we keep hitting are"
    if not has_verb or first[0] in PREPOSITIONS | _LINKS - {"that", "if", "when", "once"}:
        raise UnclearError
    said, verb = _in_the_past(first), first[(_verbs(first) or [0])[0]]
    for piece in rest:
        later = _later_piece(piece, has_bare_verb=verb == "have" or (is_verb(verb) and verb not in _AUXILIARIES))
        is_main_clause = piece[0] in ("and", "so") and piece[1] != "that" and (later != piece or "would" in piece)
        if is_main_clause and first_only and first[0] not in _LINKS - {"that"}:
            break
        said += [","] * (is_main_clause and piece[0] == "so" and said[-1] != ",") + later
    return _from_outside(said)


def order(text: str) -> tuple[str, str]:
    """The verb of an order, in its base form, and the rest as it follows the verb's gerund."""
    first, *rest = _pieces(words_of(text))
    verb, said = verb_of(first[0], gerund) or first[0], first[1:]
    if not is_verb(verb) and (is_small(verb) or is_adverb(verb) or verb_of(verb, participle)):
        raise UnclearError  # "never again", "never seen"
    is_prefix = _has_object(said, 0) or (verb in word_list("adjectives") and not is_verb(verb))
    if said and is_verb(said[0]) and not is_adverb(said[0]) and is_prefix:
        verb += f"-{said.pop(0)}"  # "soft delete the rows"
    said = _in_the_past(first)[1:] if _AUXILIARIES.keys() & said else said  # "assume the list is sorted"
    for link, *piece in rest:
        if link in _JOINS and (not said or _opens_with_verb(piece, is_verb(piece[0]))):
            if (link != "or" and said) or not is_verb(piece[0]):
                raise UnclearError  # the "don't" may not reach this far
            said += [link, gerund(piece[0]), *piece[1:]]
        elif link in ("but", "so") or (link in _JOINS and _verbs(piece)):
            raise UnclearError
        else:
            said += _later_piece([link, *piece], has_bare_verb=False)
    return verb, _from_outside(["for the time being" if word == "yet" else word for word in said])


def _pieces(words: list[str]) -> list[list[str]]:
    """The words, cut before each one that may open a clause."""
    pieces = [words[:1]]
    for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
        points = word == "that" and (before in PREPOSITIONS or after in PREPOSITIONS)
        if after and before not in _LINKS and not points and word.lower() in _LINKS | {"we", "they", "i"}:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _later_piece(piece: list[str], *, has_bare_verb: bool) -> list[str]:
    """A piece that may share an earlier subject: "and breaks the build"."""
    link, *words = piece
    if link in _JOINS:
        start = next((place for place, word in enumerate(words) if not is_adverb(word)), 0)
        if _opens_with_verb(words[start:], bool(verb_of(words[start])) or (has_bare_verb and is_verb(words[start]))):
            return _in_the_past(piece, start + 1)
    if link == "so" and is_verb(words[0]) and not _verbs(words):
        raise UnclearError  # a second order
    return _in_the_past(piece) if link in _SUBJECTS | {"I"} else [link, *_in_the_past(words)]


def _opens_with_verb(words: list[str], can_be_verb: bool) -> bool:
    """Whether the first word is used as a verb, and not as a noun."""
    if not can_be_verb or len(words) == 1:
        return can_be_verb and words[0] not in word_list("adjectives") and not is_noun(words[0])
    return _has_object(words, 0) or not (1 in _verbs(words) or (is_noun(words[0]) and words[1] in PREPOSITIONS))


def _has_object(words: list[str], place: int) -> bool:
    return not _OBJECTS.isdisjoint(words[place + 1 : place + 2])


def _verbs(words: list[str]) -> list[int]:
    """The places of the words that could be the verb of the words before them."""
    return [place for place in range(1, len(words)) if words[place] in _AUXILIARIES or _agrees(words, place)]


def _agrees(words: list[str], place: int) -> bool:
    word, subject = words[place], [each.lower() for each in words[:place] if not is_adverb(each) and each != "all"]
    last = subject[-1] if subject else "the"
    is_pronoun = last in _SUBJECTS | {"one", "them", "former", "latter"} or subject in (["this"], ["these"], ["those"])
    is_adjective = last in word_list("adjectives") and not (is_noun(last) or _has_object(words, place))
    if (is_small(last) or last.endswith("'s") or last.isdigit() or is_adjective) and not is_pronoun:
        return False
    head = next((before for before, each in pairwise(subject) if each in PREPOSITIONS), last)
    if last in ("that", "which", "who") and is_verb(word):
        return not is_noun(word) or last == "who" or _has_object(words, place)
    if is_verb(word) and ("and" in subject or is_plural(head) or (is_small(head) and is_plural(last))):
        return subject[0] not in ("letting", "making", "having")
    return bool(verb_of(word, past) or (verb_of(word) and (not is_plural(head) or subject[0].endswith("ing"))))


def _sure_verb(words: list[str]) -> int | None:
    """The place of the verb, if what stands beside it, or the lack of a rival, settles that."""
    found = _verbs(words)
    present = [place for place in found if not verb_of(words[place], past)]
    for place in found:
        word = words[place]
        subject = next((each.lower() for each in reversed(words[:place]) if not is_adverb(each)), "")
        # In "keeping it cached", the pronoun is an object.
        follows_subject = subject in _SUBJECTS - {"that"} and (place in present or subject == words[0].lower())
        if word in _AUXILIARIES or follows_subject or _has_object(words, place):
            return place
        is_common, is_alone = (verb_of(word) or word) in word_list("verbs"), present == [place] == found[:1]
        is_likely = is_common + is_alone + (not is_noun(word)) > 1 or is_adverb(words[place - 1])
        if is_likely and place in present and place + 1 not in present:
            return place
    return None


def _in_the_past(words: list[str], verb: int | None = None) -> list[str]:
    said, verb = list(words), verb or _sure_verb(words)
    if {"must", "not"} <= set(words):
        raise UnclearError  # "had to not" is no English
    if verb and words[verb] not in _AUXILIARIES:
        base = None if words[verb] in word_list("verbs") else verb_of(words[verb], past)
        said[verb] = f"had {participle(base)}" if base else past(verb_of(words[verb]) or words[verb])
    for place, word in enumerate(words):
        if word in _AUXILIARIES and (word not in ("have", "do") or place == verb):
            is_we = word in ("are", "were") and words[place - 1].lower() == "we"  # it becomes "the project"
            said[place] = "was" if is_we else _AUXILIARIES[word]
    return said


def _from_outside(words: list[str]) -> str:
    """The words, with the speaker and what they point at named as a reader would know them."""
    said = ["the" if word in ("this", "these") and is_noun(after) else word for word, after in pairwise([*words, ""])]
    text = " ".join(["", *said]).replace(" ,", ",")
    for inside, outside in _OUTSIDER.items():
        text = re.sub(rf" (?:{inside})(?=[ ,]|$)", outside, text)
    if _UNSAYABLE.search(text):
        raise UnclearError
    return text.strip(" ,")
