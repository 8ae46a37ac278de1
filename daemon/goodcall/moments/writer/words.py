"""What the writer knows of single words: their classes and their long forms."""

import re
from collections.abc import Callable

from goodcall.privacy.vocabulary import word_list
from goodcall.privacy.vocabulary.dictionary import has_common_word
from goodcall.privacy.vocabulary.inflection import gerund, participle, past, stems, with_s


class UnclearError(Exception):
    """The turn could be read in more than one way."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set("the a an this these those our my your their its every each any all some no another both one")
PREPOSITIONS = word_set(
    "about across after against around as at before behind between by during for from in inside into like of on onto"
    " outside over per than through to under until via with within without"
)
_SPELT_OUT = {
    "’": "'", " ?[—–] ?| -- ": " - ", r"\b(?:can'?t|cannot)\b": "can not", r"\bwon'?t\b": "will not",
    r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should)n'?t\b": r"\1 not",
    r"\b(it|that|there|s?he)'s(?= (?:\w+ )?(?:been|got|gotten)\b)": r"\1 has",
    r"\b(it|that|there|s?he|\w+body|\w+thing)'s\b|\b(that|there)s\b|\b(it)s(?= (?:an?|the|not|too|just|already)\b)":
        r"\1\2\3 is",
    r"'re\b|(?<=\bthey)re\b": " are", r"'ll\b": " will", r"'ve\b": " have", r"'m\b": " am",
    r"'d\b(?! (?:\w+ed|been|better)\b)": " would", r"\bno one\b": "nobody", r"\bgonna\b": "going to",
    r"\b(?:cuz|coz|bc|b/c)\b|(?<=, )cause\b|\bcause(?= (?:it|they|we)\b)": "because",
    r"\bright now\b|\bat the moment\b": "at the time", r"\bfor now\b": "for the time being",
    r"(?<!the )\blast (?=(?:week|month|quarter|year|sprint)\b)": "the previous ",
    r"(?<!the )\bnext (?=(?:week|month|quarter|year|sprint)\b)": "the following ",
    r"\bthis (?=(?:week|month|quarter|year|sprint)\b)": "that ", r"\bforce push": "force-push",
    r"(?<!from)(?<!to) (?:in )?here\b(?!')": "",
}  # fmt: skip


def spelt_out(text: str) -> str:
    """`text` with contractions written in full, and times told from outside the conversation."""
    for word, after in re.findall(r"(?:it|that)['’]s (?=(?:\w+ly |already |never )?(\w+) (\w+))", text):
        if verb_of(word, participle) and (after in DETERMINERS - {"every"} or may_be_noun(after)):
            raise UnclearError  # "it's caused flaky tests" means "it has", and "it's considered good style" "it is"
    for short, full in _SPELT_OUT.items():
        text = re.sub(short, full, text, flags=re.IGNORECASE)
    return text


def words_of(text: str) -> list[str]:
    """The words and commas of `text`. What is in backticks is one word."""
    return re.findall(r"`[^`]*`[^\s,]*|[^\s,]+|,", text)


def is_small(word: str) -> bool:
    return word in word_list("function_words") or word == ","


def is_verb(word: str) -> bool:
    """Whether it can be a verb: it is one of ours, or the dictionary has the forms of one."""
    word = word.removeprefix("re-")
    if any(word in word_list(name) for name in ("verbs", "function_words", "adverbs", "adjectives")):
        return word in word_list("verbs")
    return has_common_word(past(word)) and has_common_word(gerund(word))


def verb_of(word: str, form: Callable[[str], str] = with_s) -> str | None:
    """The verb of which `word` is that form: "reads" gives "read"."""
    return next((stem for stem in stems(word) if stem != word == form(stem) and is_verb(stem)), None)


def is_noun(word: str) -> bool:
    nouns = word_list("nouns"), word_list("mass_nouns")
    return any(word in (stem, with_s(stem)) and stem in known for stem in stems(word) for known in nouns)


def may_be_noun(word: str) -> bool:
    return not (is_small(word) or is_adverb(word)) and (is_noun(word) or not any(map(is_verb, stems(word))))


def is_whole_noun(words: list[str]) -> bool:
    """Whether the words name one thing, as "the order of the rows" does and "the socket open" does not."""
    inner = re.sub(" of the | of | and ", " ", " ".join(words)).split()[words[0] in DETERMINERS - {"any"} :]
    return not any(map(is_small, inner)) and may_be_noun(words[-1]) and words[-1] not in word_list("adjectives")


def is_adverb(word: str) -> bool:
    return word in word_list("adverbs") or (word.endswith("ly") and not is_verb(word) and not is_noun(word))


def is_plural(word: str) -> bool:
    return bool(re.fullmatch(r"people|children|we|i|they|them|these|those|.*[^siu']s", word))
