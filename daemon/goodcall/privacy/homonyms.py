"""Words that are names in one sentence and harmless in the next: "June", "react". The words around them decide."""

import re

from goodcall.privacy.vocabulary import word_list

_GIVEN_NAMES = ("april", "may", "june", "august")
_MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_ANY_MONTH = re.compile(rf"(?<![a-z]){_MONTH}(?![a-z])", re.IGNORECASE)
_REACH = 40  # characters either side
_MOST_WEIGHED = 1000  # months in one turn; any more count as names, which keeps a huge paste cheap

_DAY = r"(?<![\w.])\d\d?(?:st|nd|rd|th)?"
# What stands before and after a date.
_DATE_FRAMES = [
    (re.compile(rf"(?:{before})$", re.IGNORECASE), re.compile(after, re.IGNORECASE))
    for before, after in (
        (r"\b(?:in|during|throughout|early|late|mid|last|next|every|each|(?:end|start|middle) of)[ -]", ""),
        (rf"{_DAY} (?:of )?", ""),
        ("", r" (?:\d\d?(?:st|nd|rd|th)?|\d{4})\b"),
        (r"\b(?:since|until|till|before|after) ", r"[.,;:!?)]|$| (?:and|but|so|because|when|the)\b"),
        (r"\bthe ", r" (?:release|report|invoice|bill|deadline|total|figure|data|run|batch|outage|launch)s?\b"),
        (r"\b(?:from|between) ", rf" (?:to|and|through|until) {_MONTH}\b"),
        (rf"\b(?:in|from|between) {_MONTH} (?:to|and|or|through|until) ", ""),
    )
]
# Too little for "approved by April", but enough for a month that is nobody's name.
_LOOSE_BEFORE = re.compile(r"\b(?:by|for|from|to|of|since|until|till|before|after|through) $", re.IGNORECASE)
_LOOSE_AFTER = re.compile(r" (?:(?:only )?ha[sd] (?:only )?(?:\d|fewer)|(?:is|was) (?:too |a )?short)")
# Code, a path or a product, whichever the month.
_NAME_BEFORE = re.compile(
    r"(?:[\w`/\\@#]|\w\.|(?<!mid)-|\b(?:use[sd]?|using|via|called|named|ask(?:ed)?) )$", re.IGNORECASE
)
_NAME_AFTER = re.compile(r"[\w`/\\@(]|[.-]\w| [A-Z]\w| (?:app|branch|library|module|project|repo|service|team)\b")
_NOT_A_MONTH = re.compile(r"may|march|May(?= (?:I|we|be|not|have)\b)")

_REACT = re.compile(r"(?<=[a-z] )react(?![\w'-])")
_ADVERB = r"(?:(?:not|never|also|only|still|even|[a-z]{2,20}ly) ){0,2}"
_MODAL_BEFORE = re.compile(
    rf"(?:\b(?:did|does|do|can|cannot|could|should|would|will|must|may|might|never|they|we"
    rf"|(?:fail(?:s|ed)?|ha[sd]|have|needs?|needed|able|unable|slow|time|how) to"
    rf"|(?:want|expect|need)(?:s|ed)? it to)|[a-z](?<!is)(?<!was)n't) {_ADVERB}$",
    re.IGNORECASE,
)
_COMPLEMENT = re.compile(r"[.,;:!?]|$| (?:to|when|if|until|before|after|at all|in time|fast|[a-z]{2,20}ly)\b")
_PLURAL_SUBJECT = re.compile(r"\b(?:[Tt]he|[Aa]ll|[Bb]oth|that) ([a-z]{2,20})s $")


def without_harmless_uses(text: str, named_months: frozenset[str]) -> str:
    """`text` with plain words in place of the months that are dates, and of "react" as a verb."""
    text = _ANY_MONTH.sub(lambda it: "month" if _is_date(it) and it[0].lower() not in named_months else it[0], text)
    return _REACT.sub(lambda it: "respond" if _is_verb(it) else it[0], text)


def months_used_as_names(text: str) -> frozenset[str]:
    """Returns, in lower case, the months that are no part of a date."""
    found = (it for it in _ANY_MONTH.finditer(text) if not _is_other_word(it))
    return frozenset(it[0].lower() for number, it in enumerate(found) if number >= _MOST_WEIGHED or not _is_date(it))


def _around(word: re.Match[str]) -> tuple[str, str]:
    return word.string[max(word.start() - _REACH, 0) : word.start()], word.string[word.end() : word.end() + _REACH]


def _is_other_word(month: re.Match[str]) -> bool:
    return bool(_NOT_A_MONTH.match(month.string, month.start()))


def _is_date(month: re.Match[str]) -> bool:
    before, after = _around(month)
    if _NAME_BEFORE.search(before) or _NAME_AFTER.match(after):
        return False
    if month[0].lower() not in _GIVEN_NAMES and (_LOOSE_BEFORE.search(before) or _LOOSE_AFTER.match(after)):
        return True
    return not after.startswith("'") and any(right.match(after) and left.search(before) for left, right in _DATE_FRAMES)


def _is_verb(react: re.Match[str]) -> bool:
    before, after = _around(react)
    if subject := _PLURAL_SUBJECT.search(before):
        return subject[1] in word_list("nouns") and after.startswith(" to ")
    return bool(_MODAL_BEFORE.search(before) and _COMPLEMENT.match(after))
