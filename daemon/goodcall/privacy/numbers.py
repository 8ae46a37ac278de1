"""Numbers that may identify or unlock something: PINs, phone, account and card numbers. Quantities are left alone."""

import re
from collections.abc import Iterator

from goodcall.turn import Span

_DIGIT_WORD = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
_NUMBER = re.compile(
    rf"(?<![\w.,])(?:[+(]{{0,2}}\d{{1,40}}+(?>(?:\)[ .-]?|[ ./–-]\(?)\d{{1,40}}+){{0,20}}+(?![^\W_]|,\d{{3}})"
    rf"|(?i:{_DIGIT_WORD}(?>[ ,-]{{1,2}}{_DIGIT_WORD}\b){{3,20}}+))"
)
# A date, a decimal, a version, a range, or a few short numbers in a row.
_HARMLESS = re.compile(
    r"(?:19|20)\d\d(?:[-/.][01]\d[-/.][0-3]\d|[-–/](?:19|20)?\d\d)?|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d"
    r"|\d{1,3}\.\d{1,5}|\d{1,3}(?:\.\d{1,3}){2}|\d{1,3}[-–/ ]\d{1,3}|[1-9]\d{0,2}0*+[-–/][1-9]\d?0*+"
    r"|[1-5]\d\d(?:/[1-5]\d\d){1,5}"
)
_COUNTS_SOMETHING = re.compile(
    r" ?%|[ -](?:[kmgt]i?b|ms|px|bit|byte|line|row|token|character|(?!was|has|does|always|unless|this)[a-z]{3,20}s)\b",
    re.IGNORECASE,
)
_NUMBERS_SOMETHING_PUBLIC = re.compile(r"(?i:\b(?:port|rfc|iso|error|issue|pr|line)s? #?|[a-z]-|#)$")
_FEWEST_DIGITS = 4
_LONGEST_QUANTITY = 6


def private_numbers(text: str) -> Iterator[Span]:
    """Where `text` has a number of four digits or more that is not plainly a quantity, a date or a port."""
    for number in _NUMBER.finditer(text):
        written = number[0].lstrip("(")
        digits = re.sub(r"\D", "", written)
        if digits and (len(digits) < _FEWEST_DIGITS or _HARMLESS.fullmatch(written)):
            continue
        if not (written.isdigit() and _is_quantity(number, written)):
            yield number.span()


def _is_quantity(number: re.Match[str], digits: str) -> bool:
    if digits.startswith("0"):
        return False
    value = int(digits)
    if len(digits.rstrip("0")) <= 2 or value.bit_count() == 1 or (value + 1).bit_count() == 1 or value == 86_400:
        return True
    before = number.string[max(0, number.start() - 10) : number.start()]
    is_explained = _COUNTS_SOMETHING.match(number.string, number.end()) or _NUMBERS_SOMETHING_PUBLIC.search(before)
    return len(digits) <= _LONGEST_QUANTITY and bool(is_explained)
