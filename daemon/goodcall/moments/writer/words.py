"""What the writer knows of single words: their classes and their long forms."""

import re

from goodcall.privacy.vocabulary import is_everyday, is_generic, word_list
from goodcall.privacy.vocabulary.inflection import gerund, past, stems, with_s


class UnclearError(Exception):
    """The turn could be read in more than one way."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set("the a an this these those our my their its every each any all some no another both")
OBJECTS = DETERMINERS | word_set("it them us me everything anything nothing everyone")
PREPOSITIONS = word_set(
    "about across against around at behind between by during for from in inside into like of on onto outside over per"
    " than through to under via with within without"
)
_SPELT_OUT = (
    ("’", "'"),
    (" ?[—–] ?| -- ", " - "),
    (
        r"\b(force|hard|double|cherry|rate|lazy|special) (push|code|check|pick|limit|load|case)(?= (?:the|to|a) )",
        r"\1-\2",
    ),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should)n'?t\b", r"\1 not"),
    (r"\b(it|that|there)'s(?= (?:\w+ )?(?:been|got)\b)", r"\1 has"),
    (r"\b(it|that|there|nobody|everything|nothing)'s\b|\b(that|there)s\b", r"\1\2 is"),
    (r"\bits(?= (?:a|an|the|not|too|just|already|only|way|going|still)\b)", "it is"),
    (r"'re\b|(?<=\bthey)re\b", " are"),
    (r"'ll\b", " will"),
    (r"'ve\b", " have"),
    (r"'m\b", " am"),
    (r"'d\b(?! (?:\w+ed|been|better)\b)", " would"),
    (r"\b(?:cause|cuz|coz|bc|b/c)\b(?= (?:it|they|we|the|that|there|i)\b)(?<!ll cause)(?<!ld cause)", "because"),
    (r"\bno one\b", "nobody"),
    (r"\bgonna\b", "going to"),
    (r"\bright now\b|\bat the moment\b", "at the time"),
    (r"\bfor now\b", "for the time being"),
    (r"(?<!the )\blast (week|month|quarter|year|sprint)\b(?!')", r"the previous \1"),
    (r"(?<!the )\bnext (week|month|quarter|year|sprint)\b", r"the following \1"),
    (r"\bthis (week|month|quarter|year|sprint)\b", r"that \1"),
)


def spelt_out(text: str) -> str:
    """`text` with contractions written in full, and times told from outside the conversation."""
    for short, full in _SPELT_OUT:
        text = re.sub(short, full, text, flags=re.IGNORECASE)
    return text


def is_verb(word: str) -> bool:
    """Whether it is one of our verbs, or a rarer word of which the dictionary has the forms of a verb."""
    return word in word_list("verbs") or (
        not is_everyday(word) and all(map(is_generic, (word, past(word), gerund(word))))
    )


def is_noun(word: str) -> bool:
    return any(word in (stem, with_s(stem)) for stem in stems(word) if _is_singular_noun(stem))


def _is_singular_noun(word: str) -> bool:
    return word in word_list("nouns") or word in word_list("mass_nouns")


def is_adverb(word: str) -> bool:
    return word in word_list("adverbs") or (word.endswith("ly") and not is_verb(word) and not is_noun(word))


def is_plural(word: str) -> bool:
    return word in ("people", "children") or (bool(re.search(r"[^su']s$", word)) and not _is_singular_noun(word))


def verb_of_s_form(word: str) -> str | None:
    """ "reads" gives "read"."""
    return next((stem for stem in stems(word) if is_verb(stem) and with_s(stem) == word), None)


def verb_of_past_form(word: str) -> str | None:
    """ "broke" gives "break"."""
    return next((stem for stem in stems(word) if is_verb(stem) and past(stem) == word != stem), None)
